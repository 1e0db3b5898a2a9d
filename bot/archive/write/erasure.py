"""Erases messages, and then the traces that SQLite keeps of them.

A deleted row's words stay in the search index until its segments are merged, in moved cells until the file
is rewritten, and in the WAL until that is cut. `scrub` does all three.
"""

import time
from collections.abc import Collection

from msgspec.structs import replace

from bot.archive.db.connection import Db, column, listed, scalar, transaction
from bot.archive.tables import meta, people, quiz_guesses, rows
from bot.archive.write import store
from bot.errors import ArchiveBusy
from bot.text.lexer import forget_cached_words

SCRUB_WITHIN_HOURS = 6
_SCRUB_AFTER_SECONDS = (SCRUB_WITHIN_HOURS - 1) * 3600  # leaves an hour for upkeep to come round


def erase_person(db: Db, key: int, now: int, *, opt_out: bool) -> int:
    authors = listed(people.author_rows(db, [key]))
    ahead = f"SELECT ?, sent_at FROM messages WHERE author IN {authors} AND sent_at > ?"
    db.execute(f"INSERT OR IGNORE INTO erased_ahead {ahead}", (key, now))
    db.execute("DELETE FROM withdrawn_texts WHERE person = ?", (key,))
    people.set_consent(db, key, erased_at=now, **({"opted_in": False} if opt_out else {}))
    _erase_refused_guesses(db)
    return _erase(db, f"SELECT id AS value FROM messages WHERE author IN {authors}")


def erase_refused(db: Db) -> int:
    """Apply every opt-out and erasure again, to text that an alias or a restore has brought under it."""
    _erase_refused_guesses(db)
    return _erase(
        db,
        """SELECT messages.id AS value FROM consents CROSS JOIN authors USING (person)
        CROSS JOIN messages ON author = authors.id
        WHERE (opted_in = 0 OR erased_at IS NOT NULL)
        AND (opted_in = 0 OR sent_at <= erased_at OR (person, sent_at) IN erased_ahead)""",
    )


def erase_channels(
    db: Db, discord_ids: Collection[int], other_rows: Collection[int] = (), *, keep_imported: bool = False
) -> int:
    """Erase channels with their threads. A later `!learn` starts from nothing."""
    ids = listed(discord_ids)
    db.execute(f"DELETE FROM cursors WHERE channel_id IN {ids} OR parent_id IN {ids}")
    doomed = column(db, f"SELECT id AS value FROM channels WHERE discord_id IN {ids} OR parent_id IN {ids}")
    query = f"""SELECT id AS value FROM messages CROSS JOIN originals USING (id)
        WHERE channel IN {listed([*doomed, *other_rows])} AND (live OR NOT ?)"""
    return _erase(db, query, keep_imported)


def erase_deleted_channel(db: Db, discord_id: int, *, keep_imported: bool = False) -> int:
    """For good: a page of its history may still be on its way."""
    db.execute("INSERT OR IGNORE INTO deleted_channels VALUES (?, ?)", (discord_id, not keep_imported))
    return erase_channels(db, [discord_id], keep_imported=keep_imported)


def deleted_channels(db: Db, discord_ids: Collection[int]) -> set[int]:
    query = f"SELECT discord_id AS value FROM deleted_channels WHERE discord_id IN {listed(discord_ids)}"
    return set(column(db, query))


def has_logged(db: Db) -> bool:
    return bool(scalar(db, "SELECT 1 FROM channels WHERE live AND EXISTS (SELECT 1 FROM originals WHERE live)"))


def erase_logged(db: Db, removed_by: float) -> int:
    """If the bot was removed by then, erase all that came from Discord alone, and stop logging.

    Imported text stays, as nothing could supply it again.
    """
    if not 0 < meta.settings(db).removed_at <= removed_by:
        return 0
    meta.change_settings(
        db,
        lambda s: replace(
            s, learned=frozenset(), learn_all_for=frozenset(), greeted=False, progress=None, removed_at=0
        ),
    )
    db.execute("DELETE FROM cursors")
    db.execute("DELETE FROM schedules")
    db.execute("DELETE FROM quiz_guesses")
    db.execute("UPDATE originals SET live = 0 WHERE live AND import IS NOT NULL")
    return _erase(db, "SELECT id AS value FROM originals WHERE import IS NULL")


def erase_expired(db: Db, retention_days: float) -> int:
    """Left for the next routine scrub, or a busy server would be rewritten at every round."""
    quiz_guesses.remove_up_to(db, store.oldest_kept(retention_days))
    query = "SELECT id AS value FROM messages WHERE channel IN (SELECT id FROM channels) AND sent_at BETWEEN 1 AND ?"
    return rows.remove(db, query, store.oldest_kept(retention_days))


def erase_import(db: Db, import_id: int) -> int:
    db.execute("UPDATE originals SET import = NULL WHERE import = ? AND live", (import_id,))
    db.execute("INSERT OR IGNORE INTO undone_imports SELECT started_at FROM imports WHERE id = ?", (import_id,))
    db.execute("DELETE FROM imports WHERE id = ?", (import_id,))
    return _erase(db, "SELECT id AS value FROM originals WHERE import = ?", import_id)


def _erase(db: Db, query: str, *parameters: object) -> int:
    erased = rows.remove(db, query, *parameters)
    if erased:
        meta.put(db, "unscrubbed since", 0)  # overdue, should the process die before it scrubs
    return erased


def _erase_refused_guesses(db: Db) -> None:
    if quiz_guesses.remove_refused(db):
        meta.put(db, "unscrubbed since", 0)


def has_traces(db: Db) -> bool:
    return meta.get(db, "unscrubbed since") is not None


def scrub_is_due(db: Db) -> bool:
    since = meta.get(db, "unscrubbed since")
    # A time to come was noted by a wrong clock, and would put the scrub off for as long as the clock was ahead.
    return since is not None and not 0 <= time.time() - since <= _SCRUB_AFTER_SECONDS


def scrub(db: Db) -> None:
    """Runs outside any transaction. While it runs, it needs free disk space of twice the archive's size."""
    forget_cached_words()
    if not has_traces(db):
        return
    with transaction(db):
        db.execute("DELETE FROM authors WHERE NOT messages")
        db.execute("DELETE FROM channels WHERE NOT messages")
        db.execute("INSERT INTO search (search) VALUES ('optimize')")
    _empty_wal(db)
    db.execute("VACUUM")
    _empty_wal(db)
    meta.put(db, "unscrubbed since", None)


def _empty_wal(db: Db) -> None:
    if scalar(db, "PRAGMA wal_checkpoint(TRUNCATE)"):
        raise ArchiveBusy(
            "The text is out of use, but another program is reading the archive, so traces of it remain on "
            "disk. They will be wiped once that program has finished."
        )
