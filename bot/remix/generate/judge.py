"""Lets the critic choose among the chain's best sentences.

The sentence that the critic likes most is often the dullest. So it is a gate: it reads candidates until a few have
passed as sound, and then appeal and surprise choose among those.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from bot.critic import TimeBudget
from bot.remix.chaos import LEVELS
from bot.remix.generate.seams import Reading, read_seams
from bot.remix.result import Sentence
from bot.remix.spec import RemixSpec, Unit

# Counted in sentences and not in seconds, so that a seed gives the same reply on any machine that keeps up.
_READS_PER_REPLY, _READS_PER_SENTENCE = 120, 66
_SENTENCES_PER_PARAGRAPH = 4
_BATCH = 6
_ENOUGH_SOUND = 4

# The log-odds that a sentence is sound, fitted to blind grades.
_BIAS, _FLUENCY, _TOKENS = 3.6, 0.5, -0.04
_SEAM, _START_OF_SEAM, _WORST_TOKEN = 0.05, 0.09, 0.16
_START_TOKENS = 3
_MOST_GAIN = 0.5  # nats that a token can earn by fitting better than it did at home
_CHAIN_SOUNDNESS, _SUREST = 0.45, np.log(0.97)
_GATE = 1.35

_CONFIDENCE, _SURPRISE = 2.0, 0.05
_MOST_SURPRISE = 8  # nats


class _Verdict(NamedTuple):
    sentence: Sentence
    soundness: float
    merit: float


class Judge:
    """Reorders one reply's sentences by the critic's verdicts. A conversation's `turns` share the readings."""

    def __init__(self, spec: RemixSpec, turns: int = 1) -> None:
        sentences = _SENTENCES_PER_PARAGRAPH * spec.paragraphs if spec.paragraphs else turns
        takes_part = LEVELS[spec.chaos].judged and spec.unit is not Unit.LETTER
        self._critic = spec.critic if takes_part else None
        self.budget = TimeBudget()
        self._reads_left = _READS_PER_REPLY
        self._round = int(np.clip(_READS_PER_REPLY // sentences, 2, _READS_PER_SENTENCE))
        self._batch = min(max(self._round // 3, 2), _BATCH)
        self._enough = _ENOUGH_SOUND if self._round == _READS_PER_SENTENCE else 1

    def sift(self, sentences: Iterator[Sentence]) -> Iterator[Sentence]:
        """Yield the same sentences, the sound ones first. What the critic cannot read keeps its order."""
        doubtful: list[_Verdict] = []
        unread: list[Sentence] = []
        while self._critic and not unread:
            verdicts, unread = self._read_round(sentences)
            if not verdicts:
                break
            sound = [verdict for verdict in verdicts if verdict.soundness >= _GATE]
            sound = sound or [max(verdicts, key=lambda verdict: verdict.soundness)]
            doubtful += [verdict for verdict in verdicts if verdict not in sound]
            yield from (verdict.sentence for verdict in sorted(sound, key=lambda verdict: -verdict.merit))
        yield from unread
        yield from sentences
        yield from (verdict.sentence for verdict in sorted(doubtful, key=lambda verdict: -verdict.soundness))

    def _read_round(self, sentences: Iterator[Sentence]) -> tuple[list[_Verdict], list[Sentence]]:
        """Read until enough are sound. Return the verdicts, and any batch that was taken but could not be read."""
        verdicts: list[_Verdict] = []
        while len(verdicts) < self._round and sum(verdict.soundness >= _GATE for verdict in verdicts) < self._enough:
            if not (batch := list(islice(sentences, self._batch))):
                break
            if (readings := self._read(batch)) is None:
                return verdicts, batch
            verdicts += map(_give_verdict, batch, readings)
        return verdicts, []

    def _read(self, batch: list[Sentence]) -> list[Reading] | None:
        if not (self._critic and self._reads_left > 0 and self._critic.can_read(one.text for one in batch)):
            return None
        self._reads_left -= len(batch)
        return read_seams(self._critic, batch, self.budget)


def rate_reading(reading: Reading) -> float:
    """Estimate the log-odds that a sentence is sound, from the critic's reading alone."""
    gains = np.concatenate([[0], *(seam.here - seam.at_home for seam in reading.seams)])
    seam_score = np.minimum(gains, _MOST_GAIN).sum()
    fluency = np.maximum(reading.log_probs, -_MOST_SURPRISE).mean()  # one odd word is often the funny one
    worst_start = min(((seam.here - seam.at_home)[:_START_TOKENS].sum() for seam in reading.seams), default=0)
    of_joins = _SEAM * seam_score + _START_OF_SEAM * worst_start + _WORST_TOKEN * gains.min()
    return float(_BIAS + _FLUENCY * fluency + _TOKENS * len(reading.log_probs) + of_joins)


def _give_verdict(sentence: Sentence, reading: Reading) -> _Verdict:
    chain_odds = sentence.soundness - np.log1p(-np.exp(min(sentence.soundness, _SUREST)))
    soundness = rate_reading(reading) + _CHAIN_SOUNDNESS * float(chain_odds)
    surprise = min(-float(reading.seams[-1].here[:-1].min(initial=0)), _MOST_SURPRISE) if reading.seams else 0
    return _Verdict(sentence, soundness, sentence.appeal + _CONFIDENCE * soundness + _SURPRISE * surprise)
