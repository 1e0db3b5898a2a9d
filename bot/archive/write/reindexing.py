"""Builds a segment's search index again from its own entries, which is several times quicker than from the text.

The index gives its entries term by term, and takes them row by row. NumPy sorts them far faster than SQLite does.
"""

from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from bot.archive.db.connection import Db, fetch_value
from bot.archive.tables import search

_END_OF_ROW = "\n"  # no term holds it
# Small steps take little memory, and never keep the interpreter's lock from the event loop for long.
_TERMS_AT_ONCE = 2000
_ROWS_AT_ONCE = 18_000  # numbered in 16 bits, which NumPy sorts in linear time


class _Entries(NamedTuple):
    """An index's entries. Every row is also listed under a last term, `_END_OF_ROW`."""

    terms: NDArray[np.object_]
    rows: NDArray[np.int32]  # those of the first term, then those of the second, and so on
    ends: NDArray[np.int64]  # where each term's rows end

    def list_terms(self, first_row: int) -> list[str]:
        """List the terms of each of the next `_ROWS_AT_ONCE` rows, separated by spaces."""
        places = np.flatnonzero((self.rows >= first_row) & (self.rows < first_row + _ROWS_AT_ONCE))
        by_row = (self.rows[places] - first_row).astype(np.uint16).argsort(kind="stable")
        terms = self.terms[self.ends.searchsorted(places, side="right")[by_row]]
        return " ".join(terms.tolist()).split(_END_OF_ROW)[:-1]


def rebuild(db: Db, segment: int) -> None:
    """Rebuild a segment's index without the messages that have gone."""
    rows = range(segment * search.SEGMENT_ROWS, (segment + 1) * search.SEGMENT_ROWS)
    entries = _read_entries(db, segment, rows)
    insert = f"""INSERT INTO search_{segment} (rowid, terms)
        SELECT o.id, value FROM json_each(?) CROSS JOIN originals o ON o.id = ? + key"""
    with search.fill_anew(db, segment):
        for first_row in rows[::_ROWS_AT_ONCE]:
            db.execute(insert, (msgspec.json.encode(entries.list_terms(first_row)).decode(), first_row))


def _read_entries(db: Db, segment: int, all_rows: range) -> _Entries:
    query = f"SELECT CAST(json_group_array(term) AS BLOB), json_group_array(doc) FROM terms_{segment}"
    listed, counted = db.execute(query).fetchone()
    # FTS5 cuts a very long term short, even in the middle of a character.
    terms, counts = msgspec.json.decode(listed.decode(errors="ignore")), msgspec.json.decode(counted)
    rows, done = np.empty(sum(counts) + len(all_rows), np.int32), 0
    db.execute(f"CREATE VIRTUAL TABLE temp.entries USING fts5vocab(main, search_{segment}, instance)")
    query = "SELECT json_group_array(doc) FROM (SELECT doc FROM entries WHERE term >= ? LIMIT ?)"
    for first in range(0, len(terms), _TERMS_AT_ONCE):
        count = sum(counts[first : first + _TERMS_AT_ONCE])
        found = fetch_value(db, query, terms[first], count)
        rows[done : done + count] = np.fromstring(found.strip("[]"), np.int32, sep=",")
        done += count
    db.execute("DROP TABLE temp.entries")
    rows[done:] = np.arange(all_rows.start, all_rows.stop)
    return _Entries(np.array([*terms, _END_OF_ROW], dtype=object), rows, np.cumsum([*counts, len(all_rows)]))
