"""ramblebot's own format: one JSON object a line, or an array of them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from bot.importers.context import Context, parse_discord_id
from bot.importers.dates import EPOCH, MILLISECOND
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import ChannelKind, Message


class _Record(msgspec.Struct, gc=False):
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


_EARLIEST_MS, _LATEST_MS = ((end.replace(tzinfo=UTC) - EPOCH) // MILLISECOND for end in (datetime.min, datetime.max))
_decode = msgspec.json.Decoder(_Record).decode
_parse_id = lru_cache(maxsize=4096)(parse_discord_id)


def read(source: Source, context: Context) -> Iterator[Message]:
    """Read one record a line."""
    return _convert(source, context, "line", _decode_lines(source))


def read_array(source: Source, context: Context) -> Iterator[Message]:
    """Read the same records from one JSON array."""
    records = (record for _, record in json_stream.read_items(source, "item", _Record))
    return _convert(source, context, "entry", enumerate(records, 1))


def _decode_lines(source: Source) -> Iterator[tuple[int, _Record]]:
    for number, line in enumerate(source.read_lines(), 1):
        try:
            yield number, _decode(line)
        except (msgspec.DecodeError, RecursionError):
            try:
                if line := line.lstrip("\ufeff").strip():
                    yield number, _decode(json_stream.mend_surrogates(line))
            except (msgspec.DecodeError, RecursionError) as error:
                raise source.error(f"line {number}", error) from error


def _convert(source: Source, context: Context, unit: str, records: Iterator[tuple[int, _Record]]) -> Iterator[Message]:
    """Make messages of records. This is the hot path of large imports, so the common case makes few calls."""
    default_channel, from_iso = context.name_channel_after(source), datetime.fromisoformat
    for number, row in records:
        stamp: Any = row.timestamp
        try:
            sent_at = (from_iso(stamp) - EPOCH) // MILLISECOND
        except (TypeError, ValueError):  # no zone, a number, or another spelling
            sent_at = context.read_time_ms(source, f"{unit} {number}", stamp)
        if not _EARLIEST_MS <= sent_at <= _LATEST_MS:
            raise source.error(f"{unit} {number}", f"the time {stamp} is out of range")
        channel = default_channel if row.channel is None else row.channel
        author, edited = row.author or context.author, row.edited_timestamp
        message = Message(
            channel=channel.strip(),
            author=author.strip(),
            content=row.content or "",
            sent_at=sent_at,
            id=None if row.id is None else str(row.id),
            channel_id=None if row.channel_id is None else _parse_id(str(row.channel_id)),
            author_id=None if row.author_id is None else _parse_id(str(row.author_id)),
            parent_id=None if row.parent_id is None else _parse_id(str(row.parent_id)),
            guild_id=None if row.guild_id is None else _parse_id(str(row.guild_id)),
            kind=row.kind,
            handle=row.handle,
            edited_at=context.read_time_ms(source, f"{unit} {number}", edited) if edited else 0,
            reply_to=None if row.reply_to is None else str(row.reply_to),
        )
        if message.channel != channel or message.author != author:
            message = replace(message, earlier_reading=replace(message, channel=channel, author=author))
        yield message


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
