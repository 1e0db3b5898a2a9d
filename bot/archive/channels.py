"""The channels, threads and documents that an archive has text from."""

from collections.abc import Collection

from msgspec import Struct

from bot.archive.connection import Db, column, listed, scalar
from bot.records import ChannelKind, Message


class Channel(Struct, frozen=True, gc=False):
    row: int
    discord_id: int | None
    parent_id: int | None
    name: str
    kind: str  # a ChannelKind
    public: bool
    live: bool
    messages: int
    tokens: int


def all_channels(db: Db) -> list[Channel]:
    return [Channel(*row) for row in db.execute("SELECT * FROM channels WHERE messages").fetchall()]


def known_ids(db: Db) -> set[int]:
    """Discord's IDs of the channels and threads that have been read or imported, and of their parents."""
    query = """SELECT discord_id AS value FROM channels UNION SELECT parent_id FROM channels
        UNION SELECT channel_id FROM cursors UNION SELECT parent_id FROM cursors"""
    return set(filter(None, column(db, query)))


def thread_ids(db: Db, parent_ids: Collection[int]) -> set[int]:
    """Archived ones too, which Discord does not list with their channel."""
    parents = listed(parent_ids)
    query = f"""SELECT discord_id AS value FROM channels WHERE parent_id IN {parents}
        UNION SELECT channel_id FROM cursors WHERE parent_id IN {parents}"""
    return set(column(db, query))


def row_for(db: Db, message: Message, *, live: bool = False, public: bool = False) -> int:
    """The row of a message's channel, made if need be.

    Without a Discord ID, public and private text of one name get a row each: publishing one file must not
    publish another.
    """
    if message.channel_id is None:
        identity = (message.channel, message.kind.value, public)
        query = "SELECT id FROM channels WHERE name = ? AND kind = ? AND public = ? AND +discord_id IS NULL"
        insert = "INSERT INTO channels (name, kind, public) VALUES (?, ?, ?)"
        return int(scalar(db, query, *identity) or db.execute(insert, identity).lastrowid or 0)
    details = (message.channel_id, message.parent_id, message.channel, message.kind.value)
    db.execute("INSERT OR IGNORE INTO channels (discord_id, parent_id, name, kind) VALUES (?, ?, ?, ?)", details)
    if live:
        db.execute(
            "UPDATE channels SET parent_id = ?2, name = ?3, kind = ?4, live = 1 WHERE discord_id = ?1",
            details,
        )
    return int(scalar(db, "SELECT id FROM channels WHERE discord_id = ?", message.channel_id))


def rename(db: Db, discord_id: int, name: str) -> None:
    db.execute("UPDATE channels SET name = ? WHERE discord_id = ?", (name, discord_id))


def is_writeup(channel: Channel) -> bool:
    return channel.kind != ChannelKind.CHAT
