"""Pack texts into the graph's inputs, so that a beginning which they share is computed once.

The texts form a prefix tree, and the model computes one row for each node that has a successor. With ^ for the
start, "a b c" and "a b d e" need four rows and not seven:

    row        0  1  2  3        paths    0 1 2      predictions    row 0: a    row 2: c, d
    token      ^  a  b  d                 0 1 2 3                   row 1: b    row 3: e
    position   0  1  2  3

Only attention needs to see each text by itself, which `paths` is for.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.critic.tokenizer import END_OF_TEXT

# Sums over whole SIMD registers round alike however much padding follows, so other texts cannot change a score.
_WIDTH_STEP = 16


class Batch:
    """Texts that go through the model together."""

    def __init__(self) -> None:
        self._rows: dict[tuple[int, int], int] = {}  # By the row before and the token.
        self._first_seen: list[tuple[int, int]] = []  # For each row, a text and a position.
        self._paths: list[list[int]] = []
        self._targets: list[int] = []

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, ids: Sequence[int]) -> None:
        """Add a text, each token of which is to be predicted."""
        path: list[int] = []
        row = -1
        for position, token in enumerate([END_OF_TEXT, *ids[:-1]]):
            row = self._rows.setdefault((row, token), len(self._rows))
            if row == len(self._first_seen):
                self._first_seen.append((len(self._paths), position))
            path.append(row)
        self._paths.append(path)
        self._targets += ids

    def build_inputs(self) -> dict[str, NDArray[np.int64]]:
        """Return the graph's inputs, by name."""
        width = -(-max(map(len, self._paths)) // _WIDTH_STEP) * _WIDTH_STEP
        inputs = {
            "tokens": [token for _, token in self._rows],
            "positions": [position for _, position in self._first_seen],
            "paths": [path + [0] * (width - len(path)) for path in self._paths],
            "cells": [text * width + position for text, position in self._first_seen],
            "predictors": [row for path in self._paths for row in path],
            "targets": self._targets,
        }
        return {name: np.array(values, dtype=np.int64) for name, values in inputs.items()}

    def split(self, log_probs: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        """Split the graph's output by text, in the order in which they were added."""
        return np.split(log_probs, np.cumsum([len(path) for path in self._paths[:-1]], dtype=np.int64))
