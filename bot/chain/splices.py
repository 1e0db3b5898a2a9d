"""Lays walks out as arrays, a row for each, from which they are checked and scored without their text."""

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import Chain, Positions
from bot.chain.limits import WORDS_PER_TOKEN, Limits, tabulate
from bot.chain.walk import Walks
from bot.text.kinds import VISIBLE, Kind

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]

_LOOK = np.arange(8)  # tokens examined on each side of a join
_DEPTH = tabulate({Kind.OPEN: 1, Kind.CLOSE: -1})


class Splices:
    """The tokens of some walks, and what surrounds their joins.

    A join has two sides: where the walk leaves one source, and where it lands in the next.
    """

    def __init__(self, chain: Chain, walks: Walks, limits: Limits) -> None:
        self.chain, self.walks, self.limits = chain, walks, limits
        self.rows = np.arange(len(walks.starts))
        self.ends = (walks.stops - walks.starts).cumsum(axis=1)  # [walk, stretch]: the column after it

        # [walk, column], padded with boundaries
        self.positions = _list_positions(walks, self.ends)
        self.codes, self.kinds = chain.codes[self.positions], chain.kinds[self.positions]
        self.rarity = (chain.rarity(self.codes) - chain.usual_rarity) * (self.positions > 0)

        # [side, walk, join], and then the nearest tokens in that side's source
        self.sides = np.stack([walks.stops[:, :-1], walks.starts[:, 1:]])
        behind = self.sides[..., None] - 1 - _LOOK
        self.behind, self.ahead = chain.kinds[behind], chain.kinds[self.sides[..., None] + _LOOK]
        codes = chain.codes[behind]
        shared = np.logical_and.accumulate((codes[0] == codes[1]) & VISIBLE.mask(self.behind[0]), axis=-1)
        self.shared_tokens = shared.sum(axis=-1)  # [walk, join]: on which both sources agree
        self.shared_words = (WORDS_PER_TOKEN[self.behind[0]] * shared).sum(axis=-1)

        runs = self.sum_by_stretch(WORDS_PER_TOKEN[self.kinds])
        self.words = runs.sum(axis=1)
        runs[:, 1:] += self.shared_words
        self.longest_run = runs.max(axis=1)

    def sum_by_stretch(self, values: Scores | Flags) -> Scores:
        """Add up a value for each token into one for each stretch."""
        totals: Scores = values.cumsum(axis=1, dtype=np.float64)[self.rows[:, None], self.ends - 1]
        return np.diff(totals, axis=1, prepend=0)

    def keep_limits(self) -> Flags:
        """Whether each walk has the right length, is no copy, closes its brackets and has no banned word."""
        limits = self.limits
        depth = _DEPTH[self.kinds].cumsum(axis=1)
        allowed: Flags = (self.words >= limits.min_words) & (self.words <= limits.max_words)
        allowed &= (self.longest_run <= limits.run_words) & (self.longest_run <= limits.run_share * self.words)
        allowed &= (depth[:, -1] == 0) & (depth.min(axis=1) >= 0)
        allowed &= (self.shared_words > 0).all(axis=1) | limits.coin_words  # a shared comma is no reason to join
        if limits.banned:
            allowed &= ~np.isin(self.codes, limits.banned).any(axis=1)
        return allowed


def _list_positions(walks: Walks, ends: Positions) -> Positions:
    columns = np.arange(ends[:, -1].max())
    positions = walks.starts[:, :1] + columns
    for join in range(ends.shape[1] - 1):
        positions += (columns >= ends[:, join, None]) * (walks.starts[:, join + 1] - walks.stops[:, join])[:, None]
    return positions * (columns < ends[:, -1:])
