"""What every remix command shares: options into a brief, and a remix into a reply."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.arguments.mentions import mention_namer
from bot.framework.arguments.options import MAX_PHRASE_CHARS
from bot.framework.context import DiscordContext
from bot.framework.formatting import series
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.records import ChannelKind, Person
from bot.remix.refusals import UnknownTitle
from bot.remix.result import Remix
from bot.remix.select.titles import find_channel_rows, find_titled, split_title
from bot.remix.spec import RemixSpec, Unit
from bot.text.display import shown_name

Result = TypeVar("Result")


def selection_for(request: Request, view: View) -> Selection:
    channels = [find_channel_rows(view, name) for name in request.options.many("in")]
    if not all(channels):
        raise Refusal(
            f"I have nothing from that channel that I may repeat here. {request.typed('status')} lists what I have."
        )
    selection = Selection(
        channels=frozenset[int]().union(*channels) if channels else None,
        after=request.options.moment("after", view.settings.timezone),
        before=request.options.moment("before", view.settings.timezone),
    )
    if (selection.after, selection.before) != (None, None) and not view.count(selection, 1):
        raise Refusal(
            "I have nothing from that period that I may repeat here. `after:` and `before:` leave out the date itself."
        )
    return selection


def brief_for(request: Request, view: View, people: tuple[Person, ...] = (), topic: str = "") -> RemixSpec:
    if len(topic) > MAX_PHRASE_CHARS:
        raise Refusal(f"A topic can have at most {MAX_PHRASE_CHARS} characters.")
    options = request.options
    title, topic = split_title(topic)
    brief = RemixSpec(
        selection=selection_for(request, view),
        people=people,
        topic=topic,
        start=options.text("start"),
        strict=options.text("strict") != "no",
        order=options.number("order"),
        unit=Unit(options.text("unit")) if options.text("unit") else None,
        words=options.number("words"),
        paragraphs=options.number("paragraphs"),
        recent=tuple(request.server.memory.recent) if options.number("seed") is None else (),
        name_of=mention_namer(request, view),
    )
    if not title:
        return brief
    if rows := find_titled(view, title):
        return within(brief, rows)
    raise UnknownTitle


def randomness(request: Request) -> np.random.Generator:
    return np.random.default_rng(request.options.number("seed"))


def within(brief: RemixSpec, channels: frozenset[int]) -> RemixSpec:
    chosen = brief.selection.channels
    return replace(brief, selection=replace(brief.selection, channels=channels & (chosen or channels)))


def from_chat(request: Request, view: View, brief: RemixSpec, make: Callable[[RemixSpec], Result]) -> Result:
    """Imported documents are used only where the chat has nothing to offer."""
    require_text(request, view)
    chat = frozenset(channel.row for channel in view.channels if channel.kind != ChannelKind.DOCUMENT)
    if 0 < len(chat) < len(view.channels) and brief.selection.channels is None:
        with suppress(Refusal):
            return make(within(brief, chat))
    return make(brief)


def require_text(request: Request, view: View) -> None:
    if view.channels:
        return
    if isinstance(request.scene, DiscordContext):
        hint = f"A manager can say {request.typed('learn here')} to give me something to work with."
    else:
        hint = "Bring some history with `ramblebot import`."
    raise Refusal(f"I have no messages yet that I may repeat here. {hint}")


def imitation_label(view: View, people: Sequence[Person]) -> str:
    names = [f"**{shown_name(person.name, view.blocklist)}**" for person in people]
    return f"🎭 An imitation of {series(names)}" if people else ""


def remix_reply(request: Request, view: View, remix: Remix, people: tuple[Person, ...] = ()) -> Reply:
    request.server.memory.recent.extend(remix.spans)
    ids = (message.id or "" for sentence in remix.sentences for message in sentence.messages)
    trace = tuple(stretch for sentence in remix.sentences for stretch in sentence.stretches)
    view.narrow_read_set(stretch.row for stretch in trace)
    return Reply(
        remix.text,
        label=imitation_label(view, people),
        remixed=True,
        verbatim=True,
        subjects=people,
        trace=trace,
        sources=tuple(dict.fromkeys(ids)),
    )


def here(request: Request, view: View) -> frozenset[int]:
    return frozenset(channel.row for channel in view.channels if request.scene.is_here(channel))
