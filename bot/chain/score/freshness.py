"""Measures how much of a walk the latest replies have used already."""

from collections.abc import Sequence

import numpy as np

from bot.chain.index import Positions
from bot.chain.score.splices import Flags, Scores

_SHIFT = 32  # packs a row and another number into one key
_HALF_LIFE = 150  # stretches; once a small history has all been used, the oldest use is the first to come again


class RecentUse:
    """The tokens that were used lately, given as (row, start, stop) with the oldest first."""

    def __init__(self, spans: Sequence[tuple[int, int, int]]) -> None:
        rows, starts, stops = np.array(spans, dtype=np.int64).reshape(-1, 3).T
        sizes = stops - starts
        firsts = (rows << _SHIFT) + starts
        keys = np.arange(sizes.sum()) + (firsts - sizes.cumsum() + sizes).repeat(sizes)
        weights = (0.5 ** (np.arange(len(rows))[::-1] / _HALF_LIFE)).repeat(sizes)
        order = keys.argsort()
        self._keys, self._totals = keys[order], np.append(0, weights[order].cumsum())
        self._joins = np.sort(_pair_up(rows))

    def count_uses(self, rows: Positions, starts: Positions, stops: Positions) -> Scores:
        """Count the recent uses of the tokens in each of these stretches. An older use counts for less."""
        first, last = (self._keys.searchsorted((rows << _SHIFT) + ends) for ends in (starts, stops))
        return np.asarray(self._totals[last] - self._totals[first])

    def repeats_join(self, rows: Positions) -> Flags:
        """Tell for each walk whether it joins two messages that were joined lately."""
        joins = _pair_up(rows)
        return np.asarray((self._joins.searchsorted(joins, "right") > self._joins.searchsorted(joins)).any(axis=1))


def _pair_up(rows: Positions) -> Positions:
    return (rows[..., :-1] << _SHIFT) + rows[..., 1:]
