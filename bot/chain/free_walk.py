"""Walks a chain in the textbook way, with a draw at every token.

It grows both ways from an anchor: forwards by what has followed the last few tokens, and backwards by what has come
before the first few. Most draws have one choice only, so a walk still comes out as stretches of the history.
"""

import numpy as np

from bot.chain.index import Chain, Positions
from bot.chain.walk import Anchors
from bot.text.kinds import VISIBLE


def walk_freely(
    chain: Chain, anchors: Anchors, order: int, most_tokens: int, count: int, rng: np.random.Generator
) -> list[tuple[Positions, Positions]]:
    """Try `count` walks. For each that ends in time and has a join, return its stretches' starts and stops."""
    chain.expect_many_draws()
    picks = rng.integers(len(anchors.starts), size=count)
    starts, stops = anchors.starts[picks], anchors.stops[picks]
    stops = np.minimum(np.maximum(stops, starts + order), chain.sentence_of(starts)[1])  # a state is `order` tokens
    after, ended = _grow(chain, stops - 1, 1, order, most_tokens, rng)
    before, began = _grow(chain, starts, -1, order, 0 if anchors.opening else most_tokens, rng)
    walks = []
    for row in np.flatnonzero(ended & (began | anchors.opening) & (stops - starts >= order)).tolist():
        path = np.concatenate([before[row, ::-1], np.arange(starts[row], stops[row]), after[row]])
        path = path[path > 0]
        joins = np.flatnonzero(np.diff(path) != 1)
        if len(joins) and len(path) <= most_tokens:
            walks.append((path[np.append(0, joins + 1)], path[np.append(joins, -1)] + 1))
    return walks


def _grow(
    chain: Chain, ends: Positions, direction: int, order: int, most: int, rng: np.random.Generator
) -> tuple[Positions, np.ndarray]:
    """Draw tokens beyond each end: their positions, padded with 0, and whether each walk met a boundary."""
    path = np.zeros((len(ends), most), dtype=np.int64)
    rows = np.arange(len(ends))
    past_state = 1 if direction > 0 else order  # from a walk's end to the position that follows its state
    for step in range(most):
        drawn = chain.draw(ends + past_state, order, rng) - past_state + direction
        # A draw that agrees with the source stays in it, so that a stretch is as long as it can be.
        stays = (drawn < past_state) | (chain.codes[drawn] == chain.codes[ends + direction])
        beyond = np.where(stays, ends + direction, drawn)
        goes_on = VISIBLE.mask(chain.kinds[beyond])
        rows, ends = rows[goes_on], beyond[goes_on]
        if not len(rows):
            break
        path[rows, step] = ends
    return path, ~np.isin(np.arange(len(path)), rows)
