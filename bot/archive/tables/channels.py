"""The channels, threads and documents that an archive has text from."""

from collections.abc import Collection

from msgspec import Struct

from bot.archive.db.connection import Db, fetch_column, fetch_rows, fetch_value, to_sql_list
from bot.archive.tables.people import digest
from bot.records import ChannelKind, Message, well_formed

IS_PUBLIC = "(coalesce(published_by, 0) IN (SELECT id FROM imports WHERE added IS NOT NULL))"
ERASED = "erased"  # the `kind` of a row whose messages are out of use, and await the wipe
NOT_ERASED = f"kind != '{ERASED}'"


class Channel(Struct, frozen=True, gc=False):
    """A channel's unpublished text, or what one import has published of it."""

    row: int
    discord_id: int | None
    parent_id: int | None
    name: str
    kind: str  # a ChannelKind, or ERASED
    public: bool
    live: bool
    messages: int
    tokens: int


def list_channels(db: Db, *, with_erased: bool = False) -> list[Channel]:
    columns = f"id, discord_id, parent_id, name, kind, {IS_PUBLIC}, live, messages, tokens"
    query = f"SELECT {columns} FROM channels WHERE messages AND ({NOT_ERASED} OR ?)"
    return [Channel(*row) for row in fetch_rows(db, 9, query, with_erased)]


def list_known_ids(db: Db) -> set[int]:
    """List Discord's IDs of the channels and threads that have been read or imported, and of their parents."""
    query = """SELECT discord_id AS value FROM channels UNION SELECT parent_id FROM channels
        UNION SELECT channel_id FROM cursors UNION SELECT parent_id FROM cursors"""
    return set(filter(None, fetch_column(db, query)))


def list_thread_ids(db: Db, parent_ids: Collection[int]) -> set[int]:
    """List the IDs of channels' threads, also archived ones, which Discord does not list with their channel."""
    parents = to_sql_list(parent_ids)
    query = f"""SELECT discord_id AS value FROM channels WHERE parent_id IN {parents}
        UNION SELECT channel_id FROM cursors WHERE parent_id IN {parents}"""
    return set(fetch_column(db, query))


def make_row(db: Db, message: Message, *, live: bool = False, published_by: int | None = None) -> int:
    """Find or make the row for a message's channel and the import that publishes it."""
    whereabouts = (message.channel_id, message.parent_id, message.channel, message.kind.value)
    if message.channel_id is None:
        same_channel = "name = ?3 AND kind = ?4 AND +discord_id IS NULL"
    else:
        # A channel's rows agree on where it is. Discord knows best, and then an export that names its parent.
        same_channel = "discord_id = ?1"
        better_known = "1" if live else "NOT live AND parent_id IS NULL AND ?2"
        update = f"UPDATE channels SET parent_id = ?2, name = ?3, kind = ?4 WHERE {same_channel} AND {better_known}"
        db.execute(update, whereabouts)
        known = f"SELECT discord_id, parent_id, name, kind FROM channels WHERE {same_channel}"
        whereabouts = db.execute(known, whereabouts[:1]).fetchone() or whereabouts
    row = fetch_value(
        db, f"SELECT id FROM channels WHERE {same_channel} AND published_by IS ?5", *whereabouts, published_by
    )
    if row is None:
        insert = "INSERT INTO channels (discord_id, parent_id, name, kind, published_by) VALUES (?, ?, ?, ?, ?)"
        row = db.execute(insert, (*whereabouts, published_by)).lastrowid
    if live:
        db.execute("UPDATE channels SET live = 1 WHERE id = ?", (row,))
    return int(row or 0)


def rename(db: Db, discord_id: int, name: str) -> None:
    db.execute("UPDATE channels SET name = ? WHERE discord_id = ?", (well_formed(name), discord_id))


def mark_erased(db: Db, rows: Collection[int]) -> None:
    """Make rows belong to no channel, so that whatever is learned or imported later gets new ones."""
    db.execute(
        f"""UPDATE channels SET kind = '{ERASED}', name = '', discord_id = NULL, parent_id = NULL, published_by = NULL,
        live = 0, copies_until = 0 WHERE id IN {to_sql_list(rows)}"""
    )


def identify(channel: Channel) -> int | tuple[str, str]:
    """Return what all the rows of one channel have in common."""
    return channel.discord_id or (channel.name, channel.kind)


def make_key(channel: Channel) -> int:
    """Make a number that identifies a channel in any copy of the archive, and does not hold its name."""
    return channel.discord_id or digest(f"{channel.name}\0{channel.kind}")


def is_writeup(channel: Channel) -> bool:
    return channel.kind != ChannelKind.CHAT
