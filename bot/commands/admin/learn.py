"""Managers choose what is logged."""

import re
from functools import partial

from msgspec.structs import replace

from bot.archive.read.withheld import Withheld
from bot.archive.tables.channels import list_thread_ids
from bot.archive.write import erasure
from bot.audience import ChannelInfo
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.confirmation import ask_to_confirm
from bot.framework.declaration import Access, Parameter
from bot.framework.raw_archive import erase, get_archive
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.channels import (
    drop_categories,
    find_channels,
    find_roles,
    may_read,
    mention_channels,
)
from bot.framework.resolve.stored_channels import ChosenChannels, choose_channels

_ALL = re.compile(r"all(?:\s+(.+))?", re.IGNORECASE)
_IMPORTS_STAY = "Imported text that belongs to no channel of this server stays: the operator can erase it."


async def learn(request: Request) -> Reply:
    """Start logging channels, tell their members so, and then read their history."""
    context, typed = request.context, request.format_command
    if not request.get("channels"):
        raise Refusal(f"Which channels? Say {typed('learn here')}, name some, or say {typed('learn all')}.")
    everything = _ALL.fullmatch(request.get("channels"))
    infos = await (_learn_all(request, everything[1]) if everything else _learn_named(request))
    later = ", and in any channel opened to the same people later" if everything else ""
    if request.settings.opt_in:
        choice = f"I log only people who say {typed('optin')}."
    else:
        choice = f"To opt out, say {typed('forget me')}; to refuse imitations, {typed('mimic off')}."
    lines = [
        f"I now log what people say in {mention_channels(infos)}{later}, "
        "with past messages and public threads, to remix it.",
        f"{choice} {typed('privacy')} has the details.",
        *_describe_missing_permissions(infos),
    ]
    return Reply("\n".join(lines), after=context.learning_changed())


async def pause(request: Request) -> Reply:
    chosen = await choose_channels(request, request.get("channels"))
    await _stop_logging(request, chosen)
    resume = f"To resume, name them in {request.format_command('learn')}."
    return Reply(f"I have stopped logging {chosen.label}, and keep what I have. {resume}")


async def unlearn(request: Request) -> Reply:
    """Stop logging channels and erase their text, after asking."""
    chosen = await choose_channels(request, request.get("channels"))
    # Said whether or not there is any, which this audience may not be meant to know.
    imports = f" {_IMPORTS_STAY}" if chosen.everything and request.context.on_discord else ""
    if not request.invocation.confirmed:
        question = f"This stops logging {chosen.label} and erases all that I hold from there, for good.{imports}"
        return ask_to_confirm(request, question, "Erase")
    await _stop_logging(request, chosen)
    job = partial(erasure.erase_channels, discord_ids=chosen.ids, other_rows=chosen.rows)
    erasing = Withheld(channel_ids=frozenset(chosen.ids), channel_rows=frozenset(chosen.rows))
    done = Reply(f"I have stopped logging {chosen.label}, and erased what I held from there.{imports}")
    return await erase(request, job, erasing, lambda _: done)


async def _learn_all(request: Request, role_names: str | None) -> list[ChannelInfo]:
    permissions = request.context.permissions
    roles = find_roles(request, role_names) if role_names else [permissions.guild_id]
    channels = drop_categories(permissions.channels.values())
    opened = [info for info in channels if any(permissions.open_to(info, role) for role in roles)]
    if not opened:
        raise Refusal(
            f"No channel is open to that role. On a gated server, say {request.format_command('learn all @Verified')}."
        )
    if not all(may_read(request, info) for info in opened):
        raise Refusal("That role can read channels that you cannot. Name the channels instead.")
    settings = await get_archive(request).change_settings(
        lambda s: replace(s, learn_all_for=s.learn_all_for.union(roles))
    )
    return [info for info in opened if settings.logs(info, permissions)]


async def _learn_named(request: Request) -> list[ChannelInfo]:
    infos = find_channels(request, request.get("channels"))
    if all(info.bot_lacks for info in infos):
        raise Refusal("\n".join(_describe_missing_permissions(infos)))
    ids = {info.id for info in infos}
    await get_archive(request).change_settings(lambda s: replace(s, learned=s.learned | ids, stopped=s.stopped - ids))
    return infos


def _describe_missing_permissions(infos: list[ChannelInfo]) -> list[str]:
    lacking = dict.fromkeys(info.bot_lacks for info in infos if info.bot_lacks)
    return [
        f"Give me {' and '.join(names)} in {mention_channels([p for p in infos if p.bot_lacks == names])}, "
        "or I cannot read the history there."
        for names in lacking
    ]


async def _stop_logging(request: Request, chosen: ChosenChannels) -> None:
    """Stop logging channels, and with them their threads that were learned by name."""
    archive, ids = get_archive(request), chosen.ids
    if chosen.everything:
        await archive.change_settings(lambda s: replace(s, learned=frozenset(), learn_all_for=frozenset()))
    else:
        learned = filter(None, map(request.context.find_channel, request.settings.learned))  # some are not read yet
        threads = await archive.read(list_thread_ids, ids) | {info.id for info in learned if info.parent_id in ids}
        await archive.change_settings(
            lambda s: replace(s, learned=s.learned.difference(ids, threads), stopped=s.stopped.union(ids))
        )
    request.context.learning_changed()


_CHANNELS = Parameter("channels", "`here`, #channels, a category, or `all`", required=True, suggest=("here", "all"))

COMMANDS = (
    Command(
        "learn",
        "Log channels and read their history",
        {
            "learn here": "This channel and its public threads; or name #channels or a category",
            "learn all": "Every channel open to @everyone, now or later",
            "learn all @Verified": "Every channel open to that role",
        },
        learn,
        access=Access.MANAGER,
        parameters=(_CHANNELS,),
        discord_only=True,
    ),
    Command(
        "pause",
        "Stop logging channels, and keep their text",
        {"pause #channel": "Outranks `learn all`"},
        pause,
        access=Access.MANAGER,
        parameters=(_CHANNELS,),
        discord_only=True,
    ),
    Command(
        "unlearn",
        "Stop logging channels, and erase their text",
        {
            "unlearn #channel": "Asks first; outranks `learn all`",
            "unlearn all": "Every channel; imports from elsewhere stay",
        },
        unlearn,
        access=Access.MANAGER,
        parameters=(_CHANNELS,),
        takes_confirm=True,
    ),
)
