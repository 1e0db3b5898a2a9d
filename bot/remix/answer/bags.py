"""Packed messages as bags of words, so that thousands are compared in a few array operations."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import kinds_of
from bot.chain.score.splices import Scores
from bot.remix.answer.sentences import TERM_KINDS
from bot.text.kinds import KIND_BITS, KIND_MASK, Kind

_IS_TERM = np.isin(np.arange(KIND_MASK + 1), list(TERM_KINDS))
_UNSEEN = 0.5  # uses, added to every count
_COMMONEST = 0.5  # so that every word has some weight


class Bags:
    """The words and emoji of some messages, mentions aside. `rows`, and every result, has an entry for each message."""

    def __init__(self, packed: bytes) -> None:
        codes = np.frombuffer(packed, dtype="<u4")
        kinds = kinds_of(codes)
        is_header = kinds == int(Kind.HEADER)
        owners = is_header.cumsum() - 1
        kept = _IS_TERM[kinds]
        self.rows: NDArray[np.int64] = (codes[is_header] >> KIND_BITS).astype(np.int64)
        self.codes, self._owners = codes[kept], owners[kept]
        self.sizes = np.bincount(self._owners, minlength=len(self.rows))
        self.asks = np.bincount(owners[kinds == int(Kind.QUESTION)], minlength=len(self.rows)) > 0

    def add_up(self, values: NDArray[np.generic]) -> Scores:
        """Add up, for each message, the values of its `codes`."""
        return np.bincount(self._owners, values.astype(float), minlength=len(self.rows)).astype(float)

    def holds(self, *phrase: int) -> NDArray[np.bool_]:
        """Tell which messages have these words in a row."""
        return np.bincount(self._owners[self._find(phrase)], minlength=len(self.rows)) > 0

    def opens_with(self, phrases: Collection[tuple[int, ...]]) -> NDArray[np.bool_]:
        """Tell which messages have one of these phrases as their first words, or after one word, such as a name."""
        found = np.concatenate([np.arange(0), *map(self._find, phrases)])
        early = found[found - self._starts[self._owners[found]] <= 1]
        return np.bincount(self._owners[early], minlength=len(self.rows)) > 0

    def look_up(self, values: Mapping[int, float]) -> Scores:
        """Give each of the `codes` its value, or 0."""
        keys = np.array([0, *sorted(values)], dtype=np.uint32)
        places = keys.searchsorted(self.codes, "right") - 1
        found = np.array([0, *map(values.__getitem__, keys[1:].tolist())])[places]
        return np.where(keys[places] == self.codes, found, 0)

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def _find(self, phrase: tuple[int, ...]) -> NDArray[np.int64]:
        found = np.flatnonzero(self.codes[: max(len(self.codes) - len(phrase) + 1, 0)] == phrase[0])
        for offset, code in enumerate(phrase[1:], 1):
            found = found[(self.codes[found + offset] == code) & (self._owners[found + offset] == self._owners[found])]
        return found


class Frequencies:
    """How common each word is in a sample of the history."""

    def __init__(self, sample: Bags) -> None:
        self._codes, counts = np.unique(np.append(sample.codes, np.uint32(0)), return_counts=True)  # 0 is no word's
        self._shares = np.minimum((counts + _UNSEEN) / (len(sample.rows) + 1), _COMMONEST)
        self._least = min(_UNSEEN / (len(sample.rows) + 1), _COMMONEST)

    def estimate(self, codes: Collection[int] | NDArray[np.uint32]) -> Scores:
        """Estimate the share of messages that hold each word. One that the sample lacks is rare, and not impossible."""
        wanted = np.asarray(codes, dtype=np.uint32)
        places = self._codes.searchsorted(wanted, "right") - 1
        return np.where(self._codes[places] == wanted, self._shares[places], self._least)

    def weigh(self, codes: Collection[int] | NDArray[np.uint32]) -> Scores:
        """Weigh each word by the square of its inverse document frequency, as the cosine of TF-IDF does."""
        return np.asarray(np.log(self.estimate(codes)) ** 2)
