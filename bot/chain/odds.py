"""The exact distribution of what comes after some tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.chain.index import Chain, Codes
from bot.text.kinds import VISIBLE


class Chance(NamedTuple):
    position: int  # of one example of the token; a boundary stands for the end of the sentence
    probability: float


def compute_odds(chain: Chain, context: Sequence[int], steps: int) -> list[Chance]:
    """List each token's chance of standing `steps` on, likeliest first. The order is the context's length."""
    positions = chain.after(context)
    weights = np.full(len(positions), 1 / max(len(positions), 1))
    ended = 0.0
    for _ in range(steps - 1):
        going = VISIBLE.mask(chain.kinds[positions])
        ended += weights[~going].sum()
        positions, weights = chain.spread(positions[going] + 1, weights[going], len(context))
    going = VISIBLE.mask(chain.kinds[positions])
    ended += weights[~going].sum()
    codes: Codes = chain.codes[positions[going]]
    _, examples, tokens = np.unique(codes, return_index=True, return_inverse=True)
    totals = np.bincount(tokens, weights[going])
    chances = [
        *map(Chance, positions[going][examples].tolist(), totals.tolist()),
        *([Chance(0, ended)] if ended else []),
    ]
    return sorted(chances, key=lambda chance: (-round(chance.probability, 12), chance.position))
