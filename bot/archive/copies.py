"""Whole-file operations: backing up, restoring, encrypting and checking an archive."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.archive import erasure, rows
from bot.archive.connection import Db, connect, explained, scalar, transaction
from bot.archive.migrate import checked_version, open_current
from bot.errors import ArchiveError

_OLDEST_SQLITE = (3, 35)  # for the upserts


def back_up(source: Path, target: Path, key: str) -> None:
    """A consistent copy, also while the bot writes, that holds no trace of deleted text."""
    with _replacing(target) as partial:
        _copy(source, partial, key)
        with explained(target), closing(open_current(partial, key)) as copy:
            erasure.scrub(copy)


def restore(backup: Path, target: Path, key: str) -> int:
    """Replace an archive, keeping its opt-outs, erasures and deletes. Returns how many messages those cost."""
    with _replacing(target) as partial:
        _copy(backup, partial, key)
        with explained(backup), closing(open_current(partial, key)) as copy:
            _check_pages(copy, backup)
            with transaction(copy):
                if target.exists():
                    with _alone_with(target, key) as current:
                        _carry_over(current, copy)
                deleted = """SELECT id AS value FROM tombstones CROSS JOIN originals ON position = snowflake
                    WHERE fingerprint > 0"""
                erased = erasure.erase_refused(copy) + rows.remove(copy, deleted)
            erasure.scrub(copy)
    return erased


def convert(path: Path, old_key: str, new_key: str) -> None:
    """Encrypt, decrypt or change the key. The original is replaced only by a copy that has been checked."""
    with _replacing(path) as partial, _alone_with(path, old_key, cipher=True) as db:
        db.execute("ATTACH ? AS converted KEY ?", (str(partial), new_key))
        db.execute("SELECT sqlcipher_export('converted')")
        for pragma in ("user_version", "application_id"):
            db.execute(f"PRAGMA converted.{pragma} = {scalar(db, f'PRAGMA main.{pragma}'):d}")
        db.execute("DETACH converted")
        with closing(open_current(partial, new_key)) as copy:
            _check_pages(copy, path)
            if _message_count(copy) != _message_count(db):
                raise ArchiveError(f"The copy of {path.name} came out incomplete, so nothing was changed.")


def opens_with(path: Path, key: str) -> bool:
    try:
        with explained(path), closing(connect(path, key)) as db:
            checked_version(db, path)
    except ArchiveError:
        return False
    return True


def check(path: Path, key: str) -> int:
    """The number of messages in a sound archive. Changes nothing."""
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


def _copy(source: Path, target: Path, key: str) -> None:
    with explained(source), closing(connect(source, key)) as db, closing(connect(target, key)) as copy:
        checked_version(db, source)
        db.backup(copy)


def _carry_over(current: Db, copy: Db) -> None:
    for table, width in (("aliases", 2), ("tombstones", 1), ("consents", 5)):
        copy.executemany(
            f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * width)})",
            current.execute(f"SELECT * FROM {table}").fetchall(),
        )
    copy.execute("UPDATE authors SET person = aliases.person FROM aliases WHERE authors.person = nick")


def _check_pages(db: Db, path: Path) -> None:
    if scalar(db, "PRAGMA quick_check(1)") != "ok":
        raise ArchiveError(f"{path.name} is corrupt: restore it from a backup.")


def _message_count(db: Db) -> int:
    return int(scalar(db, "SELECT count(*) FROM messages"))


@contextmanager
def _alone_with(path: Path, key: str, cipher: bool = False) -> Iterator[Db]:
    """Leaving WAL mode works only with no other connection, and leaves no WAL to be mistaken for the new file's."""
    with explained(path), closing(connect(path, key, cipher)) as db:
        checked_version(db, path)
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
            partial.replace(target)
        finally:
            _remove(partial)


def _remove(database: Path) -> None:
    for ending in ("", "-wal", "-shm", "-journal"):
        Path(f"{database}{ending}").unlink(missing_ok=True)
