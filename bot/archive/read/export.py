"""Reads messages back as they were typed. It checks no audience: replies get theirs through `view`."""

import gzip
from collections.abc import Iterator

from bot.archive.db.connection import Db, listed
from bot.archive.tables import people
from bot.importers.chat.jsonl import to_line
from bot.records import ChannelKind, Message, Person

_PART_BYTES = 8_000_000  # at most; safely under Discord's upload limit
_BATCH_BYTES = 1 << 18
_SELECT = """
    SELECT m.id, c.name, a.name, content, sent_at, coalesce(source_id, position), c.discord_id, a.person,
        c.parent_id, c.kind, a.handle, edited_at, c.live, CAST(reply_to AS TEXT)
    FROM messages m CROSS JOIN originals USING (id)
    CROSS JOIN channels c ON c.id = m.channel CROSS JOIN authors a ON a.id = m.author"""


def messages_by_row(db: Db, clauses: str, guild_id: int = 0) -> Iterator[tuple[int, Message]]:
    for row, channel, author, content, sent_at, source_id, *details in db.execute(f"{_SELECT} {clauses}"):
        channel_id, key, parent_id, kind, handle, edited_at, live, reply_to = details
        message = Message(
            channel=channel,
            author=author,
            content=content,
            sent_at=sent_at,
            id=str(source_id),
            channel_id=channel_id,
            author_id=people.person_of(key, author).id,
            parent_id=parent_id,
            kind=ChannelKind(kind),
            handle=handle,
            edited_at=edited_at,
            reply_to=reply_to,
            guild_id=guild_id if guild_id and live else None,  # an imported channel may be another server's
        )
        yield row, message


def messages(db: Db, author: Person | None = None, guild_id: int = 0) -> Iterator[Message]:
    """Oldest first; the order of arrival breaks ties."""
    only = f"WHERE m.author IN {listed(people.author_rows(db, [people.key_of(author)]))}" if author else ""
    return (message for _, message in messages_by_row(db, f"{only} ORDER BY sent_at, m.id", guild_id))


def personal_files(db: Db, author: Person) -> tuple[int, dict[str, bytes]]:
    """How many messages a person has, and files of them that are small enough to upload."""
    count, size, parts = 0, 0, [bytearray()]
    for batch in _batches(map(to_line, messages(db, author))):
        count, size = count + len(batch), size + sum(map(len, batch))
        packed = gzip.compress(b"".join(batch), compresslevel=3)
        if parts[-1] and len(parts[-1]) + len(packed) > _PART_BYTES:
            parts.append(bytearray())
        parts[-1] += packed
    if size <= _PART_BYTES // 4:  # by the size unpacked, since repetitive text shrinks a hundredfold
        return count, {"messages.jsonl": gzip.decompress(parts[0])} if count else {}
    return count, {f"messages-{number}.jsonl.gz": bytes(part) for number, part in enumerate(parts, 1)}


def _batches(lines: Iterator[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
