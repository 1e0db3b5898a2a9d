"""Opens an archive's file, and words SQLite's failures."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import msgspec

from bot.errors import ArchiveBusy, ArchiveError, SetupError

Db = sqlite3.Connection
Mode = Literal["DEFERRED", "IMMEDIATE"]  # of a transaction that reads, and of one that writes

_LOCK_WAIT_SECONDS = 5
_LARGE_CACHE_KIB = 16_000
_MAX_VARIABLES = 8000


def connect(
    path: Path, key: str, cipher: bool = False, *, only_reading: bool = False, cached_statements: int = 128
) -> Db:
    """Open a file, making it if need be. With `cipher`, use SQLCipher even without a key."""
    driver = _import_sqlcipher() if key or cipher else sqlite3
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives the WAL the same mode
    address = path.absolute().as_uri()
    if (
        only_reading
        and not Path(f"{path}-wal").exists()
        and not all(os.access(p, os.W_OK) for p in (path, path.parent))
    ):
        address += "?immutable=1"  # or else even a reader has to make files beside it
    db: Db = driver.connect(
        address,
        uri=True,
        timeout=_LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=cached_statements,
    )
    try:
        if key:
            db.execute("PRAGMA cipher_log_level = NONE")
            db.execute(f"PRAGMA key = {_quote(key)}")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(f"PRAGMA journal_size_limit = {16 << 20}")
    except BaseException:
        db.close()
        raise
    return db


def _import_sqlcipher() -> Any:
    try:
        import sqlcipher3
    except ImportError:
        raise SetupError(
            'Encryption needs SQLCipher: run `pip install ".[encryption]"` in the ramblebot folder.'
        ) from None
    return sqlcipher3


def _quote(text: str) -> str:
    """Quote a text for PRAGMA, which takes no parameters."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def transaction(db: Db, mode: Mode = "IMMEDIATE") -> Iterator[None]:
    """Commit the block's work, or roll it back if it raises."""
    db.execute(f"BEGIN {mode}")
    try:
        yield
        db.commit()
    finally:
        db.rollback()


@contextmanager
def enlarge_cache(db: Db) -> Iterator[None]:
    """Keep more pages in memory for a while. A changed page that does not fit is written each time it changes."""
    usual = fetch_value(db, "PRAGMA cache_size")
    db.execute(f"PRAGMA cache_size = -{_LARGE_CACHE_KIB}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")


@contextmanager
def explain_failures(path: Path) -> Iterator[None]:
    """Turn the failures of SQLite and the disk into errors that say what to do."""
    try:
        yield
    except OSError as error:
        raise ArchiveBusy(f"Cannot use {error.filename or path} ({error.strerror}): check data_dir.") from None
    except Exception as error:
        # By code, because SQLCipher's exceptions are not sqlite3's.
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                raise ArchiveBusy(f"{path.name} is locked by another program: close it, then retry.") from None
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                raise ArchiveBusy(
                    f"Cannot write {path.name}, as the disk is full or failing: free some space."
                ) from None
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                raise ArchiveBusy(f"Cannot write {path.name}: check who owns it and its folder.") from None
            case sqlite3.SQLITE_NOTADB:
                raise ArchiveError(
                    f"{path.name} is corrupt, or encryption_key is wrong or missing for it: "
                    "check the key, or restore a backup."
                ) from None
            case sqlite3.SQLITE_CORRUPT:
                raise ArchiveError(f"{path.name} is corrupt: restore it from a backup.") from None
        raise


def is_fault_of_the_file(error: Exception) -> bool:
    """Return whether SQLite failed for the state of the file or the disk, and not for a value that it was given."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code not in (0, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_TOOBIG)


def insert_many(db: Db, statement: str, rows: Sequence[Sequence[object]]) -> None:
    """Insert many rows a statement. `executemany` would wait for the interpreter's lock after every row."""
    if not rows:
        return
    marks = f"({','.join('?' * len(rows[0]))})"
    step = _MAX_VARIABLES // len(rows[0])
    for start in range(0, len(rows), step):
        batch = rows[start : start + step]
        db.execute(f"{statement} VALUES {','.join([marks] * len(batch))}", [*chain.from_iterable(batch)])


def refill(db: Db, table: str, condition: str = "1") -> None:
    """Empty a small table and put back the rows that meet a condition, which leaves no stray copy of any other."""
    db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table} WHERE {condition}")
    db.execute(f"DELETE FROM {table}")
    db.execute(f"INSERT INTO {table} SELECT * FROM kept")
    db.execute("DROP TABLE temp.kept")


def to_sql_list(numbers: Iterable[int]) -> str:
    """Write integers as an SQL list."""
    # SQLite takes `IN ()` for a constant, drops the tests beside it, and then cannot use a partial index.
    return f"({','.join(map(str, map(int, numbers))) or 'SELECT 0 WHERE 0'})"


def fetch_rows(db: Db, width: int, query: str, *parameters: object) -> list[Any]:
    """Fetch the rows of a query of so many columns, none a blob, in one step.

    Row by row, a thread gives up the interpreter's lock at each, and then waits for any busy thread to return it.
    """
    names = ", ".join(f"c{number}" for number in range(width))
    gathering = f"WITH found ({names}) AS ({query}) SELECT json_group_array(json_array({names})) FROM found"
    return list(msgspec.json.decode(fetch_value(db, gathering, *parameters)))


def fetch_column(db: Db, query: str, *parameters: object) -> list[Any]:
    """Fetch the values of a query's one column, named `value`, in one step."""
    (values,) = db.execute(f"SELECT json_group_array(value) FROM ({query})", parameters).fetchone()
    return list(msgspec.json.decode(values))


def fetch_value(db: Db, query: str, *parameters: object) -> Any:
    row = db.execute(query, parameters).fetchone()
    return row[0] if row else None
