"""How far each channel's history has been read. Every position is a snowflake."""

from typing import NamedTuple

from bot.archive.db.connection import Db, fetch_column
from bot.records import time_of


class Cursor(NamedTuple):
    """A scan reads a channel newest first, from `scan_top` down to `complete_to`."""

    channel_id: int
    parent_id: int | None = None
    complete_to: int = 0  # everything up to here has been read
    scan_top: int | None = None  # set while a scan is unfinished
    scan_before: int | None = None  # where that scan goes on
    sweep_before: int | None = None  # where the slow search for old edits and deletes goes on


def get_cursor(db: Db, channel_id: int) -> Cursor | None:
    row = db.execute("SELECT * FROM cursors WHERE channel_id = ?", (channel_id,)).fetchone()
    return Cursor(*row) if row else None


def set_sweep(db: Db, channel_id: int, before: int | None) -> None:
    db.execute("UPDATE cursors SET sweep_before = ? WHERE channel_id = ?", (before, channel_id))


def save(db: Db, cursor: Cursor) -> None:
    db.execute(
        """INSERT INTO cursors VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
        SET complete_to = max(complete_to, ?3), scan_top = ?4, scan_before = ?5, sweep_before = ?6""",
        cursor,
    )


def advance(db: Db, channel_id: int, snowflake: int) -> None:
    db.execute("UPDATE cursors SET complete_to = max(complete_to, ?) WHERE channel_id = ?", (snowflake, channel_id))


def list_logged_ids(db: Db, channel_id: int, before: int | None, limit: int) -> list[int]:
    """List the newest stored messages before a snowflake that Discord once showed the bot, newest first."""
    before = before or (1 << 63) - 1
    found = fetch_column(
        db,
        """SELECT snowflake AS value FROM messages INDEXED BY messages_by_channel CROSS JOIN originals USING (id)
        WHERE channel = (SELECT id FROM channels WHERE discord_id = ? AND live) AND sent_at <= ?
        AND live AND snowflake < ? ORDER BY sent_at DESC LIMIT ?""",
        *(channel_id, time_of(before), before, limit),
    )
    return sorted(found, reverse=True)
