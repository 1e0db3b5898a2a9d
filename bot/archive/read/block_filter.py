"""Picks a selection's messages out of blocks, which SQL can only take or leave whole."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.archive.db.connection import Db, fetch_column
from bot.text.kinds import KIND_BITS, KIND_MASK, Kind


@dataclass(frozen=True)
class BlockFilter:
    """Keeps the messages that are long enough, hold all of some codes, and pass a test."""

    db: Db
    min_tokens: int
    codes: Sequence[int]
    test: str  # SQL on `m` that starts with AND, or nothing
    failing_rows: NDArray[np.uint32] | None  # all that fail the test, sorted; without them each row is looked up

    def apply(self, packed: bytes) -> bytes:
        if not (self.min_tokens or self.codes or self.test):
            return packed
        tokens = np.frombuffer(packed, dtype="<u4")
        starts = np.flatnonzero(tokens & KIND_MASK == int(Kind.HEADER))
        sizes = np.diff(starts, append=len(tokens))
        kept = sizes > self.min_tokens
        for code in self.codes:
            kept &= np.logical_or.reduceat(tokens == code, starts)
        if self.test:
            kept[kept] = self._test_rows(tokens[starts[kept]] >> KIND_BITS)
        return tokens[kept.repeat(sizes)].tobytes()

    def _test_rows(self, rows: NDArray[np.uint32]) -> NDArray[np.bool_]:
        if (failing := self.failing_rows) is not None:
            return np.asarray(failing.searchsorted(rows) == failing.searchsorted(rows, side="right"))
        query = f"SELECT m.id AS value FROM json_each(?) j CROSS JOIN messages m ON m.id = j.value {self.test}"
        return np.isin(rows, fetch_column(self.db, query, json.dumps(rows.tolist())))
