"""Applies to a restored backup all that has been erased, deleted or refused since it was made.

The archive that it replaces may have been started afresh, so its silence never cancels what the backup knows.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from bot.archive.db.connection import Db, fetch_column, fetch_value
from bot.archive.db.migrate import check_version, run_migrations
from bot.archive.db.replacing import open_alone
from bot.archive.tables import channels, ignored, meta, people, rows
from bot.archive.write import duplicates, erasure
from bot.errors import ArchiveBusy, ArchiveError
from bot.settings import Settings

_MERGED = {
    "consents": """INSERT INTO consents VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        opted_in = coalesce(excluded.opted_in, opted_in), erased_at = coalesce(excluded.erased_at, erased_at),
        mimic_off = max(excluded.mimic_off, mimic_off), banned = excluded.banned,
        opted_in_at = iif(excluded.opted_in IS NULL, opted_in_at, excluded.opted_in_at)""",
    "aliases": "INSERT OR REPLACE INTO aliases VALUES (?, ?)",
    "member_names": "INSERT OR IGNORE INTO member_names VALUES (?, ?)",
    "erased_ahead": "INSERT OR IGNORE INTO erased_ahead VALUES (?, ?)",
    "tombstones": "INSERT OR IGNORE INTO tombstones VALUES (?, ?)",
    "withdrawn_texts": duplicates.ADD_WITHDRAWN,
    "undone_imports": "INSERT OR IGNORE INTO undone_imports VALUES (?)",
}
_TABLES = (*_MERGED, "deleted_channels", "unlearned_channels", "meta")


def carry_over(current: Path, key: str | None, restored: Db) -> tuple[int, bool]:
    """Return how many restored messages were erased again, and whether all of the current archive's records were read.

    `key` is None if none opens the current archive.
    """
    if key is None:
        return 0, False
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as records:
        read_all = _read_records(current, key, records)
        for table, statement in _MERGED.items():
            restored.executemany(statement, records.execute(f"SELECT * FROM {table}"))
        if meta.get(records, "settings"):
            ignored.change_settings(restored, lambda settings: _tighten(settings, records))
        return _erase_again(restored, records), read_all


def _read_records(current: Path, key: str, records: Db) -> bool:
    """Fill an empty database with the small tables, in today's format. They often survive damage to the rest."""
    version, read_all = 0, True
    for table in _TABLES:
        try:
            with open_alone(current, key) as db:
                if not version:
                    run_migrations(records, 0, version := check_version(db, current))
                if columns := fetch_value(records, "SELECT count(*) FROM pragma_table_info(?)", table):
                    insert = f"INSERT INTO {table} VALUES ({', '.join('?' * columns)})"
                    records.executemany(insert, db.execute(f"SELECT * FROM {table}"))
        except ArchiveBusy:
            raise
        except ArchiveError:
            read_all = False
    run_migrations(records, version)
    return read_all


def _tighten(restored: Settings, records: Db) -> Settings:
    """Keep the restored settings, except where they would log or show what the current ones do not."""
    current = meta.get_settings(records)
    # An archive that was started afresh has learned nothing, and has not thereby stopped anything.
    learning = current if current.stopped or meta.get(records, meta.HAS_STOPPED_LEARNING) else restored
    return replace(
        restored,
        learned=restored.learned & learning.learned,
        learn_all_for=restored.learn_all_for & learning.learn_all_for,
        stopped=restored.stopped | current.stopped,
        shares=restored.shares & current.shares,
        blocked=restored.blocked | current.blocked,
        ignored_people=restored.ignored_people | current.ignored_people,
        ignored_starts=restored.ignored_starts | current.ignored_starts,
        opt_in=restored.opt_in or current.opt_in,
        allow_slurs=restored.allow_slurs and current.allow_slurs,
        mimic_departed=restored.mimic_departed and current.mimic_departed,
        persona=restored.persona and current.persona,
        channels=current.channels or restored.channels,
        roles=current.roles or restored.roles,
        commands=current.commands or restored.commands,
    )


def _erase_again(db: Db, records: Db) -> int:
    people.add_aliases(db, {})  # which applies those that were just merged
    erased = erasure.erase_refused(db)
    withdrawn = """SELECT id AS value FROM tombstones CROSS JOIN originals USING (snowflake)
        UNION SELECT id FROM withdrawn_texts w CROSS JOIN originals o USING (snowflake)
        WHERE o.edited_at < w.replaced_at"""
    erased += rows.remove(db, withdrawn) + duplicates.remove_all_copies(db)
    for number in fetch_column(db, "SELECT id AS value FROM imports WHERE started_at IN undone_imports"):
        erased += erasure.erase_import(db, number)
    # What the backup holds of a channel that it knew to be deleted or unlearned was added afterwards, on purpose.
    for channel_id, with_imports in records.execute("SELECT * FROM deleted_channels"):
        if not erasure.find_deleted_channels(db, [channel_id]):
            erased += erasure.erase_deleted_channel(db, channel_id, keep_imported=not with_imports)
    merge = "INSERT OR IGNORE INTO unlearned_channels VALUES (?, ?)"
    keys = {one[0] for one in records.execute("SELECT * FROM unlearned_channels") if db.execute(merge, one).rowcount}
    unlearned = [one.row for one in channels.list_channels(db) if channels.make_key(one) in keys]
    return erased + erasure.remove_channels(db, keys, unlearned)
