"""What every remix command shares: options into a spec, and a remix into a reply."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.critic import get_critic
from bot.errors import Refusal
from bot.framework.arguments.options import MAX_PHRASE_CHARS
from bot.framework.formatting import format_list
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.mentions import make_mention_namer
from bot.records import ChannelKind, Person
from bot.remix.compose import make_remix
from bot.remix.refusals import UnknownTitle
from bot.remix.result import Remix
from bot.remix.select.titles import find_channel_rows, find_titled, split_title
from bot.remix.spec import DEFAULT_CHAOS, RemixSpec
from bot.text.display import format_name

Result = TypeVar("Result")
Maker = Callable[[View, RemixSpec], Reply]


async def run_remix(request: Request, make: Maker, people: tuple[Person, ...] = (), topic: str = "") -> Reply:
    """Turn a request into a spec, and have `make` write the reply from the audience's view, off the event loop."""
    if len(topic) > MAX_PHRASE_CHARS:
        raise Refusal(f"A topic can have at most {MAX_PHRASE_CHARS} characters.")
    critic = (await get_critic(request.config.critic_folder)).critic
    return await request.read(lambda view: make(view, replace(build_spec(request, view, people, topic), critic=critic)))


async def remix_chat(request: Request, people: tuple[Person, ...], topic: str) -> Reply:
    """Write the usual remix of the chat."""
    return await run_remix(request, partial(write_from_chat, request), people, topic)


def write_from_chat(request: Request, view: View, spec: RemixSpec) -> Reply:
    """Write a remix of the chat. Without a subject or a topic, it leans to the request's channel."""
    spec = replace(spec, lean_to=None if spec.people or spec.topic else find_rows_here(request, view))
    made = prefer_chat(request, view, spec, lambda spec: make_remix(view, spec, make_rng(request)))
    return build_reply(view, made, spec.people)


def build_selection(request: Request, view: View) -> Selection:
    """Select the messages that `in:`, `after:` and `before:` ask for."""
    channels = [find_channel_rows(view, name) for name in request.options.channels]
    if not all(channels):
        raise Refusal(f"I don't know that channel here. {request.format_command('status')} lists what I have.")
    after, before = request.options.resolve_period_ms(view.settings.timezone)
    selection = Selection(channels=frozenset[int]().union(*channels) if channels else None, after=after, before=before)
    if (after, before) != (None, None) and not view.count(selection, 1):
        raise Refusal("I have no messages from that period. `after:` and `before:` leave out the date itself.")
    return selection


def build_spec(request: Request, view: View, people: tuple[Person, ...], topic: str) -> RemixSpec:
    """Gather the options, the server's settings and any `[title]` in the topic into a spec."""
    options = request.options
    title, topic = split_title(topic)
    spec = RemixSpec(
        selection=build_selection(request, view),
        people=people,
        topic=topic,
        start=options.start,
        strict=options.strict,
        order=options.order,
        chaos=options.chaos or view.settings.chaos or DEFAULT_CHAOS,
        unit=options.unit,
        words=options.words,
        min_words=options.min_words,
        paragraphs=options.paragraphs,
        recent=view.recent_spans() if options.seed is None else (),
        name_of=make_mention_namer(request, view),
    )
    if not title:
        return spec
    if rows := find_titled(view, title):
        return restrict_to(spec, rows)
    raise UnknownTitle


def make_rng(request: Request) -> np.random.Generator:
    return np.random.default_rng(request.options.seed)


def restrict_to(spec: RemixSpec, channels: frozenset[int]) -> RemixSpec:
    chosen = spec.selection.channels
    return replace(spec, selection=replace(spec.selection, channels=channels & (chosen or channels)))


def prefer_chat(request: Request, view: View, spec: RemixSpec, make: Callable[[RemixSpec], Result]) -> Result:
    """Make something from the chat, and use imported documents only where that has nothing to offer."""
    require_text(request, view)
    chat = frozenset(channel.row for channel in view.channels if channel.kind != ChannelKind.DOCUMENT)
    if 0 < len(chat) < len(view.channels) and spec.selection.channels is None:
        with suppress(Refusal):
            return make(restrict_to(spec, chat))
    return make(spec)


def require_text(request: Request, view: View) -> None:
    """Refuse, with advice, where the audience has no text at all."""
    if view.channels:
        return
    if request.context.on_discord:
        hint = f"A manager can say {request.format_command('learn here')} to give me something to work with."
    else:
        hint = "Bring some history with `ramblebot import`."
    raise Refusal(f"I have nothing to remix here yet. {hint}")


def format_imitation_label(view: View, people: Sequence[Person]) -> str:
    names = [f"**{format_name(person.name, view.blocklist)}**" for person in people]
    return f"🎭 An imitation of {format_list(names)}" if people else ""


def build_reply(view: View, remix: Remix, people: tuple[Person, ...] = ()) -> Reply:
    """Wrap a remix with its label and sources."""
    ids = (message.id or "" for sentence in remix.sentences for message in sentence.messages)
    trace = tuple(stretch for sentence in remix.sentences for stretch in sentence.stretches)
    view.narrow_read_set(stretch.row for stretch in trace)
    return Reply(
        remix.text,
        label=format_imitation_label(view, people),
        remixed=True,
        verbatim=True,
        subjects=people,
        trace=trace,
        spans=tuple(remix.spans),
        sources=tuple(dict.fromkeys(ids)),
    )


def find_rows_here(request: Request, view: View) -> frozenset[int]:
    """Find the stored rows of the channel that the request came from."""
    return frozenset(channel.row for channel in view.channels if request.context.is_here(channel))
