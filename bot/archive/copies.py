"""Whole-file operations: backing up, restoring, encrypting and checking an archive."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from bot.archive import erasure, keys, meta, rows
from bot.archive.connection import Db, column, connect, explained, scalar, transaction
from bot.archive.migrate import checked_version, open_current
from bot.errors import ArchiveBusy, ArchiveError

_OLDEST_SQLITE = (3, 35)  # for the upserts
_JOURNALS = ("-wal", "-shm", "-journal")
# What a restore keeps of the archive it replaces. That one may have been started afresh, so its silence on a
# person does not cancel what the backup knows.
_CARRIED_OVER = {
    "consents": """INSERT INTO consents VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        opted_in = coalesce(excluded.opted_in, opted_in), erased_at = coalesce(excluded.erased_at, erased_at),
        mimic_off = max(excluded.mimic_off, mimic_off), banned = excluded.banned""",
    "aliases": "INSERT OR REPLACE INTO aliases VALUES (?, ?)",
    "tombstones": "INSERT OR IGNORE INTO tombstones VALUES (?)",
}


class Restored(NamedTuple):
    erased: int  # messages of the backup that have been erased or deleted since
    kept_all: bool  # false if the replaced archive was too damaged to say which those are


def back_up(source: Path, target: Path, key: str) -> None:
    """A consistent copy, also while the bot writes, that holds no trace of deleted text."""
    keys.require(source, key)
    with _replacing(target) as partial:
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
    with _replacing(target) as partial:
        _copy(backup, backup_key, partial, key)
        with explained(backup), closing(open_current(partial, key)) as copy:
            _check_pages(copy, backup)
            with transaction(copy):
                kept_all = not target.exists() or _carry_over(target, keys.first_fit(target, key, old_key, ""), copy)
                if not (kept_all or force):
                    raise ArchiveError(
                        f"Cannot read the opt-outs and deletes in {target}, so nothing was changed. If it has another "
                        "key, give that with --old-key. If it is corrupt, --force restores without the unreadable ones."
                    )
                erased = _erase_again(copy)
            erasure.scrub(copy)
    return Restored(erased, kept_all)


def convert(path: Path, old_key: str, new_key: str) -> None:
    """Encrypt or decrypt. The original is replaced only by a copy that has been checked."""
    with _replacing(path) as partial, _alone_with(path, old_key) as db:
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
        with _alone_with(path, key) as db:
            tables = ("messages", "imports", "consents", "tombstones", "schedules", "cursors")
            if meta.get(db, "settings") or any(scalar(db, f"SELECT 1 FROM {table}") for table in tables):
                return
        _remove(path)
        path.with_suffix(".importing").unlink(missing_ok=True)


def check(path: Path, key: str) -> int:
    """The number of messages in a sound archive. Changes nothing."""
    keys.require(path, key)
    with explained(path), closing(connect(path, key)) as db:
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
    with explained(source), closing(connect(source, source_key, cipher=rekeying)) as db:
        checked_version(db, source)
        if not rekeying:
            with closing(connect(target, target_key)) as copy:
                db.backup(copy)
            return
        db.execute("ATTACH ? AS converted KEY ?", (str(target), target_key))
        db.execute("SELECT sqlcipher_export('converted')")
        for pragma in ("user_version", "application_id"):
            db.execute(f"PRAGMA converted.{pragma} = {scalar(db, f'PRAGMA main.{pragma}'):d}")


def _carry_over(current: Path, key: str | None, copy: Db) -> bool:
    """Whether all of it could be read. These small tables often survive damage to the rest of the file."""
    if key is None:
        return False
    kept_all = True
    for table, statement in _CARRIED_OVER.items():
        try:
            with _alone_with(current, key) as db:
                copy.executemany(statement, db.execute(f"SELECT * FROM {table}"))
        except ArchiveBusy:
            raise
        except ArchiveError:
            kept_all = False
    return kept_all


def _erase_again(db: Db) -> int:
    db.execute("UPDATE authors SET person = aliases.person FROM aliases WHERE authors.person = nick")
    messages = "SELECT id AS value FROM tombstones CROSS JOIN originals ON position = snowflake WHERE fingerprint > 0"
    stored = column(db, "SELECT discord_id AS value FROM channels UNION SELECT parent_id FROM channels")
    channels = erasure.deleted_channels(db, [*filter(None, stored)])
    return (
        erasure.erase_refused(db) + rows.remove(db, messages) + erasure.erase_channels(db, channels, keep_imported=True)
    )


def _check_pages(db: Db, path: Path) -> None:
    if scalar(db, "PRAGMA quick_check(1)") != "ok":
        raise ArchiveError(f"{path.name} is corrupt: restore it from a backup.")


def _message_count(db: Db) -> int:
    return int(scalar(db, "SELECT count(*) FROM messages"))


@contextmanager
def _alone_with(path: Path, key: str) -> Iterator[Db]:
    """Leaving WAL mode works only with no other connection."""
    with explained(path), closing(connect(path, key)) as db:
        if not checked_version(db, path):
            raise ArchiveError(f"{path.name} is empty: delete it.")
        db.execute("PRAGMA journal_mode = DELETE")
        yield db


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """A file to fill, which takes the target's place only if all goes well."""
    partial = target.with_suffix(".partial")
    with explained(target):
        try:
            _remove(partial)
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            partial.touch(mode=0o600)
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            _remove(target, _JOURNALS)  # or SQLite would replay them into the new file
            partial.replace(target)
        finally:
            _remove(partial)


def _remove(database: Path, endings: tuple[str, ...] = ("", *_JOURNALS)) -> None:
    for ending in endings:
        Path(f"{database}{ending}").unlink(missing_ok=True)
