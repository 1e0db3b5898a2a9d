"""Managers choose what is logged, and where restricted text may be quoted."""

import re
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from bot.archive import erasure
from bot.audience import ANYWHERE, Layout, Place, PlaceKind
from bot.commands.consent import erase
from bot.commands.declaration import Access, Command, Slot
from bot.commands.naming import find_places, find_roles, may_read, split_confirm
from bot.commands.reply import Reply, confirmation
from bot.commands.request import Request
from bot.commands.scene import DiscordScene
from bot.errors import Refusal
from bot.remix.titles import channels_named

_MOST_LISTED = 40
_ALL = re.compile(r"all(?:\s+(.+))?", re.IGNORECASE)
_WITH = re.compile(r"(?:^|\s)with\s", re.IGNORECASE)


async def learn(request: Request) -> Reply:
    scene = request.scene.on_discord()
    layout = scene.layout
    if not request.text:
        raise Refusal(
            f"Which channels? Say {request.typed('learn here')}, name some, or say {request.typed('learn all')}."
        )
    if everything := _ALL.fullmatch(request.text):
        roles = find_roles(request, everything[1]) if everything[1] else [layout.guild_id]
        opened = [p for p in _channels(layout.places.values()) if any(layout.open_to(p, role) for role in roles)]
        if not opened:
            raise Refusal(
                f"No channel is open to that role. On a gated server, say {request.typed('learn all @Verified')}."
            )
        if not all(may_read(request, place) for place in opened):
            raise Refusal("That role can read channels that you cannot. Name the channels instead.")
        settings = await request.archive.change_settings(
            lambda s: replace(s, learn_all_for=s.learn_all_for.union(roles))
        )
        places = [place for place in opened if settings.logs(place, layout)]
    else:
        places = _named_channels(request, request.text)
        if all(place.bot_lacks for place in places):
            raise Refusal("\n".join(_missing_permissions(places)))
        ids = {place.id for place in places}
        settings = await request.archive.change_settings(
            lambda s: replace(s, learned=s.learned | ids, stopped=s.stopped - ids)
        )
    later = " and any channel opened to the same people later" if everything else ""
    if settings.opt_in:
        choice = f"I log only people who say {request.typed('optin')}."
    else:
        choice = f"To opt out, say {request.typed('forget me')}; to refuse imitations, {request.typed('mimic off')}."
    lines = [
        f"I now log what people say in {listing(places)}{later}, with past messages and public threads, to remix it.",
        f"{choice} {request.typed('privacy')} has the details.",
        *_missing_permissions(places),
    ]
    return Reply("\n".join(lines), after=scene.learning_changed())


async def pause(request: Request) -> Reply:
    places = await _stop_logging(request, request.text)
    return Reply(f"I have stopped logging {places}, and keep what I have. {request.typed('learn')} resumes.")


async def unlearn(request: Request) -> Reply:
    text, confirmed = split_confirm(request.text)
    everything = text.lower() == "all"
    ids: list[int] = []
    rows: frozenset[int] = frozenset()
    if isinstance(request.scene, DiscordScene):
        places = _channels(request.scene.layout.places.values()) if everything else _named_channels(request, text)
        ids, what = [place.id for place in places], "every channel" if everything else listing(places)
    else:
        rows, what = await _stored_channels(request, text), "that channel"
    if not confirmed:
        question = f"This stops logging {what} and erases all that I hold from there, for good."
        return confirmation(question, f"unlearn {text}", "Erase")
    if ids:
        await _stop_logging(request, text)
    await erase(request, partial(erasure.erase_channels, discord_ids=ids, other_rows=rows))
    return Reply(f"I have stopped logging {what}, and erased what I held from there.")


async def share(request: Request) -> Reply:
    text, confirmed = split_confirm(request.text)
    pairs, what, where = _shares_named(request, text)
    if not confirmed:
        question = f"Text from {what} would be quoted {where}, also to people who cannot read it there."
        return confirmation(question, f"share {text}", "Share")
    await request.archive.change_settings(lambda s: replace(s, shares=s.shares | pairs))
    return Reply(f"Text from {what} may now be quoted {where}. Age-restricted text stays in age-restricted channels.")


async def unshare(request: Request) -> Reply:
    pairs, what, _ = _shares_named(request, split_confirm(request.text)[0])
    before = request.archive.settings.shares
    ended = {pair for pair in before if pair in pairs or (pair[0], ANYWHERE) in pairs}
    if not ended:
        raise Refusal(f"There is no such share. Without `with`, {request.typed('unshare')} ends all of a channel's.")
    await request.archive.change_settings(lambda s: replace(s, shares=s.shares - ended))
    return Reply(f"That share of {what} has ended.")


def listing(places: list[Place]) -> str:
    """As mentions, which Discord shows only to those who can see the channel."""
    more = f" and {len(places) - _MOST_LISTED} more" if len(places) > _MOST_LISTED else ""
    return (", ".join(f"<#{place.id}>" for place in places[:_MOST_LISTED]) or "no channel yet") + more


def _channels(places: Iterable[Place]) -> list[Place]:
    return [place for place in places if place.kind is not PlaceKind.CATEGORY]


def _named_channels(request: Request, text: str) -> list[Place]:
    """A category stands for the channels in it now, so that a ticket opened there later is not included."""
    layout: Layout = request.scene.on_discord().layout
    named = find_places(request, text)
    categories = {place.id for place in named if place.kind is PlaceKind.CATEGORY}
    inside = [place for place in layout.places.values() if place.parent_id in categories and may_read(request, place)]
    if places := list(dict.fromkeys(_channels([*named, *inside]))):
        return places
    raise Refusal("That category has no channel that you can read.")


def _missing_permissions(places: list[Place]) -> list[str]:
    lacking = dict.fromkeys(place.bot_lacks for place in places if place.bot_lacks)
    return [
        f"Give me {' and '.join(names)} in {listing([p for p in places if p.bot_lacks == names])}, "
        "or I cannot read the history there."
        for names in lacking
    ]


async def _stop_logging(request: Request, text: str) -> str:
    scene = request.scene.on_discord()
    if text.lower() == "all":
        await request.archive.change_settings(lambda s: replace(s, learned=frozenset(), learn_all_for=frozenset()))
        what = "every channel"
    else:
        places = _named_channels(request, text)
        ids = {place.id for place in places}
        threads = {
            thread.id
            for thread in map(scene.find_place, request.archive.settings.learned)
            if thread and thread.parent_id in ids
        }
        await request.archive.change_settings(
            lambda s: replace(s, learned=s.learned - ids - threads, stopped=s.stopped | ids)
        )
        what = listing(places)
    scene.learning_changed()
    return what


async def _stored_channels(request: Request, name: str) -> frozenset[int]:
    if rows := await request.read(lambda view: channels_named(view, name)):
        return rows
    raise Refusal(f"Name a channel of this archive. {request.typed('status')} lists them.")


def _shares_named(request: Request, text: str) -> tuple[set[tuple[int, int]], str, str]:
    source_text, *target_text = _WITH.split(text, maxsplit=1)
    sources = _named_channels(request, source_text.strip())
    targets = find_places(request, target_text[0]) if target_text else []
    pairs = {(source.id, target) for source in sources for target in [t.id for t in targets] or [ANYWHERE]}
    return pairs, listing(sources), f"in {listing(targets)}" if targets else "anywhere on this server"


_CHANNELS = Slot("channels", "`here`, #channels, a category, or `all`", True, suggest=("here", "all"))
_SHARING = (
    Slot("channel", "The restricted channel", True),
    Slot("with", "A channel or category", form="with {}"),
)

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
        {"unlearn #channel": "Asks first; outranks `learn all`"},
        unlearn,
        Access.MANAGER,
        slots=(_CHANNELS,),
    ),
    Command(
        "share",
        "Let a restricted channel be quoted elsewhere",
        {
            "share #staff": "Anywhere; asks first",
            "share #staff with #mods": "Only in that channel or category",
        },
        share,
        Access.MANAGER,
        slots=_SHARING,
    ),
    Command(
        "unshare",
        "End a share",
        {"unshare #staff": "All of its shares, or just the one named by `with`"},
        unshare,
        Access.MANAGER,
        slots=_SHARING,
    ),
)
