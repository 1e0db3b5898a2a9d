"""Clears the disk of every trace of removed messages, and writes little more than the pages that held them.

With `secure_delete`, SQLite zeroes what is deleted or overwritten. Words can still survive in three places:

1. When SQLite moves rows from page to page, it leaves stray copies behind. It does so only when a row is deleted,
   grows, or is inserted among others. So the tables that hold words are only appended to and blanked in place, and
   the small tables of names are emptied and filled again. Anything else that moves rows calls for a VACUUM.
2. The search index keeps a word until its segment is rebuilt.
3. The WAL keeps old pages until it is truncated.

A wipe is `wipe_segment` for each of `list_unwiped`, and then `finish`. Each step is short enough to let other
writes in between, and a wipe that is killed is taken up again by the next.
"""

import time

from bot.archive.db.connection import Db, enlarge_cache, fetch_column, fetch_value, refill, transaction
from bot.archive.tables import blocks, channels, meta, rows, search
from bot.errors import ArchiveBusy

WIPE_WITHIN_HOURS = 6
_WIPE_AFTER_MS = (WIPE_WITHIN_HOURS - 1) * 3_600_000  # leaves an hour for maintenance to come round
_MOST_BLANK_SHARE = 1 / 3
_ERASED_AUTHORS = "(SELECT id FROM authors WHERE erased)"
_ERASED_CHANNELS = f"(SELECT id FROM channels WHERE NOT {channels.NOT_ERASED} AND messages)"
_DROPPED_ROWS = "dropped rows"  # in `meta`: how many row numbers no longer have even a blank row


def is_due(db: Db) -> bool:
    """Return whether traces are from an erasure that someone asked for, or have waited long enough."""
    # A time to come was noted by a wrong clock, and would put the wipe off for as long as the clock was ahead.
    query = "SELECT 1 FROM unwiped WHERE urgent OR ? - since NOT BETWEEN 0 AND ?"
    return bool(fetch_value(db, query, int(time.time() * 1000), _WIPE_AFTER_MS))


def list_unwiped(db: Db) -> list[int]:
    """List the segments that hold traces."""
    return fetch_column(db, "SELECT segment AS value FROM unwiped")


def wipe(db: Db) -> None:
    """Do a whole wipe, outside any transaction."""
    if segments := list_unwiped(db):
        for segment in segments:
            wipe_segment(db, segment)
        finish(db)
    shrink(db)


def wipe_segment(db: Db, segment: int) -> None:
    """Remove a segment's messages by erased authors and in erased channels, and rebuild its search index."""
    from bot.archive.write import reindexing  # it loads NumPy, which an import does without

    with enlarge_cache(db), transaction(db):
        if fetch_value(db, "SELECT NOT indexed_again FROM unwiped WHERE segment = ?", segment):
            blocks.drop(db, _ERASED_AUTHORS)  # or else they would be searched and rewritten for each segment
            rows.remove(db, _select_erased(db, segment))
            reindexing.rebuild(db, segment)
            db.execute("UPDATE unwiped SET indexed_again = 1 WHERE segment = ?", (segment,))


def finish(db: Db) -> None:
    """Clear the names that have no messages left, and the WAL."""
    with transaction(db):
        for table in ("authors", "channels"):
            if fetch_value(db, f"SELECT 1 FROM {table} WHERE NOT messages"):
                refill(db, table, "messages")
    vacuum_if_needed(db)
    _truncate_wal(db)
    db.execute("DELETE FROM unwiped WHERE indexed_again")


def is_sparse(db: Db) -> bool:
    """Return whether so many rows are blank that rewriting the file is worth its cost."""
    present = rows.get_last(db) - (meta.get(db, _DROPPED_ROWS) or 0)
    return present - _count_stored(db) > present * _MOST_BLANK_SHARE


def shrink(db: Db) -> None:
    """Give back the room of blank rows, if they are many. The last row stays, to keep its number used."""
    if not is_sparse(db):
        return
    with transaction(db):
        last = rows.get_last(db)
        db.execute("DELETE FROM messages WHERE tokens IS NULL AND id < ?", (last,))
        db.execute("DELETE FROM texts WHERE content IS NULL")
        db.execute("DELETE FROM token_blocks WHERE tokens IS NULL")
        meta.put(db, _DROPPED_ROWS, last - _count_stored(db))
        meta.put(db, rows.ROWS_HAVE_MOVED, True)
    vacuum_if_needed(db)


def vacuum_if_needed(db: Db) -> None:
    """Rewrite the file if rows have moved. That needs free disk space of twice its size."""
    if not meta.get(db, rows.ROWS_HAVE_MOVED):
        return
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    db.execute("PRAGMA temp_store = FILE")  # SQLCipher encrypts this one temporary file
    try:
        db.execute("VACUUM")
    finally:
        db.execute("PRAGMA temp_store = MEMORY")
    meta.put(db, rows.ROWS_HAVE_MOVED, False)
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _select_erased(db: Db, segment: int) -> str:
    """Write a query for a segment's erased messages. No index has a channel's in the order of their rows."""
    where = f"WHERE {search.select_range(segment)} AND"
    if fetch_value(db, f"SELECT EXISTS {_ERASED_CHANNELS}"):
        erased = f"(author IN {_ERASED_AUTHORS} OR channel IN {_ERASED_CHANNELS})"
        return f"SELECT id AS value FROM messages NOT INDEXED {where} {erased}"
    return f"SELECT id AS value FROM messages INDEXED BY messages_by_author {where} author IN {_ERASED_AUTHORS}"


def _count_stored(db: Db) -> int:
    return int(fetch_value(db, "SELECT total(messages) FROM channels"))


def _truncate_wal(db: Db) -> None:
    if fetch_value(db, "PRAGMA wal_checkpoint(TRUNCATE)"):
        raise ArchiveBusy(
            "The text is out of use, but another program is reading the archive, so traces of it remain on "
            "disk. They will be wiped once that program has finished."
        )
