"""Whole-file operations: backing up, restoring, encrypting and checking an archive."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from bot.archive.db import keys
from bot.archive.db.connection import Db, connect, explained, scalar, transaction
from bot.archive.db.migrate import checked_version, open_current
from bot.archive.db.replacing import alone_with, remove_database, replacing
from bot.archive.tables import meta
from bot.archive.write import erasure
from bot.archive.write.carry_over import carry_over
from bot.errors import ArchiveError

_OLDEST_SQLITE = (3, 35)  # for the upserts


class Restored(NamedTuple):
    erased: int  # messages of the backup that have been erased or deleted since
    kept_all: bool  # false if the replaced archive was too damaged to say which those are


def back_up(source: Path, target: Path, key: str) -> None:
    """A consistent copy, also while the bot writes, that holds no trace of deleted text."""
    keys.require(source, key)
    with replacing(target) as partial:
        _copy(source, key, partial, key)
        with explained(source), closing(open_current(partial, key)) as copy:
            _check_pages(copy, source)  # or a corrupt archive would replace its last good backup
            erasure.scrub(copy)


def restore(backup: Path, target: Path, key: str, old_key: str = "", force: bool = False) -> Restored:
    """Replace an archive, keeping its opt-outs, erasures and deletes.

    Either file may be unencrypted or use `old_key`; the result uses `key`.
    """
    backup_key = keys.first_fit(backup, key, old_key, "")
    if backup_key is None:
        raise ArchiveError(f"{backup} is corrupt or has another key: if so, give that key with --old-key.")
    with replacing(target) as partial:
        _copy(backup, backup_key, partial, key)
        with explained(backup), closing(open_current(partial, key)) as copy:
            _check_pages(copy, backup)
            with transaction(copy):
                erased, kept_all = (
                    carry_over(target, keys.first_fit(target, key, old_key, ""), copy) if target.exists() else (0, True)
                )
                if not (kept_all or force):
                    raise ArchiveError(
                        f"Cannot read the opt-outs and deletes in {target}, so nothing was changed. If it has another "
                        "key, give that with --old-key. If it is corrupt, --force restores without the unreadable ones."
                    )
            erasure.scrub(copy)
    return Restored(erased, kept_all)


def convert(path: Path, old_key: str, new_key: str) -> None:
    """Encrypt or decrypt. The original is replaced only by a copy that has been checked."""
    with replacing(path) as partial, alone_with(path, old_key) as db:
        _copy(path, old_key, partial, new_key)
        with closing(open_current(partial, new_key)) as copy:
            _check_pages(copy, path)
            if _message_count(copy) != _message_count(db):
                raise ArchiveError(f"The copy of {path.name} came out incomplete, so nothing was changed.")


def discard_if_blank(path: Path, key: str) -> None:
    """Take away an archive that a failed import made, unless the bot has begun to use it."""
    if not path.exists():
        return
    with suppress(ArchiveError):
        with alone_with(path, key) as db:
            tables = ("messages", "imports", "consents", "tombstones", "deleted_channels", "schedules", "cursors")
            if meta.get(db, "settings") or any(scalar(db, f"SELECT 1 FROM {table}") for table in tables):
                return
        remove_database(path)
        path.with_suffix(".importing").unlink(missing_ok=True)


def check(path: Path, key: str) -> int:
    """The number of messages in a sound archive. Changes nothing."""
    keys.require(path, key)
    with explained(path), closing(connect(path, key, only_reading=True)) as db:
        if not checked_version(db, path):
            return 0
        _check_pages(db, path)
        return _message_count(db)


def check_sqlite() -> str:
    """Its version, if it has all that an archive needs."""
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


def _copy(source: Path, source_key: str, target: Path, target_key: str) -> None:
    rekeying = source_key != target_key
    with explained(source), closing(connect(source, source_key, cipher=rekeying, only_reading=True)) as db:
        checked_version(db, source)
        if not rekeying:
            with closing(connect(target, target_key)) as copy:
                db.backup(copy)
            return
        db.execute("ATTACH ? AS converted KEY ?", (str(target), target_key))
        db.execute("SELECT sqlcipher_export('converted')")
        for pragma in ("user_version", "application_id"):
            db.execute(f"PRAGMA converted.{pragma} = {scalar(db, f'PRAGMA main.{pragma}'):d}")


def _check_pages(db: Db, path: Path) -> None:
    if scalar(db, "PRAGMA quick_check(1)") != "ok":
        raise ArchiveError(f"{path.name} is corrupt: restore it from a backup.")


def _message_count(db: Db) -> int:
    return int(scalar(db, "SELECT count(*) FROM messages"))
