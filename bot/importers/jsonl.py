"""ramblebot's own format: one JSON object a line."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

import msgspec

from bot.records import ChannelKind, Message

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class _Line(msgspec.Struct, gc=False):
    content: str
    id: str | None = None
    channel: str = ""
    author: str = ""
    timestamp: datetime = _EPOCH
    author_id: str | int | None = None
    channel_id: str | int | None = None
    parent_id: str | int | None = None
    kind: ChannelKind = ChannelKind.CHAT
    handle: str | None = None


def _discord_id(value: str | int | None) -> int | None:
    return int(value) if str(value).isdecimal() and value and int(value) < 2**63 else None


def read(lines: Iterable[bytes]) -> Iterator[Message]:
    for row in map(msgspec.json.Decoder(_Line).decode, lines):
        yield Message(
            id=row.id,
            channel=row.channel,
            author=row.author,
            content=row.content,
            sent_at=(row.timestamp - _EPOCH) // _MILLISECOND,
            author_id=_discord_id(row.author_id),
            channel_id=_discord_id(row.channel_id),
            parent_id=_discord_id(row.parent_id),
            kind=row.kind,
            handle=row.handle,
        )


def to_line(message: Message) -> bytes:
    """One line of an export, with its newline."""
    row = {
        "id": message.id,
        "channel": message.channel,
        "author": message.author,
        "timestamp": _EPOCH + message.sent_at * _MILLISECOND,
        "content": message.content,
    }
    for key in ("author_id", "channel_id", "parent_id", "handle"):
        if (value := getattr(message, key)) is not None:
            row[key] = str(value)
    if message.kind is not ChannelKind.CHAT:
        row["kind"] = message.kind
    return msgspec.json.encode(row) + b"\n"
