"""Chains small enough to be a matrix, in which row i holds the chances of each state after state i."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

_SQUARINGS = 60


def count_transitions(sequence: Sequence[int], states: int) -> Matrix:
    """Build the matrix of a sequence of states. One that nothing has followed yet leads to all, by frequency."""
    counts = np.zeros((states, states))
    np.add.at(counts, (list(sequence[:-1]), list(sequence[1:])), 1)
    counts[counts.sum(axis=1) == 0] = np.bincount(sequence, minlength=states)
    return _normalise(counts)


def advance(matrix: Matrix, start: Matrix, steps: int) -> Matrix:
    """Return the chance of each state so many steps after this start."""
    return np.asarray(start @ np.linalg.matrix_power(matrix, steps))


def find_long_run(matrix: Matrix, start: Matrix) -> Matrix:
    """Find the share of time spent in each state, from this start.

    A chain that stays put half of the time has the same shares and no period, so its powers converge,
    also where there are several closed classes.
    """
    power = (matrix + np.eye(len(matrix))) / 2
    for _ in range(_SQUARINGS):
        previous, power = power, _normalise(power @ power)  # or rounding errors would grow with each squaring
        if np.abs(power - previous).max() < 1e-14:
            break
    return np.asarray(start @ power)


def _normalise(rows: Matrix) -> Matrix:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
