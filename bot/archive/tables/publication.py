"""Which imported text may be quoted anywhere on the server.

Publication belongs to an import and ends with it. Text with a Discord channel ID follows that channel's audience,
and is closed where the channel cannot be found, since it may be a staff thread that was archived or a ticket that
was deleted. An import can publish such text only if it comes from another server or the operator names its channel.
"""

from dataclasses import dataclass

from bot.archive.db.connection import Db, fetch_value
from bot.archive.tables import channels, rows
from bot.records import ChannelKind, Message


@dataclass(frozen=True)
class Publication:
    """What the operator has asked one import to publish."""

    guild_id: int  # of the archive; 0 is the terminal's, which belongs to no server
    public: bool = False
    channel_ids: frozenset[int] = frozenset()

    def covers(self, message: Message) -> bool:
        """Return whether the import publishes this message."""
        if message.channel_id is None:
            return self.public and not message.from_discord
        from_another_server = bool(self.guild_id) and message.guild_id not in (None, self.guild_id)
        return message.channel_id in self.channel_ids or (self.public and from_another_server)


def publish_later(db: Db, query: str) -> None:
    """Note stored messages, by a query for their rows, that the running import will publish if it succeeds."""
    db.execute(f"INSERT OR IGNORE INTO to_publish SELECT id FROM originals WHERE id IN ({query}) AND NOT live")


def publish_noted(db: Db, import_id: int) -> None:
    """Move the noted messages that are not public yet to the import's own rows of their channels."""
    closed = db.execute(
        f"""SELECT id, discord_id, name, kind FROM channels WHERE NOT {channels.IS_PUBLIC} AND published_by IS NOT ?
        AND {channels.NOT_ERASED} AND id IN (SELECT channel FROM messages WHERE id IN to_publish)""",
        (import_id,),
    ).fetchall()
    for row, discord_id, name, kind in closed:
        example = Message(channel=name, channel_id=discord_id, kind=ChannelKind(kind), author="", content="")
        rows.move(db, "+id IN to_publish", row, channels.make_row(db, example, published_by=import_id))


def count_published(db: Db, import_id: int) -> dict[str, int]:
    """Count the messages that an import publishes, by the name of their channel or document."""
    query = "SELECT name, sum(messages) FROM channels WHERE published_by = ? AND messages GROUP BY 1 ORDER BY 2 DESC"
    return dict(db.execute(query, (import_id,)).fetchall())


def has_imported_text(db: Db, channel_id: int) -> bool:
    return bool(
        fetch_value(db, f"SELECT 1 FROM originals WHERE id IN ({select_rows_in_channel(channel_id)}) AND NOT live")
    )


def select_rows_in_channel(channel_id: int) -> str:
    return f"SELECT id FROM messages WHERE channel IN (SELECT id FROM channels WHERE discord_id = {channel_id:d})"
