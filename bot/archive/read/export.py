"""Reads messages back as they were typed. It checks no audience: replies get theirs through `view`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from bot.archive.db.connection import Db, fetch_column, fetch_rows, to_sql_list
from bot.archive.tables import channels, people
from bot.records import ChannelKind, Message, Person

_SELECT = f"""
    SELECT m.id, c.name, a.name, content, sent_at, coalesce(snowflake, source_id), c.discord_id, a.user_id,
        c.parent_id, c.kind, a.handle, edited_at, c.live, CAST(reply_to AS TEXT)
    FROM messages m CROSS JOIN originals USING (id) CROSS JOIN texts USING (id)
    CROSS JOIN channels c ON c.id = m.channel AND {channels.NOT_ERASED}
    CROSS JOIN authors a ON a.id = m.author AND NOT a.erased"""
_COLUMNS = 14
_OLDEST_FIRST = "ORDER BY sent_at, m.id"  # the order of arrival breaks ties


def read_where(db: Db, clauses: str, *parameters: object) -> dict[int, Message]:
    """Read the messages that some SQL clauses on `m` select, by row."""
    return dict(_convert(fetch_rows(db, _COLUMNS, f"{_SELECT} {clauses}", *parameters)))


def read_all(db: Db, guild_id: int = 0) -> Iterator[Message]:
    """Yield every message, oldest first."""
    return (message for _, message in _convert(db.execute(f"{_SELECT} {_OLDEST_FIRST}"), guild_id))


def read_rows(db: Db, rows: list[int]) -> list[Message]:
    """Read those of these messages that are still stored, oldest first."""
    return list(read_where(db, f"WHERE m.id IN {to_sql_list(rows)} {_OLDEST_FIRST}").values())


def list_rows(db: Db, author: Person) -> list[int]:
    """List the rows of a person's messages, oldest first."""
    authors = to_sql_list(people.list_author_rows(db, [people.key_of(author)]))
    in_use = f"+channel IN (SELECT id FROM channels WHERE {channels.NOT_ERASED})"
    query = f"SELECT id AS value FROM messages m WHERE author IN {authors} AND {in_use} {_OLDEST_FIRST}"
    return fetch_column(db, query)


def _convert(found: Iterable[Sequence[Any]], guild_id: int = 0) -> Iterator[tuple[int, Message]]:
    for row, channel, author, content, sent_at, message_id, *details in found:
        channel_id, author_id, parent_id, kind, handle, edited_at, live, reply_to = details
        message = Message(
            channel=channel,
            author=author,
            content=content,
            sent_at=sent_at,
            id=str(message_id),
            channel_id=channel_id,
            author_id=author_id,
            parent_id=parent_id,
            kind=ChannelKind(kind),
            handle=handle,
            edited_at=edited_at,
            reply_to=reply_to,
            guild_id=guild_id if guild_id and live else None,  # an imported channel may be another server's
        )
        yield row, message
