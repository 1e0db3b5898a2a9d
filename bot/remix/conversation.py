"""A made-up exchange in which each line picks up a word from the one before."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from bot.archive.view import View
from bot.errors import Refusal
from bot.records import Person
from bot.remix.anchors import Topic
from bot.remix.brief import Brief, Remix
from bot.remix.compose import compose, prepare
from bot.remix.refusals import TooLittleText, UnknownTopic
from bot.remix.topics import is_telling
from bot.remix.writer import Writer
from bot.text.kinds import Kind

_VOICE_TOKENS = 200_000
_LINE_WORDS = 22
_WORDS_TRIED = 3


def conversation(view: View, brief: Brief, rng: np.random.Generator) -> list[tuple[Person, Remix]]:
    turns = max(4, len(brief.people) + 2)
    words = max(1, brief.words // turns) if brief.words else _LINE_WORDS
    line = replace(brief, words=words, paragraphs=None, budget=_VOICE_TOKENS)
    first, opening = _opening(view, line, rng)
    people = brief.people[first:] + brief.people[:first]
    briefs = [replace(line, people=(person,), topic="", start="") for person in people]
    writers = [prepare(view, one, rng)[0] for one in briefs]
    exchange = [(people[0], opening)]
    for turn in range(1, turns):
        voice = turn % len(people)
        for writer, sentence in product(writers, exchange[-1][1].sentences):
            writer.keep(sentence)
        answer = next(_answers(writers[voice], briefs[voice], [said for _, said in exchange], rng), None)
        if answer is None and turn >= len(people):
            break
        if answer is None:
            raise TooLittleText(brief)
        exchange.append((people[voice], answer))
    return exchange


def _opening(view: View, brief: Brief, rng: np.random.Generator) -> tuple[int, Remix]:
    """From the first of the people who has something to say on the topic."""
    refusal: Refusal = UnknownTopic()
    for index, person in enumerate(brief.people):
        own = replace(brief, people=(person,))
        try:
            writer, topic = prepare(view, own, rng)
            return index, compose(writer, own, topic, rng)
        except Refusal as failure:
            refusal = failure
    raise refusal


def _answers(writer: Writer, brief: Brief, said: list[Remix], rng: np.random.Generator) -> Iterator[Remix]:
    chain = writer.material.narrow.chain
    heard = {t.code: t for sentence in said[-1].sentences for t in sentence.tokens if t.kind >= Kind.ODD}
    stale = {token.code for earlier in said[-2:-1] for sentence in earlier.sentences for token in sentence.tokens}
    counts = {code: len(chain.after([code])) for code in heard}
    # A telling word that the talk has not dwelt on, and that this person has said often enough to remix.
    ranked = sorted(
        filter(counts.__getitem__, heard),
        key=lambda code: (not is_telling(heard[code]), code in stale, counts[code] < 3, counts[code]),
    )
    for code in (*ranked[:_WORDS_TRIED], *ranked[_WORDS_TRIED:][-1:]):  # as a last resort, the least telling
        try:
            yield compose(writer, brief, Topic(heard[code].text, ()), rng)
        except TooLittleText:
            continue
