"""Measures how far the way in which a text is typed sets one person apart from their server.

Codes record neither letter case nor spacing. Runs of up to four characters do: "i" for "I", a space before "?", "..".
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.chain.score.likeness import compare_counts
from bot.chain.score.splices import Scores

_LONGEST_RUN = 4
_EDGE = "\n" * (_LONGEST_RUN - 1)  # between texts, so that no run reaches from one into the next
_SLOT_BITS = 18
_MIXER = np.uint32(0x9E3779B1)
_LEAST_SPREAD = 0.1  # nats


class Habits:
    """The log-odds of each run of characters in some of a person's messages, against some of everyone's."""

    def __init__(self, own: Sequence[str], everyones: Sequence[str]) -> None:
        counts = (np.bincount(_hash_runs(texts).ravel(), minlength=1 << _SLOT_BITS) for texts in (own, everyones))
        self._odds = compare_counts(*counts)

    def rank(self, texts: Sequence[str]) -> Scores:
        """Rate each text against the others, in standard deviations: above 0 if it is typed more their way."""
        sizes = np.array([len(_EDGE) + len(text) for text in texts])
        totals = np.add.reduceat(self._odds[_hash_runs(texts)].sum(axis=0), sizes.cumsum() - sizes)
        ratings = totals / np.sqrt(_LONGEST_RUN * sizes)
        return np.asarray((ratings - ratings.mean()) / max(ratings.std(), _LEAST_SPREAD))


def _hash_runs(texts: Sequence[str]) -> NDArray[np.uint32]:
    """[length, character]: give a slot to each run that starts at each character."""
    characters = np.frombuffer(_EDGE.join(["", *texts, ""]).encode("utf-32-le", "replace"), dtype="<u4")
    count = len(characters) - len(_EDGE)
    hashes = [np.zeros(count, dtype=np.uint32)]
    for offset in range(_LONGEST_RUN):
        hashes.append((hashes[-1] + characters[offset : offset + count]) * _MIXER)
    return np.asarray(np.stack(hashes[1:]) >> (32 - _SLOT_BITS))
