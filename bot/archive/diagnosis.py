"""Checks archives, and the SQLite that opens them, without changing anything."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.archive.db import keys
from bot.archive.db.connection import Db, connect, explain_failures, fetch_value
from bot.archive.db.migrate import check_version
from bot.errors import ArchiveError

_OLDEST_SQLITE = (3, 35)  # for the upserts


def check_archive(path: Path, key: str) -> int:
    """Check an archive for damage, and count its messages."""
    keys.require(path, key)
    with explain_failures(path), closing(connect(path, key, only_reading=True)) as db:
        if not check_version(db, path):
            return 0
        check_pages(db, path)
        return count_messages(db)


def check_sqlite() -> str:
    """Check that SQLite has all that an archive needs, and return its version."""
    advice = "install a Python with a newer SQLite, such as python.org's"
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise ArchiveError(f"SQLite {sqlite3.sqlite_version} is too old: {advice}.")
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(terms)")
            db.execute("SELECT json_array()")
        except sqlite3.OperationalError:
            raise ArchiveError(f"This SQLite lacks FTS5 or JSON: {advice}.") from None
    return sqlite3.sqlite_version


def check_pages(db: Db, path: Path) -> None:
    if fetch_value(db, "PRAGMA quick_check(1)") != "ok":
        raise ArchiveError(f"{path.name} is corrupt: restore it from a backup.")


def count_messages(db: Db) -> int:
    return int(fetch_value(db, "SELECT count(*) FROM originals"))
