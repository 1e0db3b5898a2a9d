"""Builds a segment's search index again from its own entries, which is several times quicker than from the text.

The index gives its entries term by term, and takes them row by row. NumPy sorts them far faster than SQLite does.
"""

from collections.abc import Iterator

import msgspec
import numpy as np
from numpy.typing import NDArray

from bot.archive.db.connection import Db, fetch_value
from bot.archive.tables import search

_TERM_BITS = 32  # an entry is a row, above this many bits for the number of a term
_END_OF_ROW = "\n"  # no term holds it
# Small steps take little memory, and never keep the interpreter's lock from the event loop for long.
_TERMS_AT_ONCE = 4000
_ROWS_AT_ONCE = 4000


def rebuild(db: Db, segment: int) -> None:
    """Rebuild a segment's index without the messages that have gone."""
    db.execute("CREATE TEMP TABLE kept (id, terms)")
    keep = "INSERT INTO kept SELECT o.id, value FROM json_each(?2) CROSS JOIN originals o ON o.id = ?1 + key"
    for first_row, terms in _list_terms_by_row(db, segment):
        db.execute(keep, (first_row, msgspec.json.encode(terms).decode()))
    search.fill_anew(db, segment, "SELECT * FROM kept")
    db.execute("DROP TABLE temp.kept")


def _list_terms_by_row(db: Db, segment: int) -> Iterator[tuple[int, list[str]]]:
    """Yield runs of a segment's rows, each as its first row and the terms of every row in it."""
    rows = np.arange(search.SEGMENT_ROWS, dtype=np.int64) + segment * search.SEGMENT_ROWS
    terms, entries = _read_entries(db, segment, rows)
    entries.sort()
    first_rows = rows[::_ROWS_AT_ONCE]
    runs = np.split(entries, entries.searchsorted(first_rows[1:] << _TERM_BITS))
    for first_row, run in zip(first_rows.tolist(), runs, strict=True):
        text = " ".join(terms[run & (1 << _TERM_BITS) - 1].tolist())
        yield first_row, text.split(_END_OF_ROW)[:-1]


def _read_entries(db: Db, segment: int, rows: NDArray[np.int64]) -> tuple[NDArray[np.object_], NDArray[np.int64]]:
    """Read a segment's terms and entries, and list all of its rows under one last term, which ends each."""
    query = f"SELECT CAST(json_group_array(term) AS BLOB), json_group_array(doc) FROM terms_{segment}"
    listed, counted = db.execute(query).fetchone()
    # FTS5 cuts a very long term short, even in the middle of a character.
    terms, counts = msgspec.json.decode(listed.decode(errors="ignore")), msgspec.json.decode(counted)
    entries = np.repeat(np.arange(len(terms) + 1, dtype=np.int64), [*counts, len(rows)])
    db.execute(f"CREATE VIRTUAL TABLE temp.entries USING fts5vocab(main, search_{segment}, instance)")
    query, done = "SELECT json_group_array(doc) FROM (SELECT doc FROM entries WHERE term >= ? LIMIT ?)", 0
    for first in range(0, len(terms), _TERMS_AT_ONCE):
        count = sum(counts[first : first + _TERMS_AT_ONCE])
        found = np.fromstring(fetch_value(db, query, terms[first], count).strip("[]"), np.int64, sep=",")
        entries[done : done + count] |= found << _TERM_BITS
        done += count
    db.execute("DROP TABLE temp.entries")
    entries[done:] |= rows << _TERM_BITS
    return np.array([*terms, _END_OF_ROW], dtype=object), entries
