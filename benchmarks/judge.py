"""Judges a reply from its text alone. A usable reply:

1. exists, and has 6 to 50 words;
2. contains the topic, if one was asked for;
3. is new: no run of more than 15 words, or of more than 70% of its words, stands in any one message,
   and none of its sentences of 8 or more words does;
4. has balanced brackets, quotes and markdown;
5. has at least 90% of the adjacent word pairs within its sentences somewhere in the history.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from itertools import pairwise

import numpy as np

from benchmarks.balance import is_balanced
from benchmarks.words import sentences, words

FEWEST_WORDS, MOST_WORDS = 6, 50
LONGEST_RUN = 15
SHORTEST_COPIED_SENTENCE = 8
_BOUNDARY = 0


class Fault(StrEnum):
    NO_REPLY = "no reply"
    TOO_SHORT = "too short"
    TOO_LONG = "too long"
    NO_TOPIC = "no topic"
    COPIED_RUN = "copied run"
    COPIED_SENTENCE = "copied sentence"
    UNBALANCED = "unbalanced"
    PASTED = "unseen pairs"


class Judge:
    """Holds the history as word numbers, with the places of every adjacent pair in sorted order."""

    def __init__(self, history: Iterable[str], split: Callable[[str], list[str]] = words) -> None:
        self._split = split
        self._numbers: dict[str, int] = {}
        stream = [_BOUNDARY]
        for text in history:
            stream += [self._numbers.setdefault(word, len(self._numbers) + 1) for word in split(text)]
            stream.append(_BOUNDARY)
        self._stream = np.array(stream, dtype=np.int64)
        pairs = _pair_keys(self._stream)
        self._places = np.argsort(pairs)
        self._pairs = pairs[self._places]

    def holds(self, run: Sequence[str]) -> bool:
        """Whether these words stand together in any one message."""
        if any(word not in self._numbers for word in run):
            return False
        if len(run) < 2:
            return True
        numbers = np.array([self._numbers[word] for word in run], dtype=np.int64)
        keys = _pair_keys(numbers)
        low, high = self._pairs.searchsorted(keys), self._pairs.searchsorted(keys, side="right")
        rarest = np.argmin(high - low)
        starts = self._places[low[rarest] : high[rarest]] - rarest
        # The stream starts and ends with a boundary, so a clipped place matches no word.
        found = self._stream.take(starts[:, None] + np.arange(len(run)), mode="clip")
        return bool((found == numbers).all(axis=1).any())

    def copying(self, reply: str) -> list[Fault]:
        said = self._split(reply)
        too_many = min(LONGEST_RUN, len(said) * 7 // 10) + 1
        runs = (said[start : start + too_many] for start in range(len(said) - too_many + 1))
        long_sentences = (s for s in self._sentences(reply) if len(s) >= SHORTEST_COPIED_SENTENCE)
        found = {
            Fault.COPIED_RUN: any(map(self.holds, runs)),
            Fault.COPIED_SENTENCE: any(map(self.holds, long_sentences)),
        }
        return [fault for fault, present in found.items() if present]

    def faults(self, reply: str | None, topic: str | None = None) -> list[Fault]:
        """Every rule that the reply breaks: none if it is usable."""
        if not reply:
            return [Fault.NO_REPLY]
        said = self._split(reply)
        seen = [self.holds(pair) for sentence in self._sentences(reply) for pair in pairwise(sentence)]
        found = {
            Fault.TOO_SHORT: len(said) < FEWEST_WORDS,
            Fault.TOO_LONG: len(said) > MOST_WORDS,
            Fault.NO_TOPIC: topic is not None and _spaced(self._split(topic)) not in _spaced(said),
            Fault.UNBALANCED: not is_balanced(reply),
            Fault.PASTED: 10 * sum(seen) < 9 * len(seen),
        }
        return [fault for fault, present in found.items() if present] + self.copying(reply)

    def _sentences(self, reply: str) -> list[list[str]]:
        return [self._split(sentence) for sentence in sentences(reply)]


def _pair_keys(numbers: np.ndarray) -> np.ndarray:
    return numbers[:-1] << 32 | numbers[1:]


def _spaced(run: Sequence[str]) -> str:
    return f" {' '.join(run)} "
