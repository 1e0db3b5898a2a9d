"""Opens an archive for writing, and first brings it up to date."""

from contextlib import suppress
from pathlib import Path

from bot.archive.db import migrate
from bot.archive.db.connection import Db, connect, enlarge_cache, transaction
from bot.archive.tables import meta, rows
from bot.archive.write import duplicates, wiping
from bot.text.lexer import rules_stamp

_CACHED_STATEMENTS = 32  # each size of batch has its own INSERTs, of up to a megabyte


def open_current(path: Path, key: str) -> Db:
    """Open an archive, making it or upgrading it if need be. An upgrade is one transaction."""
    db = connect(path, key, cached_statements=_CACHED_STATEMENTS)
    try:
        version = migrate.check_version(db, path)  # first, so that a file we cannot use stays untouched
        if not key:  # SQLCipher has to be told a page size on every opening, so it keeps its own
            db.execute("PRAGMA page_size = 8192")  # for a new file: shallower trees make a topic's lookups quicker
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA temp_store = MEMORY")  # a temporary file would hold words, and without encryption
        if version < len(migrate.migrations()) or meta.get(db, "text rules") != rules_stamp():
            with enlarge_cache(db), transaction(db):
                _upgrade(db, migrate.check_version(db, path))  # another process may have got here first
            with suppress(db.OperationalError):  # as on a full disk; the next wipe tries again
                wiping.vacuum_if_needed(db)
    except BaseException:
        db.close()
        raise
    return db


def _upgrade(db: Db, version: int) -> None:
    migrate.run_migrations(db, version)
    db.execute(f"PRAGMA application_id = {migrate.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(migrate.migrations())}")
    if meta.get(db, "text rules") != rules_stamp():
        rows.derive_again(db)
        meta.put(db, "text rules", rules_stamp())
    if version == 1:  # it stored a message twice if an export lacked its ID
        duplicates.remove_all_copies(db)
