"""Brings an archive up to date when it is opened."""

import sqlite3
from functools import cache
from importlib.resources import files
from pathlib import Path

from bot.archive.db.connection import Db, connect, scalar, transaction
from bot.archive.tables import meta, rows
from bot.archive.write import duplicates
from bot.errors import ArchiveError
from bot.text.lexer import rules_stamp

_APPLICATION_ID = int.from_bytes(b"rmbl")


@cache
def migrations() -> list[str]:
    scripts = [file for file in files("ramblebot_migrations").iterdir() if file.name.endswith(".sql")]
    return [script.read_text(encoding="utf-8") for script in sorted(scripts, key=lambda file: file.name)]


def open_current(path: Path, key: str) -> Db:
    db = connect(path, key)
    try:
        version = checked_version(db, path)  # first, so that a file we cannot use stays untouched
        if not key:  # SQLCipher has to be told a page size on every opening, so it keeps its own
            db.execute("PRAGMA page_size = 8192")  # for a new file: shallower trees make a topic's lookups quicker
        db.execute("PRAGMA journal_mode = WAL")
        if version < len(migrations()) or meta.get(db, "text rules") != rules_stamp():
            with transaction(db):
                _upgrade(db, checked_version(db, path))  # another process may have got here first
    except BaseException:
        db.close()
        raise
    return db


def checked_version(db: Db, path: Path) -> int:
    owner, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and owner != _APPLICATION_ID:
        raise ArchiveError(f"{path.name} is not a ramblebot archive: move it out of the data folder.")
    if version > len(migrations()):
        raise ArchiveError(f"{path.name} was written by a newer version of ramblebot: upgrade to open it.")
    return int(version)


def run_migrations(db: Db, from_version: int, to_version: int | None = None) -> None:
    """Change the schema, within the caller's transaction."""
    for script in migrations()[from_version:to_version]:
        # Statement by statement, because `executescript` would commit the transaction.
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                db.execute(statement)
                statement = ""
        db.execute(statement)  # the last one needs no semicolon


def _upgrade(db: Db, version: int) -> None:
    run_migrations(db, version)
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(migrations())}")
    if meta.get(db, "text rules") != rules_stamp():
        if scalar(db, "SELECT 1 FROM messages"):
            rows.derive_again(db)
        meta.put(db, "text rules", rules_stamp())
    if version == 1:  # it stored a message twice if an export lacked its ID
        duplicates.remove_all_copies(db)
