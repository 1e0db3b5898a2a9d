"""Check a reply from its text alone. A usable reply:

1. exists, and has 6 to 50 words;
2. contains the topic, if one was asked for;
3. is new: no run of more than 15 words, or of more than 70% of its words, stands in any one message,
   and none of its sentences of 8 or more words does;
4. has balanced brackets, quotes and markdown;
5. has at least 90% of the adjacent word pairs within its sentences somewhere in the history.

Where no topic was asked for, a reply of six words or fewer may instead be something said whole: each of its sentences
is a whole sentence of the history. It must still be balanced.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from itertools import pairwise

import numpy as np

from benchmarks.quality.balance import is_balanced
from benchmarks.support.words import SHORT_WORDS, split_sentences, split_words

FEWEST_WORDS, MOST_WORDS = 6, 50
LONGEST_RUN = 15
SHORTEST_COPIED_SENTENCE = 8
_BOUNDARY = 0


class Fault(StrEnum):
    """A rule that a reply breaks."""

    NO_REPLY = "no reply"
    TOO_SHORT = "too short"
    TOO_LONG = "too long"
    NO_TOPIC = "no topic"
    COPIED_RUN = "copied run"
    COPIED_SENTENCE = "copied sentence"
    UNBALANCED = "unbalanced"
    PASTED = "unseen pairs"


class RuleChecker:
    """Checks replies against a history, which it holds as word numbers with an index of adjacent pairs."""

    def __init__(
        self, history: Iterable[str], split: Callable[[str], list[str]] = split_words, longest_run: int = LONGEST_RUN
    ) -> None:
        self._split = split
        self._longest_run = longest_run
        self._numbers: dict[str, int] = {}
        stream = [_BOUNDARY]
        self._short_sentences: set[str] = set()
        for text in history:
            self._short_sentences.update(key for key in self._make_sentence_keys(text) if key.count(" ") < SHORT_WORDS)
            stream += [self._numbers.setdefault(word, len(self._numbers) + 1) for word in split(text)]
            stream.append(_BOUNDARY)
        self._stream = np.array(stream, dtype=np.int64)
        pairs = _make_pair_keys(self._stream)
        self._places = np.argsort(pairs)
        self._pairs = pairs[self._places]

    def contains(self, run: Sequence[str]) -> bool:
        """Tell whether these words stand together in any one message."""
        if any(word not in self._numbers for word in run):
            return False
        if len(run) < 2:
            return True
        numbers = np.array([self._numbers[word] for word in run], dtype=np.int64)
        keys = _make_pair_keys(numbers)
        low, high = self._pairs.searchsorted(keys), self._pairs.searchsorted(keys, side="right")
        rarest = np.argmin(high - low)
        starts = self._places[low[rarest] : high[rarest]] - rarest
        # The stream starts and ends with a boundary, so a clipped place matches no word.
        found = self._stream.take(starts[:, None] + np.arange(len(run)), mode="clip")
        return bool((found == numbers).all(axis=1).any())

    def find_copying(self, reply: str) -> list[Fault]:
        """List the ways in which the reply is not new."""
        said = self._split(reply)
        too_many = min(self._longest_run, len(said) * 7 // 10) + 1
        runs = (said[start : start + too_many] for start in range(len(said) - too_many + 1))
        long_sentences = (s for s in self._split_sentences(reply) if len(s) >= SHORTEST_COPIED_SENTENCE)
        found = {
            Fault.COPIED_RUN: any(map(self.contains, runs)),
            Fault.COPIED_SENTENCE: any(map(self.contains, long_sentences)),
        }
        return [fault for fault, present in found.items() if present]

    def find_faults(self, reply: str | None, topic: str | None = None) -> list[Fault]:
        """List every rule that the reply breaks: none if it is usable."""
        if not reply or reply.isspace():
            return [Fault.NO_REPLY]
        said = self._split(reply)
        if topic is None and len(said) <= SHORT_WORDS and self._was_said_whole(reply):
            return [] if is_balanced(reply) else [Fault.UNBALANCED]
        seen = [self.contains(pair) for sentence in self._split_sentences(reply) for pair in pairwise(sentence)]
        found = {
            Fault.TOO_SHORT: len(said) < FEWEST_WORDS,
            Fault.TOO_LONG: len(said) > MOST_WORDS,
            Fault.NO_TOPIC: topic is not None and _join_with_spaces(self._split(topic)) not in _join_with_spaces(said),
            Fault.UNBALANCED: not is_balanced(reply),
            Fault.PASTED: 10 * sum(seen) < 9 * len(seen),
        }
        return [fault for fault, present in found.items() if present] + self.find_copying(reply)

    def _was_said_whole(self, reply: str) -> bool:
        return self._short_sentences.issuperset(self._make_sentence_keys(reply))

    def _make_sentence_keys(self, text: str) -> list[str]:
        """Return each sentence's words, or the sentence itself if it has none, as an emoji has none."""
        return [" ".join(self._split(one)) or one.strip() for one in split_sentences(text) if one.strip()]

    def _split_sentences(self, reply: str) -> list[list[str]]:
        return [self._split(sentence) for sentence in split_sentences(reply)]


def _make_pair_keys(numbers: np.ndarray) -> np.ndarray:
    return numbers[:-1] << 32 | numbers[1:]


def _join_with_spaces(run: Sequence[str]) -> str:
    return f" {' '.join(run)} "
