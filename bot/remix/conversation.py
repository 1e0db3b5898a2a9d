"""A made-up exchange in which each line answers the one before, or picks up a word from it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from bot.archive.read.view import View
from bot.chain.limits import Limits
from bot.errors import Refusal
from bot.records import Person
from bot.remix.answer.answerer import Answerer
from bot.remix.answer.compose import join_sentences
from bot.remix.answer.prompt import parse_prompt
from bot.remix.compose import compose, prepare
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.generate.judge import Judge
from bot.remix.refusals import TooLittleText, UnknownTopic
from bot.remix.result import Remix
from bot.remix.select.anchors import Topic
from bot.remix.select.topics import is_telling
from bot.remix.select.voice import SHORT_WORDS
from bot.remix.spec import RemixSpec
from bot.text.kinds import TERMS, Kind

_VOICE_TOKENS = 200_000
_LINE_WORDS = 22
_WORDS_TRIED = 3
_REACTION_CHANCE = 0.5  # a "same" or a "nice" at the start of every line would be a tic


def make_conversation(view: View, spec: RemixSpec, rng: np.random.Generator) -> list[tuple[Person, Remix]]:
    """Make an exchange in which the people speak in turn, each in their own words."""
    turns = max(4, len(spec.people) + 2)
    words = max(1, spec.words // turns) if spec.words else _LINE_WORDS
    line = replace(spec, words=words, paragraphs=None, budget=_VOICE_TOKENS)
    judge = Judge(line, turns)
    first, opening = _make_opening(view, line, rng, judge)
    people = spec.people[first:] + spec.people[:first]
    specs = [replace(line, people=(person,), topic="", start="") for person in people]
    generators = [prepare(view, one, rng, judge)[0] for one in specs]
    answerer = Answerer(view, line, rng, judge, turns)
    exchange = [(people[0], opening)]
    for turn in range(1, turns):
        voice = turn % len(people)
        for generator, sentence in product(generators, exchange[-1][1].sentences):
            generator.keep(sentence)
        answer = _take_turn(answerer, generators[voice], specs[voice], [said for _, said in exchange], rng)
        if answer is None and turn >= len(people):
            break
        if answer is None:
            raise TooLittleText(spec)
        exchange.append((people[voice], answer))
    return exchange


def _make_opening(view: View, spec: RemixSpec, rng: np.random.Generator, judge: Judge) -> tuple[int, Remix]:
    """Make the first line, by the first person who has something to say on the topic, and say who that is."""
    refusal: Refusal = UnknownTopic()
    for index, person in enumerate(spec.people):
        own = replace(spec, people=(person,))
        try:
            generator, topic = prepare(view, own, rng, judge)
            return index, compose(generator, own, topic, rng)
        except Refusal as failure:
            refusal = failure
    raise refusal


def _take_turn(
    answerer: Answerer, generator: SentenceGenerator, spec: RemixSpec, said: list[Remix], rng: np.random.Generator
) -> Remix | None:
    """Answer the last line. A short answer goes on with one of its words, to give the next speaker something."""
    for sentence in said[-1].sentences:
        answerer.keep(sentence)
    may_quote = not (spec.order or spec.unit)  # these ask for the chain's work alone
    answer = answerer.answer(parse_prompt(said[-1].text), spec) if may_quote else None
    was_asked = said[-1].sentences[-1].tokens[-1].kind is Kind.QUESTION
    is_wanted = answer and (answer.is_complete or was_asked or rng.random() < _REACTION_CHANCE)
    sentences = [answer.sentence] if answer and is_wanted else []
    words_left = int((spec.words or _LINE_WORDS) - sum(one.words for one in sentences))
    if not sentences or (sentences[0].words <= SHORT_WORDS and words_left >= Limits.min_words):
        more = next(_pick_up_words(generator, replace(spec, words=words_left), said, rng), None)
        sentences += more.sentences if more else []
    return join_sentences(sentences) if sentences else None


def _pick_up_words(
    generator: SentenceGenerator, spec: RemixSpec, said: list[Remix], rng: np.random.Generator
) -> Iterator[Remix]:
    """Yield lines that pick up a word from the last one said."""
    chain = generator.chains.narrow.chain
    heard = {t.code: t for sentence in said[-1].sentences for t in sentence.tokens if t.kind in TERMS}
    stale = {token.code for earlier in said[-2:-1] for sentence in earlier.sentences for token in sentence.tokens}
    counts = {code: len(chain.after([code])) for code in heard}
    # A telling word that the talk has not dwelt on, and that this person has said often enough to remix.
    ranked = sorted(
        filter(counts.__getitem__, heard),
        key=lambda code: (not is_telling(heard[code]), code in stale, counts[code] < 3, counts[code]),
    )
    for code in (*ranked[:_WORDS_TRIED], *ranked[_WORDS_TRIED:][-1:]):  # as a last resort, the least telling
        try:
            yield compose(generator, spec, Topic(heard[code].text, ()), rng)
        except TooLittleText:
            continue
