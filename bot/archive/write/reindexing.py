"""Builds a segment's search index again from its own entries, which is several times quicker than from the text.

The index gives its entries term by term, and takes them row by row. NumPy regroups them far faster than SQLite or
Python does, and leaves the interpreter's lock to others. Terms stay bytes, as FTS5 cuts a very long one short even in
the middle of a character.
"""

import json

import numpy as np
from numpy.typing import NDArray

from bot.archive.db.connection import Db, fetch_value
from bot.archive.tables import search

_END_OF_ROW = b'","'  # between two strings of a JSON array; no term holds punctuation
_CELL_BYTES = 8  # terms are padded with spaces to whole cells, and most fit in one
_TERMS_AT_ONCE = 2000
_ROWS_AT_ONCE = 18_000  # numbered in 16 bits, which NumPy sorts in linear time


class _Entries:
    """A segment's entries. Each of its rows is also listed under one last term, `_END_OF_ROW`."""

    def __init__(self, db: Db, segment: int, all_rows: range) -> None:
        query = f"SELECT CAST(group_concat(term, ' ') AS BLOB), json_group_array(doc) FROM terms_{segment}"
        listed, counted = db.execute(query).fetchone()
        terms, counts = (listed or b"").split(), json.loads(counted)
        # The rows of the first term, then those of the second, and so on.
        self._rows = _read_rows(db, segment, terms, counts, all_rows)
        self._row_stops = np.cumsum([*counts, len(all_rows)])
        terms.append(_END_OF_ROW)
        sizes = [len(term) // _CELL_BYTES + 1 for term in terms]
        padded = b"".join(term.ljust(size * _CELL_BYTES) for term, size in zip(terms, sizes, strict=True))
        self._cells = np.frombuffer(padded, f"u{_CELL_BYTES}")
        self._sizes, self._cell_stops = np.array(sizes), np.cumsum(sizes)

    def write_terms(self, first_row: int) -> bytes:
        """Write a JSON array with the terms of each of the next `_ROWS_AT_ONCE` rows, and an empty string."""
        places = np.flatnonzero((self._rows >= first_row) & (self._rows < first_row + _ROWS_AT_ONCE))
        by_row = (self._rows[places] - first_row).astype(np.uint16).argsort(kind="stable")
        terms = self._row_stops.searchsorted(places, side="right")[by_row]
        sizes = self._sizes[terms]
        cells = np.repeat(self._cell_stops[terms] - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        return b'["%b"]' % self._cells[cells].tobytes()


def rebuild(db: Db, segment: int) -> None:
    """Rebuild a segment's index without the messages that have gone."""
    rows = range(segment * search.SEGMENT_ROWS, (segment + 1) * search.SEGMENT_ROWS)
    entries = _Entries(db, segment, rows)
    insert = f"""INSERT INTO search_{segment} (rowid, terms) SELECT o.id, value FROM json_each(CAST(? AS TEXT))
        CROSS JOIN originals o ON o.id = ? + key WHERE value != ''"""
    with search.fill_anew(db, segment):
        for first_row in rows[::_ROWS_AT_ONCE]:
            db.execute(insert, (entries.write_terms(first_row), first_row))


def _read_rows(db: Db, segment: int, terms: list[bytes], counts: list[int], last: range) -> NDArray[np.int32]:
    """Read the rows under the terms, a part at a time to spare memory, and put those of `last` after them."""
    db.execute(f"CREATE VIRTUAL TABLE temp.entries USING fts5vocab(main, search_{segment}, instance)")
    query = "SELECT json_group_array(doc) FROM (SELECT doc FROM entries WHERE term >= CAST(? AS TEXT) LIMIT ?)"
    rows, done = np.empty(sum(counts) + len(last), np.int32), 0
    for first in range(0, len(terms), _TERMS_AT_ONCE):
        count = sum(counts[first : first + _TERMS_AT_ONCE])
        found = fetch_value(db, query, terms[first], count)
        rows[done : done + count] = np.fromstring(found.strip("[]"), np.int32, sep=",")
        done += count
    db.execute("DROP TABLE temp.entries")
    rows[done:] = np.arange(last.start, last.stop)
    return rows
