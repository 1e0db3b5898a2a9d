"""ramblebot's own format: one JSON object a line."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import msgspec

from bot.importers.context import Context, discord_id
from bot.importers.dates import EPOCH, MILLISECOND
from bot.importers.files.json_stream import mend_surrogates
from bot.importers.files.source import Source
from bot.records import ChannelKind, Message


class _Line(msgspec.Struct, gc=False):
    content: str | None
    id: str | int | None = None
    channel: str | None = None
    author: str | None = None
    timestamp: str | float | None = None
    author_id: Any = None
    channel_id: Any = None
    parent_id: Any = None
    guild_id: Any = None
    kind: ChannelKind = ChannelKind.CHAT
    handle: str | None = None
    reply_to: str | int | None = None
    edited_timestamp: str | float | None = None


_EARLIEST, _LATEST = ((end.replace(tzinfo=UTC) - EPOCH) // MILLISECOND for end in (datetime.min, datetime.max))
_decode = msgspec.json.Decoder(_Line).decode
_known_id = lru_cache(maxsize=4096)(discord_id)


def read(source: Source, context: Context) -> Iterator[Message]:
    """The hot path of large imports, so the common case makes as few calls as it can."""
    channel, author = context.channel(source), context.author
    read_time, order = context.clock.read, context.options.date_order
    from_iso = datetime.fromisoformat
    number = 0
    for lines in source.line_blocks(newline="\n"):
        for line in lines:
            number += 1
            try:
                try:
                    row = _decode(line)
                except msgspec.DecodeError:
                    if not (line := line.lstrip("\ufeff").strip()):
                        continue
                    row = _decode(mend_surrogates(line))
                stamp: Any = row.timestamp
                try:
                    sent_at = (from_iso(stamp) - EPOCH) // MILLISECOND
                except (TypeError, ValueError):  # no zone, a number, or another spelling
                    sent_at = read_time(stamp, order)
                if not _EARLIEST <= sent_at <= _LATEST:
                    raise ValueError(f"the time {stamp} is out of range")
                edited_at = read_time(row.edited_timestamp, order) if row.edited_timestamp else 0
            except (ValueError, msgspec.DecodeError, RecursionError) as error:
                raise source.error(f"line {number}", error) from error
            yield Message(
                channel=channel if row.channel is None else row.channel,
                author=row.author or author,
                content=row.content or "",
                sent_at=sent_at,
                id=None if row.id is None else str(row.id),
                channel_id=None if row.channel_id is None else _known_id(str(row.channel_id)),
                author_id=None if row.author_id is None else _known_id(str(row.author_id)),
                parent_id=None if row.parent_id is None else _known_id(str(row.parent_id)),
                guild_id=None if row.guild_id is None else _known_id(str(row.guild_id)),
                kind=row.kind,
                handle=row.handle,
                edited_at=edited_at,
                reply_to=None if row.reply_to is None else str(row.reply_to),
            )


def to_line(message: Message) -> bytes:
    """One line of an export, with its newline."""
    row = {
        "id": message.id,
        "channel": message.channel,
        "author": message.author,
        "timestamp": _iso(message.sent_at),
        "content": message.content,
    }
    for key in ("author_id", "channel_id", "parent_id", "guild_id", "handle", "reply_to"):
        if (value := getattr(message, key)) is not None:
            row[key] = str(value)
    if message.kind != ChannelKind.CHAT:
        row["kind"] = message.kind
    if message.edited_at:
        row["edited_timestamp"] = _iso(message.edited_at)
    return msgspec.json.encode(row) + b"\n"


def _iso(millis: int) -> str:
    precision = "milliseconds" if millis % 1000 else "seconds"
    return (EPOCH + millis * MILLISECOND).isoformat(timespec=precision).replace("+00:00", "Z")
