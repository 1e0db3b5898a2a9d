"""Lays walks out as arrays, a row for each, from which they are checked and scored without their text."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import Chain, Positions, kinds_of
from bot.chain.limits import WORDS_PER_TOKEN, Limits, tabulate
from bot.chain.score.clauses import Steps, follow_clauses
from bot.chain.score.lexicon import Role, Roles, find_roles
from bot.chain.walk import Walks
from bot.text.kinds import MARGIN, VISIBLE, Kind

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]

MOST_SHARED = 8  # tokens before a join that are compared
_LOOK = np.arange(MARGIN)  # tokens examined on each side of a join
_DEPTH = tabulate({Kind.OPEN: 1, Kind.CLOSE: -1})


class Splices:
    """The tokens of some walks, and what surrounds their joins.

    A join has two sides: where the walk leaves one source, and where it lands in the next.
    """

    def __init__(self, chain: Chain, walks: Walks, limits: Limits) -> None:
        self.chain, self.walks, self.limits = chain, walks, limits
        self.rows = np.arange(len(walks.starts))
        sizes = walks.stops - walks.starts
        self.ends = sizes.cumsum(axis=1)  # [walk, stretch]: the column after it

        # [walk, column], padded with boundaries
        self.positions = _list_positions(walks, self.ends)
        self.codes = chain.codes.take(self.positions)
        self.kinds = kinds_of(self.codes)
        self._firsts = (self.ends - sizes + self.rows[:, None] * self.codes.shape[1]).ravel()  # of all stretches

        # [side, walk, join]
        self.sides = np.stack([walks.stops[:, :-1], walks.starts[:, 1:]])
        behind = chain.codes.take(self.sides[..., None] - 1 - _LOOK[:MOST_SHARED])
        kinds = kinds_of(behind[0])
        shared = np.logical_and.accumulate((behind[0] == behind[1]) & VISIBLE.mask(kinds), axis=-1)
        self.shared_tokens = shared.sum(axis=-1)  # [walk, join]: on which both sources agree
        self.shared_words = (WORDS_PER_TOKEN.take(kinds) * shared).sum(axis=-1)

        runs = self.sum_by_stretch(WORDS_PER_TOKEN.take(self.kinds))
        self.words = runs.sum(axis=1)
        runs[:, 1:] += self.shared_words
        self.longest_run = runs.max(axis=1)

    @cached_property
    def rarity(self) -> Scores:
        """[walk, column]: by how many nats each token is rarer than is usual in the chain."""
        return np.asarray((self.chain.rarity(self.codes) - self.chain.usual_rarity) * (self.positions > 0))

    @cached_property
    def roles(self) -> Roles:
        """[walk, column]"""
        return find_roles(self.codes)

    @cached_property
    def steps(self) -> Steps:
        """[walk, column]: how far the clause has got."""
        return follow_clauses(self.roles)

    @cached_property
    def behind(self) -> Roles:
        """[side, walk, join, token]: what comes before the join in each source's sentence, the nearest first."""
        return self._look(self.sides[..., None] - 1 - _LOOK)

    @cached_property
    def ahead(self) -> Roles:
        """[side, walk, join, token]: what comes after it."""
        return self._look(self.sides[..., None] + _LOOK)

    @cached_property
    def joins_in_words(self) -> Flags:
        """[walk, join]"""
        return np.asarray((self.chain.kinds[self.sides] == int(Kind.PIECE)).any(axis=0))

    @cached_property
    def steps_at_joins(self) -> Steps:
        """[side, walk, join]: how far the clause has got in each source."""
        return follow_clauses(self.behind[..., ::-1])[..., -1]

    def sum_by_stretch(self, values: Scores | Flags) -> Scores:
        """Add up a value for each token into one for each stretch. The padding's must be zero."""
        totals: Scores = np.add.reduceat(values.ravel(), self._firsts, dtype=np.float64)
        return totals.reshape(self.ends.shape)

    def keep_limits(self) -> Flags:
        """Whether each walk has the right length, is no copy, closes its brackets and has no banned word."""
        limits = self.limits
        allowed: Flags = (self.words >= limits.min_words) & (self.words <= limits.max_words)
        allowed &= (self.longest_run <= limits.run_words) & (self.longest_run <= limits.run_share * self.words)
        allowed &= _DEPTH.take(self.kinds).sum(axis=1) == 0  # only their spelling tells the order, as in `» so «`
        allowed &= (self.shared_words > 0).all(axis=1) | limits.coin_words  # a shared comma is no reason to join
        if limits.banned:
            allowed &= ~np.isin(self.codes, limits.banned).any(axis=1)
        return allowed

    def _look(self, positions: Positions) -> Roles:
        roles = find_roles(self.chain.codes.take(positions))
        roles[np.logical_or.accumulate(roles == int(Role.EDGE), axis=-1)] = Role.EDGE
        return roles


def _list_positions(walks: Walks, ends: Positions) -> Positions:
    columns = np.arange(ends[:, -1].max() + 1)
    positions = walks.starts[:, :1] + columns
    for join in range(ends.shape[1] - 1):
        positions += (columns >= ends[:, join, None]) * (walks.starts[:, join + 1] - walks.stops[:, join])[:, None]
    return positions * (columns < ends[:, -1:])
