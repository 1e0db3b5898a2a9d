"""Fetches the text that a request selects, and builds its chains.

Without a topic there is one answer: everything by the people asked for. A topic can be read in several ways, which
are offered one at a time, the most literal first, so that a looser one costs nothing unless it is needed. For
"angry geese":

1. messages with both words, which a sentence has to hold together;
2. the same inside compounds ("angry-geese"), and then in other forms ("angrier");
3. messages with either word, for a reply that has a sentence on each.

A chain's parts come in a fixed order: recent talk or the topic's messages, if any; then each voice; then the
messages that hold the start words, which a sample could have missed.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.remix.select.anchors import Topic
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.topics import find_key_words, interpret_topic, narrow_to_words, tokenise_topic
from bot.remix.select.voice import SAMPLE_TOKENS, Voice
from bot.remix.spec import RemixSpec
from bot.text.kinds import Kind
from bot.text.tokens import Token

_WIDER_TOKENS = 350_000
_RECENT_MESSAGES = 200
_MOST_WORDS_SOUGHT, _MOST_WORDS_APART = 6, 3  # of a topic that no sentence has whole


class _Reading(NamedTuple):
    topic: Topic
    parts: list[bytes]  # the messages that hold it, for each voice
    chains: ChainSet


def gather(view: View, spec: RemixSpec, rng: np.random.Generator) -> Iterator[tuple[ChainSet, Topic | None]]:
    """Yield chains for each reading of the topic that the history bears out, or just once if there is no topic."""
    gatherer = _Gatherer(view, spec, rng)
    if not spec.topic:
        yield gatherer.gather_everything(), None
    elif (tokens := tokenise_topic(spec.topic)) and not view.blocklist.blocks(spec.topic):
        if spec.aliases and (named := gatherer.read_any_of(spec.topic, *spec.aliases)):
            yield named.chains, named.topic
        for reading in gatherer.read_together(tokens, spec.budget):
            yield reading.chains, reading.topic
        if apart := gatherer.read_apart(tokens):
            yield apart.chains, apart.topic


def select_people(spec: RemixSpec) -> Selection:
    """Narrow a request's selection to its people, if it names any."""
    return replace(spec.selection, people=tuple(map(key_of, spec.people)))


class _Gatherer:
    """The reads of one request. What every reading of its topic needs is fetched once."""

    def __init__(self, view: View, spec: RemixSpec, rng: np.random.Generator) -> None:
        self._view, self._spec, self._rng = view, spec, rng
        self._everyone = select_people(spec)
        self._wider_rng = rng.spawn(1)[0]  # so that a seed gives the same reply whenever the wider history is fetched

    def gather_everything(self) -> ChainSet:
        recent = [] if self._spec.lean_to is None else [self._fetch_recent(self._spec.lean_to)]
        voices = self._fetch_by_voice(self._everyone, self._spec.budget)
        voice = self._describe_voice(lambda: b"".join(voices))
        return ChainSet([*recent, *voices, *self._with_start], self._view.messages, voice=voice)

    def read_together(self, tokens: list[Token], budget: int) -> Iterator[_Reading]:
        """Yield the readings of a topic under which some sentence holds all of it."""
        for topic, selection in interpret_topic(self._view, self._everyone, tokens, self._rng):
            parts = self._fetch_by_voice(selection, budget)
            chains = self._build_chains(parts)
            if len(topic.locate(chains.narrow).starts):
                yield _Reading(topic, parts, chains)

    def read_any_of(self, *phrases: str) -> _Reading | None:
        """Read a topic as any one of several phrases."""
        phrases = tuple(one for one in phrases if tokenise_topic(one) and not self._view.blocklist.blocks(one))
        selections = [narrow_to_words(self._everyone, tokenise_topic(phrase)) for phrase in phrases]
        found = [self._fetch_by_voice(selection, _WIDER_TOKENS) for selection in selections]
        parts = [b"".join(of_voice) for of_voice in zip(*found, strict=True)]
        shown = [self._spec.name_of(phrase) for phrase in phrases if tokenise_topic(phrase)[0].kind is Kind.MENTION]
        topic, chains = Topic("", ((*phrases, *shown),)), self._build_chains(parts)
        return _Reading(topic, parts, chains) if len(topic.locate(chains.narrow).starts) else None

    def read_apart(self, tokens: list[Token]) -> _Reading | None:
        """Read a topic as its rarest few words, provided that the history knows every word of it."""
        words = find_key_words(tokens)
        if not 2 <= len(words) <= _MOST_WORDS_SOUGHT:
            return None
        found = [reading for word in words if (reading := next(self.read_together(word, _WIDER_TOKENS), None))]
        if len(found) < len(words):
            return None
        rarest = sorted(range(len(found)), key=lambda index: sum(map(len, found[index].parts)))[:_MOST_WORDS_APART]
        topic = Topic(self._spec.topic, (), apart=tuple(found[index].topic for index in sorted(rarest)))
        parts = [b"".join(of_voice) for of_voice in zip(*(found[index].parts for index in rarest), strict=True)]
        return _Reading(topic, parts, self._build_chains(parts))

    def _build_chains(self, on_topic: list[bytes]) -> ChainSet:
        voice = self._describe_voice(lambda: self._view.tokens(self._everyone, SAMPLE_TOKENS, self._rng))
        if len(self._spec.people) > 1:  # every voice has to be heard, also one that never spoke of the topic
            return ChainSet([*on_topic, *self._wider, *self._with_start], self._view.messages, voice=voice)
        return ChainSet([*on_topic, *self._with_start], self._view.messages, lambda: self._wider, voice)

    def _describe_voice(self, own: Callable[[], bytes]) -> Voice | None:
        def everyones() -> bytes:
            return self._view.tokens(self._spec.selection, 2 * SAMPLE_TOKENS, self._rng)

        return Voice(own, everyones, self._view.messages) if self._spec.people else None

    def _fetch_by_voice(self, selection: Selection, budget: int, rng: np.random.Generator | None = None) -> list[bytes]:
        voices = [replace(selection, people=(key,)) for key in self._everyone.people] or [selection]
        return [self._view.tokens(voice, budget // len(voices), rng or self._rng) for voice in voices]

    def _fetch_recent(self, channels: frozenset[int]) -> bytes:
        """Fetch the latest talk here or, where there is none, as in a channel kept for rambles, anywhere."""
        everyone = self._everyone
        here = channels if everyone.channels is None else channels & everyone.channels
        said_here = self._view.recent_tokens(replace(everyone, channels=here), _RECENT_MESSAGES)
        return said_here or self._view.recent_tokens(everyone, _RECENT_MESSAGES)

    @cached_property
    def _wider(self) -> list[bytes]:
        return self._fetch_by_voice(self._everyone, min(self._spec.budget, _WIDER_TOKENS), self._wider_rng)

    @cached_property
    def _with_start(self) -> list[bytes]:
        tokens = tokenise_topic(self._spec.start)
        return [self._view.tokens(narrow_to_words(self._everyone, tokens), _WIDER_TOKENS, self._rng)] if tokens else []
