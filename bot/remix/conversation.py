"""A made-up exchange in which each line answers the one before, or picks up a word from it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import ceil

import numpy as np

from bot.archive.read.view import View
from bot.chain.limits import Limits
from bot.errors import Refusal
from bot.records import Person
from bot.remix.answer.answerer import Answerer
from bot.remix.answer.compose import join_sentences
from bot.remix.answer.prompt import Prompt, parse_prompt
from bot.remix.answer.remarks import choose_remark
from bot.remix.compose import compose, prepare
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.generate.judge import Judge
from bot.remix.refusals import TooLittleText, UnknownTopic
from bot.remix.result import Remix, Sentence
from bot.remix.select.anchors import Topic
from bot.remix.select.topics import is_telling
from bot.remix.select.voice import SHORT_WORDS
from bot.remix.spec import RemixSpec
from bot.text.kinds import TERMS, Kind

_VOICE_TOKENS = 120_000
_LINE_WORDS = 22
_WORDS_TRIED = 3
_ENOUGH_USES = 3  # of a word, to remix it
_REACTION_CHANCE = 0.5  # a "same" or a "nice" at the start of every line would be a tic


def make_conversation(view: View, spec: RemixSpec, rng: np.random.Generator) -> list[tuple[Person, Remix]]:
    """Make an exchange in which the people speak in turn, each in their own words."""
    turns = max(4, len(spec.people) + 2)
    words = max(1, spec.words // turns) if spec.words else _LINE_WORDS
    min_words = min(ceil(spec.min_words / turns), words) if spec.min_words else None
    line = replace(spec, words=words, min_words=min_words, paragraphs=None, budget=_VOICE_TOKENS)
    judge = Judge(line, rng, turns)
    first, generator, opening = _make_opening(view, line, rng, judge)
    people = spec.people[first:] + spec.people[:first]
    answerer = Answerer(view, line, rng, judge, turns)
    speakers: list[_Speaker] = []
    for person in people:
        own = replace(line, people=(person,), topic="", start="")
        if speakers or spec.topic or spec.start:  # or else the opening was made from the same text
            generator = prepare(view, own, rng, judge)[0]
        speakers.append(_Speaker(generator, own, answerer, rng, judge))
    said = [opening]
    for turn in range(1, turns):
        keepers = [answerer.keep, *(speaker.generator.keep for speaker in speakers)]
        for keep, sentence in product(keepers, said[-1].sentences):
            keep(sentence)
        if sentences := speakers[turn % len(people)].take_turn(said):
            said.append(join_sentences(sentences))
        elif turn < len(people):
            raise TooLittleText(spec)
        else:
            break
    return [(people[turn % len(people)], remix) for turn, remix in enumerate(said)]


def _make_opening(
    view: View, spec: RemixSpec, rng: np.random.Generator, judge: Judge
) -> tuple[int, SentenceGenerator, Remix]:
    """Make the first line, by the first person who has something to say on the topic, and say who that is."""
    refusal: Refusal = UnknownTopic()
    for index, person in enumerate(spec.people):
        own = replace(spec, people=(person,))
        try:
            generator, topic = prepare(view, own, rng, judge)
            return index, generator, compose(generator, own, topic, rng)
        except Refusal as failure:
            refusal = failure
    raise refusal


class _Speaker:
    """One of the people in an exchange."""

    def __init__(
        self, generator: SentenceGenerator, spec: RemixSpec, answerer: Answerer, rng: np.random.Generator, judge: Judge
    ) -> None:
        self._spec, self._answerer, self._rng, self._judge = spec, answerer, rng, judge
        self.generator = generator

    def take_turn(self, said: list[Remix]) -> list[Sentence]:
        """Answer the last line. A short answer goes on with one of its words, to give the next speaker something."""
        spec, prompt = self._spec, parse_prompt(said[-1].text)
        was_asked = said[-1].sentences[-1].tokens[-1].kind is Kind.QUESTION
        if not (was_asked or self._rng.random() < _REACTION_CHANCE):
            prompt = prompt._replace(act=None)
        may_quote = not (spec.order or spec.unit)  # these ask for the chain's work alone
        answer = self._answerer.answer(prompt, spec) if may_quote else None
        sentences = [answer.sentence] if answer else []
        used = ceil(sum(one.words for one in sentences))
        most, least = (spec.words or _LINE_WORDS) - used, max((spec.min_words or 0) - used, 0)
        if sentences and not least and (used > SHORT_WORDS or most < Limits.min_words):
            return sentences
        if least and most < Limits.min_words:  # too short by itself, and with no room for more
            return self._remark(prompt, said, spec)
        return sentences + self._remark(prompt, said, replace(spec, words=most, min_words=least or None))

    def _remark(self, prompt: Prompt, said: list[Remix], spec: RemixSpec) -> list[Sentence]:
        spec = replace(spec, critic=None)  # it has time only to judge their soundness
        for topic in self._list_topics(said):
            remark = choose_remark(self.generator, spec, prompt, topic, self._judge, quick=True)
            if remark and remark.words >= (spec.min_words or 0):
                return [remark]
            with suppress(TooLittleText):
                return compose(self.generator, spec, topic, self._rng).sentences
        return []

    def _list_topics(self, said: list[Remix]) -> Iterator[Topic]:
        """Yield the last line's words: first a telling one that the talk has not dwelt on, and that can be remixed."""
        chain = self.generator.chains.narrow.chain
        heard = {t.code: t for sentence in said[-1].sentences for t in sentence.tokens if t.kind in TERMS}
        stale = {token.code for earlier in said[-2:-1] for sentence in earlier.sentences for token in sentence.tokens}
        counts = {code: len(chain.after([code])) for code in heard}
        ranked = sorted(
            filter(counts.__getitem__, heard),
            key=lambda code: (not is_telling(heard[code]), code in stale, counts[code] < _ENOUGH_USES, counts[code]),
        )
        for code in (*ranked[:_WORDS_TRIED], *ranked[_WORDS_TRIED:][-1:]):  # as a last resort, the least telling
            yield Topic(heard[code].text, ())
