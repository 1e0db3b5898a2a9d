"""Fetches the text that a brief selects, and hands it to a writer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from bot.archive.people import key_of
from bot.archive.selection import Selection
from bot.archive.view import View
from bot.remix import topics
from bot.remix.anchors import Topic
from bot.remix.brief import Brief
from bot.remix.material import Material
from bot.remix.writer import Writer
from bot.text.tokens import Token

_WIDER_TOKENS = 350_000
_RECENT_MESSAGES = 200
_MOST_WORDS_SOUGHT, _MOST_WORDS_APART = 6, 3  # of a topic that no sentence has whole


def preparations(view: View, brief: Brief, rng: np.random.Generator) -> Iterator[tuple[Writer, Topic | None]]:
    """One for each way of reading the topic that the history bears out, the most literal first."""
    everyone = replace(brief.selection, people=tuple(map(key_of, brief.people)))
    voices = [replace(everyone, people=(key,)) for key in everyone.people] or [everyone]

    # Cached for this request, as each reading of its topic wants the same text again.
    @cache
    def of_each_voice(budget: int) -> list[bytes]:
        return [view.tokens(voice, budget // len(voices), rng) for voice in voices]

    @cache
    def with_start() -> list[bytes]:
        tokens = topics.topic_tokens(brief.start)
        return [view.tokens(topics.mentioning(everyone, tokens), _WIDER_TOKENS, rng)] if tokens else []

    if not brief.topic:
        recent = [] if brief.lean_to is None else [_recent(view, everyone, brief.lean_to)]
        material = Material([*recent, *of_each_voice(brief.budget), *with_start()], view.messages)
        yield Writer(material, brief, view.blocklist, rng), None
        return
    tokens = topics.topic_tokens(brief.topic)
    if not tokens or view.blocklist.blocks(brief.topic):
        return
    wider = partial(of_each_voice, min(brief.budget, _WIDER_TOKENS))

    def material_about(about: list[bytes]) -> Material:
        if len(voices) > 1:
            return Material([*about, *wider(), *with_start()], view.messages)
        return Material([*about, *with_start()], view.messages, wider)

    def borne_out(tokens: list[Token], budget: int) -> Iterator[tuple[Topic, list[bytes], Material]]:
        for topic, selection in topics.readings(view, everyone, tokens, rng):
            about = [view.tokens(replace(selection, people=one.people), budget // len(voices), rng) for one in voices]
            material = material_about(about)
            if len(topic.locate(material.narrow).starts):
                yield topic, about, material

    for topic, _, material in borne_out(tokens, brief.budget):
        yield Writer(material, brief, view.blocklist, rng), topic
    if not 2 <= len(words := topics.key_words(tokens)) <= _MOST_WORDS_SOUGHT:
        return
    found = list(filter(None, (next(borne_out(word, _WIDER_TOKENS), None) for word in words)))
    if len(found) == len(words):
        rarest = sorted(found, key=lambda one: sum(map(len, one[1])))[:_MOST_WORDS_APART]
        pieces = tuple(one[0] for one in found if any(one is chosen for chosen in rarest))
        material = material_about([*map(b"".join, zip(*(about for _, about, _ in rarest), strict=True))])
        yield Writer(material, brief, view.blocklist, rng), Topic(brief.topic, (), pieces)


def _recent(view: View, selection: Selection, channels: frozenset[int]) -> bytes:
    """The latest talk here or, where there is none, as in a channel kept for rambles, anywhere."""
    here = channels if selection.channels is None else channels & selection.channels
    said_here = view.recent_tokens(replace(selection, channels=here), _RECENT_MESSAGES)
    return said_here or view.recent_tokens(selection, _RECENT_MESSAGES)
