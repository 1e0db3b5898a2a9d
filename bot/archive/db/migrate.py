"""Reads an archive's format, and runs the scripts in `migrations/` on it."""

import sqlite3
from functools import cache
from importlib.resources import files
from pathlib import Path

from bot.archive.db.connection import Db
from bot.errors import ArchiveError

APPLICATION_ID = int.from_bytes(b"rmbl")


@cache
def migrations() -> list[str]:
    """Load the scripts, in order. A file's format is the number of them that it has been through."""
    scripts = [file for file in files("ramblebot_migrations").iterdir() if file.name.endswith(".sql")]
    return [script.read_text(encoding="utf-8") for script in sorted(scripts, key=lambda file: file.name)]


def check_version(db: Db, path: Path) -> int:
    """Return a file's format, which is 0 if it is empty. Refuse one that this version cannot use."""
    owner, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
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
