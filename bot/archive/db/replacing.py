"""Replaces an archive's file with another, all at once or not at all."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.archive.db.connection import Db, connect, explain_failures
from bot.archive.db.migrate import check_version
from bot.errors import ArchiveBusy, ArchiveError

_JOURNALS = ("-wal", "-shm", "-journal")
_PARTIAL = ".partial"


@contextmanager
def open_alone(path: Path, key: str) -> Iterator[Db]:
    """Open an archive that no other program has open. Leaving WAL mode works only then."""
    with explain_failures(path), closing(connect(path, key)) as db:
        if not check_version(db, path):
            raise ArchiveError(f"{path.name} is empty: delete it.")
        db.execute("PRAGMA journal_mode = DELETE")
        yield db


@contextmanager
def replace_file(target: Path) -> Iterator[Path]:
    """Give a file to fill, which takes the target's place only if all goes well."""
    partial = target.with_suffix(_PARTIAL)
    with explain_failures(target):
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _lock_partial(partial):
            partial.touch(mode=0o600)
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            remove_database(target, _JOURNALS)  # or SQLite would replay them into the new file
            partial.replace(target)


def remove_abandoned(folder: Path) -> None:
    """Remove what a killed restore, backup or encryption left. It holds text that no erasure would reach."""
    for partial in {path.with_suffix(_PARTIAL) for path in folder.glob(f"*{_PARTIAL}*") if path.stem.isdigit()}:
        with suppress(ArchiveBusy), explain_failures(partial), _lock_partial(partial):
            pass


def remove_database(database: Path, endings: tuple[str, ...] = ("", *_JOURNALS)) -> None:
    for ending in endings:
        Path(f"{database}{ending}").unlink(missing_ok=True)


@contextmanager
def _lock_partial(partial: Path) -> Iterator[None]:
    """Hold the lock that tells a file being filled from an abandoned one. The file is absent before and after."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(partial.with_suffix(".replacing"), mode=0o600).acquire(timeout=0)
    except Timeout:
        raise ArchiveBusy(f"Another ramblebot is writing {partial}: wait for it to finish.") from None
    with lock:
        try:
            remove_database(partial)
            yield
        finally:
            remove_database(partial)
