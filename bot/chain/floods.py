"""Keeps a line that was posted again and again from taking over a chain."""

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import Codes, Positions, kinds_of
from bot.text.kinds import Kind

_COPIES_KEPT = 3
_TOLERATED_SHARE = 0.05
_SAMPLE_BLOCKS = 32
_SAMPLE_BLOCK = 400


def without_floods(codes: Codes) -> Positions | None:
    """The positions to keep, or None if there is no flood. Boundaries are always kept."""
    block = len(codes) // _SAMPLE_BLOCKS
    if block > _SAMPLE_BLOCK:
        sample = codes[: block * _SAMPLE_BLOCKS].reshape(_SAMPLE_BLOCKS, block)[:, :_SAMPLE_BLOCK].ravel()
        if _surplus(sample).mean() < _TOLERATED_SHARE:
            return None
    surplus = _surplus(codes)
    return np.flatnonzero(~surplus) if surplus.mean() >= _TOLERATED_SHARE else None


def _surplus(codes: Codes) -> NDArray[np.bool_]:
    """Marks the tokens of each sentence that has the same plain words as several before it."""
    kinds = kinds_of(codes)
    inside = kinds > int(Kind.GAP)
    starts = np.flatnonzero(~inside)
    digests = np.add.reduceat(codes * (kinds >= int(Kind.PIECE)), starts, dtype=np.uint32)
    order = digests.argsort(kind="stable")
    ranked = digests[order]
    repeated = np.zeros(len(starts), dtype=bool)
    repeated[order[_COPIES_KEPT:]] = (ranked[_COPIES_KEPT:] == ranked[:-_COPIES_KEPT]) & (ranked[_COPIES_KEPT:] != 0)
    return repeated.repeat(np.diff(starts, append=len(codes))) & inside
