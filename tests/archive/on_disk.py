"""An archive's files, as another program would find them."""

import sqlite3
from contextlib import closing, contextmanager


def query(path, statement, *parameters):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement, parameters).fetchall()


def texts(path):
    return sorted(text for (text,) in query(path, "SELECT content FROM texts WHERE content IS NOT NULL"))


def all_bytes(path):
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*")).lower()


def assert_whole(path):
    """SQLite finds no damage, and every table agrees on how many messages there are."""
    assert query(path, "PRAGMA integrity_check") == [("ok",)]
    for (table,) in query(path, "SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5(%'"):
        query(path, f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
    (counts,) = query(
        path,
        """SELECT (SELECT count(*) FROM originals), (SELECT count(tokens) FROM messages),
        (SELECT count(content) FROM texts),
        (SELECT total(messages) FROM channels), (SELECT total(messages) FROM authors)""",
    )
    assert len(set(counts)) == 1, counts
    totals = "SELECT channel, count(*), sum(length(tokens)) / 4 FROM messages WHERE channel GROUP BY 1"
    assert query(path, "SELECT id, messages, tokens FROM channels WHERE messages ORDER BY 1") == query(path, totals)


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("BEGIN EXCLUSIVE")
        yield


async def close_file(archive):
    """Close the file until it is next used, as the pool does to make room."""
    await archive._file.close()
