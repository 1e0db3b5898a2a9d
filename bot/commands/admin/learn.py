"""Managers choose what is logged."""

import re
from functools import partial

from msgspec.structs import replace

from bot.archive.read.view import View
from bot.archive.tables.channels import Channel, all_channels, known_ids, thread_ids
from bot.archive.write import erasure
from bot.audience import ChannelInfo
from bot.commands.privacy import erase
from bot.errors import Refusal
from bot.framework.arguments.channels import (
    find_channel_ids,
    find_channels,
    find_roles,
    listing,
    listing_of_ids,
    may_read,
    without_categories,
)
from bot.framework.arguments.mentions import channel_id_in
from bot.framework.confirmation import confirmation, split_confirm
from bot.framework.context import DiscordContext
from bot.framework.declaration import Access, Command, Slot
from bot.framework.formatting import counted
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.remix.select.titles import find_channel_rows

_ALL = re.compile(r"all(?:\s+(.+))?", re.IGNORECASE)
_IMPORTS_STAY = "Imported text that belongs to no channel of this server stays: the operator can erase it."


async def learn(request: Request) -> Reply:
    scene, typed = request.scene.on_discord(), request.typed
    if not request.text:
        raise Refusal(f"Which channels? Say {typed('learn here')}, name some, or say {typed('learn all')}.")
    everything = _ALL.fullmatch(request.text)
    places = await (_learn_all(request, everything[1]) if everything else _learn_named(request))
    later = ", and in any channel opened to the same people later" if everything else ""
    if request.archive.settings.opt_in:
        choice = f"I log only people who say {typed('optin')}."
    else:
        choice = f"To opt out, say {typed('forget me')}; to refuse imitations, {typed('mimic off')}."
    lines = [
        f"I now log what people say in {listing(places)}{later}, with past messages and public threads, to remix it.",
        f"{choice} {typed('privacy')} has the details.",
        *_missing_permissions(places),
    ]
    return Reply("\n".join(lines), after=scene.learning_changed())


async def pause(request: Request) -> Reply:
    ids, what = await _to_stop(request, request.text)
    await _stop_logging(request, ids)
    return Reply(
        f"I have stopped logging {what}, and keep what I have. To resume, name them in {request.typed('learn')}."
    )


async def unlearn(request: Request) -> Reply:
    text, confirmed = split_confirm(request.text)
    if not isinstance(request.scene, DiscordContext):
        return await _erase_stored(request, text, confirmed)
    ids, what = await _to_stop(request, text)
    # Said whether or not there is any, which this audience may not be meant to know.
    imports = f" {_IMPORTS_STAY}" if ids is None else ""
    if not confirmed:
        question = f"This stops logging {what} and erases all that I hold from there, for good.{imports}"
        return confirmation(request, question, f"unlearn {text}", "Erase")
    await _stop_logging(request, ids)
    if ids is None:
        logged = [one.discord_id for one in await request.archive.read(all_channels) if one.live and one.discord_id]
        ids = [*request.scene.layout.places, *logged]
    await erase(request, partial(erasure.erase_channels, discord_ids=ids))
    return Reply(f"I have stopped logging {what}, and erased what I held from there.{imports}")


async def _learn_all(request: Request, role_names: str | None) -> list[ChannelInfo]:
    layout = request.scene.on_discord().layout
    roles = find_roles(request, role_names) if role_names else [layout.guild_id]
    channels = without_categories(layout.places.values())
    opened = [place for place in channels if any(layout.open_to(place, role) for role in roles)]
    if not opened:
        raise Refusal(
            f"No channel is open to that role. On a gated server, say {request.typed('learn all @Verified')}."
        )
    if not all(may_read(request, place) for place in opened):
        raise Refusal("That role can read channels that you cannot. Name the channels instead.")
    settings = await request.archive.change_settings(lambda s: replace(s, learn_all_for=s.learn_all_for.union(roles)))
    return [place for place in opened if settings.logs(place, layout)]


async def _learn_named(request: Request) -> list[ChannelInfo]:
    places = find_channels(request, request.text)
    if all(place.bot_lacks for place in places):
        raise Refusal("\n".join(_missing_permissions(places)))
    ids = {place.id for place in places}
    await request.archive.change_settings(lambda s: replace(s, learned=s.learned | ids, stopped=s.stopped - ids))
    return places


def _missing_permissions(places: list[ChannelInfo]) -> list[str]:
    lacking = dict.fromkeys(place.bot_lacks for place in places if place.bot_lacks)
    return [
        f"Give me {' and '.join(names)} in {listing([p for p in places if p.bot_lacks == names])}, "
        "or I cannot read the history there."
        for names in lacking
    ]


async def _to_stop(request: Request, text: str) -> tuple[list[int] | None, str]:
    """The IDs, or None for all, and how a reply names them."""
    request.scene.on_discord()  # refuses in the terminal
    if text.lower() == "all":
        return None, "every channel"
    ids = await find_channel_ids(request, text)
    return ids, listing_of_ids(ids)


async def _stop_logging(request: Request, ids: list[int] | None) -> None:
    """A channel takes with it the threads that were learned by name."""
    archive, scene = request.archive, request.scene
    if ids is None:
        await archive.change_settings(lambda s: replace(s, learned=frozenset(), learn_all_for=frozenset()))
    else:
        threads = await archive.read(thread_ids, ids)
        if isinstance(scene, DiscordContext):  # one that has not been read yet
            threads |= {
                one.id for one in map(scene.find_place, archive.settings.learned) if one and one.parent_id in ids
            }
        await archive.change_settings(
            lambda s: replace(s, learned=s.learned.difference(ids, threads), stopped=s.stopped.union(ids))
        )
    if isinstance(scene, DiscordContext):
        scene.learning_changed()


async def _erase_stored(request: Request, name: str, confirmed: bool) -> Reply:
    """`!unlearn` in the terminal, which knows the archive's channels and not Discord's."""
    everything = name.lower() == "all"

    def named(view: View) -> list[Channel]:
        rows = find_channel_rows(view, name)
        return [one for one in view.channels if everything or one.row in rows]

    if not ((found := await request.read(named)) or everything):
        raise Refusal(f"Name a channel of this archive, or say `all`. {request.typed('status')} lists them.")
    what = counted(sum(one.messages for one in found), "message")
    if not confirmed:
        return confirmation(request, f"This erases {what}, for good.", f"unlearn {name}", "Erase")
    # A forum has no messages of its own. Threads are left to follow their channel, should it be learned again.
    every_id = set(filter(None, [channel_id_in(name), *(one.discord_id for one in found)]))
    ids = list(every_id - {one.discord_id for one in found if one.parent_id in every_id})
    await _stop_logging(request, None if everything else ids)
    if everything:
        ids = list(await request.archive.read(known_ids))
    await erase(request, partial(erasure.erase_channels, discord_ids=ids, other_rows=[one.row for one in found]))
    return Reply(f"I have erased {what}.", note="Logging there is stopped." if any(one.live for one in found) else "")


_CHANNELS = Slot("channels", "`here`, #channels, a category, or `all`", True, suggest=("here", "all"))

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
        Access.MANAGER,
        slots=(_CHANNELS,),
    ),
    Command(
        "pause",
        "Stop logging channels, and keep their text",
        {"pause #channel": "Outranks `learn all`"},
        pause,
        Access.MANAGER,
        slots=(_CHANNELS,),
    ),
    Command(
        "unlearn",
        "Stop logging channels, and erase their text",
        {
            "unlearn #channel": "Asks first; outranks `learn all`",
            "unlearn all": "Every channel; imports from elsewhere stay",
        },
        unlearn,
        Access.MANAGER,
        slots=(_CHANNELS,),
    ),
)
