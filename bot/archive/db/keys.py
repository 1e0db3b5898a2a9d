"""Tells whether encryption_key suits an archive, before anything is written under the wrong one."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.archive.db.connection import connect, fetch_value
from bot.archive.folder import list_stored_paths
from bot.errors import ArchiveError, SetupError


def fits(path: Path, key: str) -> bool:
    """Return whether a key opens a file. One that is locked or damaged further in fits: using it will report that."""
    try:
        with closing(connect(path, key, only_reading=True)) as db:
            fetch_value(db, "PRAGMA schema_version")
    except SetupError:
        raise
    except Exception as error:  # SQLCipher's exceptions are not sqlite3's
        return getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_NOTADB
    return True


def find_fitting_key(path: Path, *keys: str) -> str | None:
    return next((key for key in dict.fromkeys(keys) if fits(path, key)), None)


def require(path: Path, key: str) -> None:
    if not fits(path, key):
        raise ArchiveError(_explain_misfit(path, key))


def require_for_folder(folder: Path, key: str) -> None:
    """Refuse a key that opens none of a folder's archives, or new ones would be made under a second key."""
    paths = list_stored_paths(folder)
    if paths and not any(fits(path, key) for path in paths):
        raise SetupError(_explain_misfit(paths[0], key))
    if key and not paths:
        with TemporaryDirectory() as scratch:
            fits(Path(scratch, "probe"), key)  # raises if SQLCipher is not installed


def _explain_misfit(path: Path, key: str) -> str:
    if not key:
        return f"{path.name} is encrypted or corrupt: set RAMBLEBOT_ENCRYPTION_KEY, or restore a backup."
    if fits(path, ""):
        return f"{path.name} is not encrypted, but encryption_key is set: run `ramblebot encrypt`, or unset the key."
    return f"encryption_key is wrong for {path.name}, or the file is corrupt: check the key, or restore a backup."
