"""The search index, which lists each message under its terms.

FTS5 cannot be made to forget a word, short of building its table again. So each segment of rows has a table of its
own, and a wipe rebuilds only those that have lost a message. Until then a search may find a row that is blank.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from bot.archive.db.connection import Db, fetch_column, fetch_value, insert_many

SEGMENT_ROWS = 270_000  # a full archive then has 498 segments, and SQLite can join 500 queries by UNION
_LAST_CHARACTER = "\U0010ffff"
_USUAL_AUTOMERGE = 4  # FTS5's own
_BUFFER_BYTES = 32 << 20  # holds the entries of any one statement, which are then written once


def list_segments(db: Db) -> range:
    return range((fetch_value(db, "SELECT max(id) FROM messages") or 0) // SEGMENT_ROWS + 1)


def select_range(segment: int, row_column: str = "id") -> str:
    """Write the SQL that tests whether a row is in a segment."""
    return f"{row_column} BETWEEN {segment * SEGMENT_ROWS} AND {(segment + 1) * SEGMENT_ROWS - 1}"


def select_hits(segments: range, window: tuple[str, str] | None = None) -> str:
    """Write a query for the rows that match the parameter `:match`, from a window's start to before its stop."""

    def select(segment: int) -> str:
        query = f"SELECT rowid AS id FROM search_{segment}(:match)"
        if not window:
            return query
        start, stop = window
        overlaps = f"{start} < {(segment + 1) * SEGMENT_ROWS} AND {stop} > {segment * SEGMENT_ROWS}"
        return f"{query} WHERE {overlaps} AND rowid >= {start} AND rowid < {stop}"

    return " UNION ALL ".join(map(select, segments))


def list_terms(db: Db, prefix: str, limit: int) -> list[str]:
    """List the terms that begin with a prefix."""
    in_each = (f"SELECT term AS value FROM terms_{one} WHERE term >= ?1 AND term < ?2" for one in list_segments(db))
    query = " UNION ".join(f"SELECT * FROM ({terms} LIMIT ?3)" for terms in in_each)
    return fetch_column(db, f"{query} ORDER BY 1 LIMIT ?3", prefix, prefix + _LAST_CHARACTER, limit)


def add(db: Db, terms: Sequence[tuple[int, str]]) -> None:
    """List new rows, in ascending order, under their terms, which are folded and separated by spaces."""
    for segment, of_segment in groupby(terms, lambda entry: entry[0] // SEGMENT_ROWS):
        if _create(db, segment) and segment:
            _run_command(db, segment - 1, "optimize")  # it is complete, and one b-tree is quicker to search than many
        insert_many(db, f"INSERT INTO search_{segment} (rowid, terms)", list(of_segment))


def clear(db: Db) -> None:
    """Empty the index, and make any table of it that is missing."""
    for segment in list_segments(db):
        _create(db, segment)
        _run_command(db, segment, "delete-all")


@contextmanager
def fill_anew(db: Db, segment: int) -> Iterator[None]:
    """Empty a segment's index for the block to fill, and merge what it inserts once, at the end."""
    _run_command(db, segment, "delete-all")
    _run_command(db, segment, "automerge", 0)
    yield
    _run_command(db, segment, "automerge", _USUAL_AUTOMERGE)
    _run_command(db, segment, "optimize")


def _create(db: Db, segment: int) -> bool:
    """Make a segment's tables, and return whether they were missing."""
    table = f"search_{segment}"
    if fetch_value(db, "SELECT 1 FROM sqlite_master WHERE name = ?", table):
        return False
    db.execute(f"CREATE VIRTUAL TABLE {table} USING fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii)")
    db.execute(f"CREATE VIRTUAL TABLE terms_{segment} USING fts5vocab({table}, row)")
    _run_command(db, segment, "hashsize", _BUFFER_BYTES)
    return True


def _run_command(db: Db, segment: int, command: str, value: int | None = None) -> None:
    db.execute(f"INSERT INTO search_{segment} (search_{segment}, rank) VALUES (?, ?)", (command, value))
