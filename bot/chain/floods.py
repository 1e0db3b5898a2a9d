"""Keeps a line that was posted again and again from taking over a chain."""

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import Codes, Positions, kinds_of
from bot.text.kinds import PLAIN, VISIBLE, WHOLE_WORDS

_COPIES_KEPT, _LOOKALIKES_KEPT = 3, 5
_EDGE = 7  # tokens at the start or the end of a sentence
_TOLERATED_SHARE = 0.05
_SAMPLE_BLOCKS = 32
_SAMPLE_BLOCK = 250


def thin_floods(codes: Codes) -> Positions | None:
    """Return the positions to keep, or None if there is no flood. Boundaries are always kept."""
    block = len(codes) // _SAMPLE_BLOCKS
    if block > _SAMPLE_BLOCK:
        sample = codes[: block * _SAMPLE_BLOCKS].reshape(_SAMPLE_BLOCKS, block)[:, :_SAMPLE_BLOCK].ravel()
        if _mark_surplus(sample).mean() < _TOLERATED_SHARE:
            return None
    surplus = _mark_surplus(codes)
    return np.flatnonzero(~surplus) if surplus.mean() >= _TOLERATED_SHARE else None


def _mark_surplus(codes: Codes) -> NDArray[np.bool_]:
    """Mark each sentence that has the same plain words as several before it, or starts or ends as many do."""
    kinds = kinds_of(codes)
    inside = VISIBLE.mask(kinds)
    starts = np.flatnonzero(~inside)
    stops = np.append(starts[1:], len(codes))
    sums = np.append(np.uint32(0), (codes * PLAIN.mask(kinds)).cumsum(dtype=np.uint32))
    words = np.append(0, WHOLE_WORDS.mask(kinds).cumsum())
    repeated = _mark_repeats(sums[stops] - sums[starts], _COPIES_KEPT)
    for first, last in ((starts, np.minimum(starts + 1 + _EDGE, stops)), (np.maximum(stops - _EDGE, starts), stops)):
        repeated |= _mark_repeats(
            (sums[last] - sums[first]) * (words[last] - words[first] >= _EDGE - 1), _LOOKALIKES_KEPT
        )
    return repeated.repeat(stops - starts) & inside


def _mark_repeats(digests: Codes, kept: int) -> NDArray[np.bool_]:
    """Mark each digest after its first few occurrences. Zero is never marked."""
    order = digests.argsort(kind="stable")
    ranked = digests[order]
    marked = np.zeros(len(digests), dtype=bool)
    marked[order[kept:]] = (ranked[kept:] == ranked[:-kept]) & (ranked[kept:] != 0)
    return marked
