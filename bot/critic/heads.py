"""Turn the model's token states into verdicts, by linear heads.

The model itself is as its publisher made it. Its states already show where a sentence derails, so a weighted sum of
their means is enough. `python -m benchmarks.quality.fit_critic` writes the weights.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.critic.verdict import Verdict

# A row for each feature and then the bias, and a column for each head.
WEIGHTS_FILE = Path(__file__).with_name("heads.csv")
_REACH = 2  # tokens to either side of a join

Features = NDArray[np.float32]


def pool_states(states: NDArray[np.float32], joins: Sequence[int]) -> Features:
    """Average a text's states three times: over all of it, around its joins, and after the first of them."""
    joins = joins or [1]
    around = [states[max(join - _REACH, 1) : join + _REACH].mean(axis=0) for join in joins]
    return np.concatenate([states[1:].mean(axis=0), np.mean(around, axis=0), states[joins[0] :].mean(axis=0)])


class Heads:
    """The fitted weights."""

    def __init__(self) -> None:
        table = np.loadtxt(WEIGHTS_FILE, delimiter=",", dtype=np.float32)
        self._weights, self._bias = table[:-1], table[-1]

    def give_verdict(self, features: Features) -> Verdict:
        return Verdict(*(features @ self._weights + self._bias).tolist())
