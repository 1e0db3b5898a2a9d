"""Lets the critic choose among the chain's best sentences.

The soundest sentence is often the dullest. Soundness counts as the log of its chance, so it rules out the doubtful and
hardly separates the rest, among which humour and the chain's other preferences then choose.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bot.critic import JoinedText, TimeBudget, Verdict
from bot.remix.chaos import LEVELS
from bot.remix.result import Sentence
from bot.remix.select.voice import Voice
from bot.remix.spec import RemixSpec, Unit
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import Token, join

# Counted in words and not in seconds, so that a seed gives the same reply on any machine that keeps up.
_WORDS_PER_REPLY, _WORDS_PER_SENTENCE = 3300, 1100
_SENTENCES_PER_PARAGRAPH, _USUAL_SENTENCE_WORDS = 4, 11
_ANY_NAME = "Sam"

_SOUNDNESS, _HUMOUR, _HABITS, _STALE = 55.0, 6.0, 5.0, 12.0
_TEMPERATURE = 2.0
_HUMOUR_IN_IMITATIONS = 0.7
_DULL = -3.0  # the log-odds of a smile at a plain sentence
_DISCOUNTED_SENSITIVITY = (-2.0, 0.0)  # the log-odds at which humour starts to be discounted, and wholly is
_CHAIN_SOUNDNESS, _USUAL_CHAIN_SOUNDNESS = 0.7, np.log(0.7)  # the chain sees the sources, and the critic does not
_LEAST_SOUNDNESS = np.log(0.7)  # of a sentence that is offered before more have been read


class _Judged(NamedTuple):
    sentence: Sentence  # with the critic's estimate of its soundness
    merit: float


class Judge:
    """Reorders one reply's sentences by the critic's verdicts. A conversation's `turns` share the reading."""

    def __init__(self, spec: RemixSpec, rng: np.random.Generator, turns: int = 1) -> None:
        chaos = LEVELS[spec.chaos]
        sentences = max(
            turns, _SENTENCES_PER_PARAGRAPH * (spec.paragraphs or 0), (spec.min_words or 0) / _USUAL_SENTENCE_WORDS
        )
        self._critic = spec.critic if chaos.judged and spec.unit is not Unit.LETTER else None
        self._care, self._fun = chaos.care, chaos.fun * (_HUMOUR_IN_IMITATIONS if spec.people else 1)
        # With no memory of recent replies, as under a `seed:`, only chance keeps one sentence from always winning.
        self._rng, self._temperature = rng, 0 if spec.recent else _TEMPERATURE
        self.budget = TimeBudget()
        self._words_left: float = _WORDS_PER_REPLY
        self._words_per_round = min(_WORDS_PER_REPLY / sentences, _WORDS_PER_SENTENCE)

    def sift(self, sentences: Iterator[Sentence], voice: Voice | None = None) -> Iterator[Sentence]:
        """Yield the same sentences, the best first. What the critic cannot read keeps its order."""
        doubtful: list[_Judged] = []
        while self._critic and self._words_left > 0 and (batch := self._take_round(sentences)):
            texts = [*map(write_plainly, batch)]
            readable = self._critic.can_read(text.whole for text in texts)
            if not (verdicts := readable and self._critic.score(texts, self.budget)):
                yield from batch
                break
            habits = voice.habits.rank([text.whole for text in texts]) if voice else np.zeros(len(texts))
            best, *others = sorted(map(self._weigh, batch, verdicts, habits), key=lambda one: -one.merit)
            yield best.sentence
            yield from (one.sentence for one in others if one.sentence.soundness >= _LEAST_SOUNDNESS)
            doubtful += [one for one in others if one.sentence.soundness < _LEAST_SOUNDNESS]
        yield from sentences
        yield from (one.sentence for one in sorted(doubtful, key=lambda one: -one.merit))

    def _take_round(self, sentences: Iterator[Sentence]) -> list[Sentence]:
        batch, words = [], 0.0
        while words < min(self._words_per_round, self._words_left) and (sentence := next(sentences, None)):
            batch.append(sentence)
            words += sentence.words
        self._words_left -= words
        return batch

    def _weigh(self, sentence: Sentence, verdict: Verdict, habits: float) -> _Judged:
        odds = verdict.soundness + _CHAIN_SOUNDNESS * (sentence.soundness - _USUAL_CHAIN_SOUNDNESS)
        soundness, humour = _to_log_chance(odds), _to_log_chance(_discount_sensitivity(verdict))
        merit = (
            _SOUNDNESS * self._care * soundness
            + _HUMOUR * self._fun * humour
            + _HABITS * habits
            + sentence.appeal
            - _STALE * (not sentence.fresh)
            + self._rng.gumbel(scale=self._temperature)
        )
        return _Judged(sentence._replace(soundness=soundness), merit)


def write_plainly(sentence: Sentence) -> JoinedText:
    """Write a sentence for the critic, which has not seen Discord's mentions, and spends many tokens on an emoji."""
    plain: list[Token] = []
    starts = []
    for message, span in zip(sentence.messages, sentence.spans, strict=True):
        starts.append(len(join(plain)))
        plain += [
            token._replace(text=_ANY_NAME) if token.kind is Kind.MENTION else token
            for token in WORDS.tokens(message.content)[span.start : span.stop]
            if token.kind is not Kind.EMOJI
        ]
    return JoinedText(join(plain), tuple(starts[1:]))


def _discount_sensitivity(verdict: Verdict) -> float:
    """Give the odds of a smile, less any that a sensitive subject earns. The bot may say it, but does not seek it."""
    share = np.interp(verdict.sensitivity, _DISCOUNTED_SENSITIVITY, (0, 1))
    return float(verdict.humour - share * max(verdict.humour - _DULL, 0))


def _to_log_chance(log_odds: float) -> float:
    return -float(np.logaddexp(0, -log_odds))
