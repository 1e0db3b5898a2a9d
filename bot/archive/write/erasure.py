"""Takes people's, channels' and imports' messages out of use. `wiping` then clears their traces from the disk."""

import time
from collections.abc import Collection

from msgspec.structs import replace

from bot.archive.db.connection import Db, fetch_column, fetch_value, insert_many, refill, to_sql_list
from bot.archive.tables import channels, consents, meta, people, quiz_guesses, rows
from bot.archive.write import store


def erase_person(db: Db, key: people.PersonKey, now_ms: int, *, opt_out: bool) -> int:
    """Mark a person's messages as erased, and count them.

    They lie all over the file, so the wipe removes them: several erasures then write each page once.
    """
    authors = to_sql_list(people.list_author_rows(db, [key]))
    db.execute(
        f"""INSERT OR IGNORE INTO erased_ahead SELECT ?, sent_at FROM messages
        WHERE channel IN (SELECT id FROM channels) AND sent_at > ? AND +author IN {authors}""",
        (key, now_ms),
    )
    db.execute("DELETE FROM withdrawn_texts WHERE person = ?", (key,))
    consents.set_consent(db, key, erased_at=now_ms, **({"opted_in": False} if opt_out else {}))
    _erase_refused_guesses(db)
    db.execute(f"UPDATE authors SET erased = 1 WHERE id IN {authors}")
    rows.note_unwiped(db, f"messages WHERE author IN {authors}", urgent=True)
    return int(fetch_value(db, f"SELECT total(messages) FROM authors WHERE id IN {authors}"))


def erase_refused(db: Db) -> int:
    """Apply every opt-out and erasure again, to text that an alias or a restore has brought under it."""
    _erase_refused_guesses(db)
    query = """SELECT messages.id AS value FROM consents CROSS JOIN authors USING (person)
        CROSS JOIN messages ON author = authors.id WHERE (NOT opted_in OR erased_at IS NOT NULL)
        AND (NOT opted_in OR sent_at <= erased_at OR (person, sent_at) IN erased_ahead)"""
    return rows.remove(db, query, urgent=True)


def erase_channels(db: Db, discord_ids: Collection[int], other_rows: Collection[int] = ()) -> int:
    """Mark channels and their threads as erased, and count their messages, which the wipe removes.

    A later `!learn` starts from nothing, even before the wipe.
    """
    others = [channels.make_key(one) for one in channels.list_channels(db) if one.row in other_rows]
    now_ms = int(time.time() * 1000)
    insert_many(db, "INSERT OR IGNORE INTO unlearned_channels", [(key, now_ms) for key in {*discord_ids, *others}])
    doomed = [*_drop_cursors(db, discord_ids), *other_rows]
    channels.mark_erased(db, doomed)
    rows.note_unwiped(db, f"messages WHERE channel IN {to_sql_list(doomed)}", urgent=True)
    return int(fetch_value(db, f"SELECT total(messages) FROM channels WHERE id IN {to_sql_list(doomed)}"))


def erase_deleted_channel(db: Db, discord_id: int, *, keep_imported: bool = False) -> int:
    """Erase a channel for good, as a page of its history may still be on its way. The routine wipe will do."""
    db.execute("INSERT OR IGNORE INTO deleted_channels VALUES (?, ?)", (discord_id, not keep_imported))
    return remove_channels(db, [discord_id], keep_imported=keep_imported)


def find_deleted_channels(db: Db, discord_ids: Collection[int]) -> set[int]:
    query = f"SELECT discord_id AS value FROM deleted_channels WHERE discord_id IN {to_sql_list(discord_ids)}"
    return set(fetch_column(db, query))


def has_logged(db: Db) -> bool:
    return bool(fetch_value(db, "SELECT 1 FROM channels WHERE live AND EXISTS (SELECT 1 FROM originals WHERE live)"))


def erase_logged(db: Db, removed_by_seconds: float) -> int:
    """If the bot was removed by then, erase all that came from Discord alone, and stop logging.

    Imported text stays, as nothing could supply it again.
    """
    if not 0 < meta.get_settings(db).removed_at_seconds <= removed_by_seconds:
        return 0
    meta.change_settings(
        db,
        lambda s: replace(
            s, learned=frozenset(), learn_all_for=frozenset(), greeted=False, progress=None, removed_at_seconds=0
        ),
    )
    db.execute("DELETE FROM cursors")
    db.execute("DELETE FROM schedules")
    db.execute("DELETE FROM quiz_guesses")
    db.execute("UPDATE originals SET live = 0 WHERE live AND import IS NOT NULL")
    return rows.remove(db, "SELECT id AS value FROM originals WHERE import IS NULL", urgent=True)


def erase_expired(db: Db, retention_days: float) -> int:
    """Erase what has passed the retention period. The routine wipe will do."""
    quiz_guesses.remove_up_to(db, store.compute_expiry_ms(retention_days))
    query = "SELECT id AS value FROM messages WHERE channel IN (SELECT id FROM channels) AND sent_at BETWEEN 1 AND ?"
    return rows.remove(db, query, store.compute_expiry_ms(retention_days))


def erase_import(db: Db, import_id: int) -> int:
    """Undo an import, except for the messages that Discord has since shown the bot."""
    db.execute("UPDATE originals SET import = NULL WHERE import = ? AND live", (import_id,))
    db.execute("INSERT OR IGNORE INTO undone_imports SELECT started_at FROM imports WHERE id = ?", (import_id,))
    db.execute("DELETE FROM imports WHERE id = ?", (import_id,))
    return rows.remove(db, "SELECT id AS value FROM originals WHERE import = ?", import_id, urgent=True)


def remove_channels(
    db: Db, discord_ids: Collection[int], other_rows: Collection[int] = (), *, keep_imported: bool = False
) -> int:
    """Remove the messages and cursors of channels and their threads, and keep no record of that."""
    query = f"""SELECT id AS value FROM messages CROSS JOIN originals USING (id)
        WHERE channel IN {to_sql_list([*_drop_cursors(db, discord_ids), *other_rows])} AND (live OR NOT ?)"""
    return rows.remove(db, query, keep_imported)


def _drop_cursors(db: Db, discord_ids: Collection[int]) -> list[int]:
    """Forget how far channels and their threads have been read, and list their rows."""
    ids = to_sql_list(discord_ids)
    db.execute(f"DELETE FROM cursors WHERE channel_id IN {ids} OR parent_id IN {ids}")
    return fetch_column(db, f"SELECT id AS value FROM channels WHERE discord_id IN {ids} OR parent_id IN {ids}")


def _erase_refused_guesses(db: Db) -> None:
    if quiz_guesses.remove_refused(db):
        refill(db, "quiz_guesses")
        rows.note_unwiped(db, f"(SELECT {rows.get_last(db)} AS id)", urgent=True)  # for the WAL's sake
