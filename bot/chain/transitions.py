"""Chains small enough to be a matrix, in which row i holds the chances of each state after state i."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

_SQUARINGS = 60


def transition_matrix(sequence: Sequence[int], states: int) -> Matrix:
    """A state that nothing has followed yet is followed by each state as often as that occurs at all."""
    counts = np.zeros((states, states))
    np.add.at(counts, (list(sequence[:-1]), list(sequence[1:])), 1)
    counts[counts.sum(axis=1) == 0] = np.bincount(sequence, minlength=states)
    return _normalised(counts)


def after_steps(matrix: Matrix, start: Matrix, steps: int) -> Matrix:
    return np.asarray(start @ np.linalg.matrix_power(matrix, steps))


def long_run(matrix: Matrix, start: Matrix) -> Matrix:
    """The share of time spent in each state, from this start.

    A chain that stays put half of the time has the same shares and no period, so its powers converge,
    also where there are several closed classes.
    """
    power = (matrix + np.eye(len(matrix))) / 2
    for _ in range(_SQUARINGS):
        previous, power = power, _normalised(power @ power)  # or rounding errors would grow with each squaring
        if np.abs(power - previous).max() < 1e-14:
            break
    return np.asarray(start @ power)


def _normalised(rows: Matrix) -> Matrix:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
