"""A server's settings, and how much the bot may say unprompted."""

import re
import time
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.commands.declaration import Access, Command, Slot
from bot.commands.naming import find_places, find_roles, split_names
from bot.commands.reply import Reply
from bot.commands.request import Request
from bot.errors import Refusal
from bot.text.display import escaped
from bot.timing import describe_duration, find_zone, parse_duration

_NO_RESTRICTION = ("all", "any", "everyone", "none")
_PERCENT = re.compile(r"(\d{0,3}(?:[.,]\d{1,4})?) ?%?", re.ASCII)


class Setting(NamedTuple):
    field: str
    values: str
    meaning: str
    parse: Callable[[Request, str], Any]
    show: Callable[[Any], str]


def _prefix(request: Request, text: str) -> str:
    if text.lower() == "none":
        return ""
    if not re.fullmatch(r"[^\s`/<]{1,10}", text):
        raise Refusal("A prefix has 1 to 10 characters, without spaces, backticks, `/` or `<`; or say `none`.")
    return text


def _switch(field: str, off: str, on: str, meaning: str) -> Setting:
    def parse(request: Request, text: str) -> bool:
        word = text.lower().replace(" ", "-")
        word = {"yes": "on", "no": "off", "optin": "opt-in", "optout": "opt-out"}.get(word, word)
        if word not in (off, on):
            raise Refusal(f"That setting is `{off}` or `{on}`.")
        return word == on

    return Setting(field, f"{off}|{on}", meaning, parse, lambda value: on if value else off)


def _restriction(
    field: str, values: str, meaning: str, find: Callable[[Request, str], Collection[Any]], form: str
) -> Setting:
    return Setting(
        field,
        f"{values}|all",
        meaning,
        lambda request, text: frozenset(() if text.lower() in _NO_RESTRICTION else find(request, text)),
        lambda chosen: ", ".join(map(form.format, sorted(chosen))) or "all",
    )


def _command_names(request: Request, text: str) -> list[str]:
    names = [name.lower().removeprefix(request.server.prefix).lstrip("!/") for name in split_names(text)]
    known = [
        name for name, command in request.server.commands.items() if command.access in (Access.REMIX, Access.MEMBER)
    ]
    if not names or not set(names) <= request.server.commands.keys():
        raise Refusal(f"Choose from: {', '.join(known)}. The others are always available.")
    return names


SETTINGS = {
    "prefix": Setting("prefix", "TEXT|none", "What commands start with", _prefix, lambda text: escaped(text) or "none"),
    "timezone": Setting(
        "timezone", "Europe/Berlin", "For schedules and dates", lambda _, text: find_zone(text).key, escaped
    ),
    "consent": _switch("opt_in", "opt-out", "opt-in", "With opt-in, only people who say `optin` are logged and used"),
    "persona": _switch("persona", "off", "on", "Post imitations under the member's avatar; needs Manage Webhooks"),
    "departed": _switch("mimic_departed", "off", "on", "Imitate people who have left the server"),
    "channels": _restriction(
        "channels",
        "#channel…",
        "Where the bot remixes",
        lambda request, text: [p.id for p in find_places(request, text)],
        "<#{}>",
    ),
    "roles": _restriction("roles", "@role…", "Who, besides managers, may ask for remixes", find_roles, "<@&{}>"),
    "commands": _restriction("commands", "NAME…", "Which remix commands are served", _command_names, "{}"),
}


async def set_(request: Request) -> Reply:
    name, _, text = re.sub(r"(?i)^time[ _-]zone", "timezone", request.text).partition(" ")
    if name and name.lower() not in SETTINGS:
        raise Refusal(f"The settings are {', '.join(f'`{known}`' for known in SETTINGS)}.")
    if text:
        setting = SETTINGS[name.lower()]
        change = {setting.field: setting.parse(request, text)}
        await request.archive.change_settings(lambda settings: replace(settings, **change))
    current = replace(request.archive.settings, prefix=request.server.prefix)
    shown = {name.lower(): SETTINGS[name.lower()]} if name else SETTINGS
    lines = (f"**{key}**: {one.show(getattr(current, one.field))} — {one.meaning}" for key, one in shown.items())
    return Reply("\n".join(lines))


async def chatter(request: Request) -> Reply:
    key = request.scene.key
    if request.text:
        match = _PERCENT.fullmatch("0" if request.text.lower() == "off" else request.text)
        if not match or not match[1] or (share := float(match[1].replace(",", ".")) / 100) > 1:
            raise Refusal(f"Give a share from 0% to 100%, like {request.typed('chatter 2%')}.")
        await request.archive.change_settings(lambda s: replace(s, chatter=s.chatter | {key: share}))
    return Reply(f"I chime in on {request.archive.settings.chatter.get(key, 0) * 100:g}% of the messages here.")


async def quiet(request: Request) -> Reply:
    seconds = 0 if request.text.lower() in ("off", "0") else parse_duration(request.text or "1h")
    await request.archive.change_settings(
        lambda s: replace(s, quiet_until=int(time.time() + seconds) if seconds else 0)
    )
    if not seconds:
        return Reply("I may speak unprompted again.")
    return Reply(
        f"For {describe_duration(seconds)} I won't chime in or post schedules. {request.typed('quiet off')} ends it."
    )


COMMANDS = (
    Command(
        "set",
        "Show or change this server's settings",
        {"set": "Show them all"} | {f"set {name} {one.values}": one.meaning for name, one in SETTINGS.items()},
        set_,
        Access.MANAGER,
        slots=(Slot("name", "The setting", suggest=tuple(SETTINGS)), Slot("value", "Its new value")),
    ),
    Command(
        "chatter",
        "Chime in on a share of this channel's messages",
        {"chatter 2%": "The default is 0%"},
        chatter,
        Access.MANAGER,
        slots=(Slot("share", "From 0% to 100%"),),
    ),
    Command(
        "quiet",
        "Say nothing unprompted for a while",
        {"quiet 8h": "Silences chatter and schedules on the whole server, until then or `quiet off`"},
        quiet,
        Access.MANAGER,
        slots=(Slot("duration", "Such as 30m, 8h or 2d; or `off`"),),
    ),
)
