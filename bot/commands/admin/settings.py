"""A server's settings."""

import asyncio
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.errors import Refusal
from bot.framework.arguments.options import OPTIONS, parse_options
from bot.framework.arguments.parsing import strip_question_mark
from bot.framework.arguments.splitting import split_names
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter, list_top_level
from bot.framework.formatting import AUTOMOD_NOTE, NEEDS_DISCORD, format_list
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.channels import find_channels_or_categories, find_roles
from bot.remix.spec import DEFAULT_CHAOS
from bot.text.display import escape_markdown
from bot.timing import find_zone, parse_duration

_NO_RESTRICTION = ("all", "any", "everyone")
MAX_PREFIX_CHARS = 10
MAX_COOLDOWN_SECONDS = 3600


class Setting(NamedTuple):
    """One of `!set`'s names: its field of `Settings`, its help, and how its value is read and shown."""

    field: str
    values: str
    meaning: str
    parse: Callable[[Request, str], Any]
    show: Callable[[Any], str]
    needs_discord: bool = False


def _parse_prefix(request: Request, text: str) -> str:
    if text.lower() == "none":
        return ""
    if len(text) > MAX_PREFIX_CHARS or not text.isprintable() or re.search("[ `/<]", text):
        raise Refusal(
            f"A prefix has 1 to {MAX_PREFIX_CHARS} characters, without spaces, backticks, `/` or `<`; or say `none`."
        )
    return text


def _parse_cooldown(request: Request, text: str) -> float:
    seconds = (
        0
        if text.lower() == "off"
        else float(text)
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text)
        else parse_duration(text)
    )
    if seconds > MAX_COOLDOWN_SECONDS:
        raise Refusal(f"A cooldown is at most {MAX_COOLDOWN_SECONDS:,} seconds.")
    return seconds


def _declare_switch(field: str, off: str, on: str, meaning: str) -> Setting:
    def parse(request: Request, text: str) -> bool:
        word = text.lower().replace(" ", "-")
        word = {"yes": "on", "no": "off", "optin": "opt-in", "optout": "opt-out"}.get(word, word)
        if word not in (off, on):
            raise Refusal(f"That setting is `{off}` or `{on}`.")
        return word == on

    return Setting(field, f"{off}|{on}", meaning, parse, lambda value: on if value else off)


def _declare_restriction(
    field: str, values: str, meaning: str, find: Callable[[Request, str], Collection[Any]], form: str
) -> Setting:
    return Setting(
        field,
        f"{values}|all",
        meaning,
        lambda request, text: frozenset(() if text.lower() in _NO_RESTRICTION else find(request, text)),
        lambda chosen: ", ".join(map(form.format, sorted(chosen))) or "all",
        needs_discord=form.startswith("<"),  # its values are mentions
    )


def _find_command_names(request: Request, text: str) -> list[str]:
    names = [request.strip_prefix(name.lower()) for name in split_names(text)]
    known = [
        command.name for command in list_top_level(request.commands) if command.access in (Access.REMIX, Access.MEMBER)
    ]
    if not names or not set(names) <= set(known):
        raise Refusal(f"Choose from {format_list(known)}, or say `all`. The others are always available.")
    return names


SETTINGS = {
    "prefix": Setting(
        "prefix", "TEXT|none", "What commands start with", _parse_prefix, lambda text: escape_markdown(text) or "none"
    ),
    "timezone": Setting(
        "timezone", "Europe/Berlin", "For schedules and dates", lambda _, text: find_zone(text).key, escape_markdown
    ),
    "consent": _declare_switch(
        "opt_in", "opt-out", "opt-in", "With opt-in, only people who say `optin` are logged and used"
    ),
    "persona": _declare_switch(
        "persona", "off", "on", "Post imitations under the member's avatar; needs Manage Webhooks"
    ),
    "departed": _declare_switch("mimic_departed", "off", "on", "Imitate people who have left the server"),
    "slurs": _declare_switch("allow_slurs", "block", "allow", "Whether slurs are left out; swearing is not affected"),
    "chaos": Setting(
        "chaos",
        "1-5",
        OPTIONS["chaos"].description,
        lambda _, text: parse_options([(OPTIONS["chaos"], text)]).chaos,
        lambda level: str(level or DEFAULT_CHAOS),
    ),
    "cooldown": Setting(
        "cooldown_seconds", "SECONDS", "The time between one person's remixes", _parse_cooldown, "{:g} s".format
    ),
    "channels": _declare_restriction(
        "channels",
        "#channel…",
        "Where the bot remixes",
        lambda request, text: [p.id for p in find_channels_or_categories(request, text)],
        "<#{}>",
    ),
    "roles": _declare_restriction(
        "roles", "@role…", "Who, besides managers, may ask for remixes", find_roles, "<@&{}>"
    ),
    "commands": _declare_restriction("commands", "NAME…", "Which remix commands are served", _find_command_names, "{}"),
}


def _split(text: str) -> dict[str, str]:
    name, _, value = re.sub(r"(?i)^time zone", "timezone", text).partition(" ")
    return {"name": name, "value": value}


async def set_(request: Request) -> Reply:
    """Change a setting if a value is given, and show it, or all of them."""
    name, text = re.sub("[ _-]", "", strip_question_mark(request.get("name")).lower()), request.get("value")
    if name and name not in SETTINGS:
        raise Refusal(f"The settings are {format_list(f'`{known}`' for known in SETTINGS)}.")
    # `?` is a common prefix.
    if name and (text := text if name == "prefix" else strip_question_mark(text)):
        setting = SETTINGS[name]
        if setting.needs_discord and not request.context.on_discord and text.lower() not in _NO_RESTRICTION:
            raise Refusal(NEEDS_DISCORD)
        change = {setting.field: await asyncio.to_thread(setting.parse, request, text)}
        await get_archive(request).change_settings(lambda settings: replace(settings, **change))
    current = replace(request.settings, prefix=request.prefix, cooldown_seconds=request.cooldown_seconds)
    shown = {name: SETTINGS[name]} if name else SETTINGS
    lines = [f"**{key}**: {one.show(getattr(current, one.field))} — {one.meaning}" for key, one in shown.items()]
    notes = [AUTOMOD_NOTE] if name == "slurs" else []
    if name == "persona" and current.persona:
        lines += filter(None, [request.context.describe_missing_webhooks()])
    if not text:
        notes.append(f"{request.format_command('help set')} shows how to change a setting.")
    return Reply("\n".join(lines), note=" ".join(notes))


COMMANDS = (
    Command(
        "set",
        "Show or change this server's settings",
        {"set": "Show them all"} | {f"set {name} {one.values}": one.meaning for name, one in SETTINGS.items()},
        set_,
        access=Access.MANAGER,
        parameters=(Parameter("name", "The setting", suggest=tuple(SETTINGS)), Parameter("value", "Its new value")),
        split=_split,
        literal=True,
    ),
)
