"""Managers choose what is logged."""

import re
from functools import partial

from msgspec.structs import replace

from bot.archive import erasure
from bot.archive.view import View
from bot.audience import Place
from bot.commands.confirming import confirmation, split_confirm
from bot.commands.consent import erase
from bot.commands.declaration import Access, Command, Slot
from bot.commands.places import find_channels, find_roles, listing, may_read, without_categories
from bot.commands.reply import Reply
from bot.commands.request import Request
from bot.commands.scene import DiscordScene
from bot.commands.wording import counted
from bot.errors import Refusal
from bot.remix.titles import channels_named

_ALL = re.compile(r"all(?:\s+(.+))?", re.IGNORECASE)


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
    places = await _stop_logging(request, request.text)
    return Reply(
        f"I have stopped logging {places}, and keep what I have. To resume, name them in {request.typed('learn')}."
    )


async def unlearn(request: Request) -> Reply:
    text, confirmed = split_confirm(request.text)
    if not isinstance(request.scene, DiscordScene):
        return await _erase_stored(request, text, confirmed)
    everything = text.lower() == "all"
    places = without_categories(request.scene.layout.places.values()) if everything else find_channels(request, text)
    what = "every channel" if everything else listing(places)
    if not confirmed:
        question = f"This stops logging {what} and erases all that I hold from there, for good."
        return confirmation(request, question, f"unlearn {text}", "Erase")
    await _stop_logging(request, text)
    await erase(request, partial(erasure.erase_channels, discord_ids=[place.id for place in places]))
    return Reply(f"I have stopped logging {what}, and erased what I held from there.")


async def _learn_all(request: Request, role_names: str | None) -> list[Place]:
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


async def _learn_named(request: Request) -> list[Place]:
    places = find_channels(request, request.text)
    if all(place.bot_lacks for place in places):
        raise Refusal("\n".join(_missing_permissions(places)))
    ids = {place.id for place in places}
    await request.archive.change_settings(lambda s: replace(s, learned=s.learned | ids, stopped=s.stopped - ids))
    return places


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
        places = find_channels(request, text)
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


async def _erase_stored(request: Request, name: str, confirmed: bool) -> Reply:
    """`!unlearn` in the terminal, which knows the archive's channels and not Discord's."""

    def named(view: View) -> dict[int, int]:
        rows = channels_named(view, name)
        return {one.row: one.messages for one in view.channels if one.row in rows or name.lower() == "all"}

    if not (messages := await request.read(named)):
        raise Refusal(f"Name a channel of this archive, or say `all`. {request.typed('status')} lists them.")
    what = counted(sum(messages.values()), "message")
    if not confirmed:
        return confirmation(request, f"This erases {what}, for good.", f"unlearn {name}", "Erase")
    await erase(request, partial(erasure.erase_channels, discord_ids=(), other_rows=list(messages)))
    return Reply(f"I have erased {what}.")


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
        {"unlearn #channel": "Asks first; outranks `learn all`"},
        unlearn,
        Access.MANAGER,
        slots=(_CHANNELS,),
    ),
)
