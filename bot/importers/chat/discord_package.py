"""Discord's data package: one person's own messages, a folder a channel."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from bot.importers.chat import plain_csv
from bot.importers.context import Context, parse_discord_id
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import ChannelKind, Message

CSV_COLUMNS = {"id", "timestamp", "contents"}

_THREADS = {
    **dict.fromkeys(("10", "11", "ANNOUNCEMENT_THREAD", "NEWS_THREAD", "PUBLIC_THREAD"), ChannelKind.THREAD),
    **dict.fromkeys(("12", "PRIVATE_THREAD"), ChannelKind.PRIVATE_THREAD),
}
_CHANNEL_FOLDER = re.compile(r"c?(\d{17,19})")


class _Owner(Struct):
    username: str
    id: str | int | None = None
    global_name: str | None = None


class _Guild(Struct):
    id: str | int | None = None


class _Channel(Struct):
    id: str | int | None = None
    type: str | int | None = None
    name: str | None = None
    parent_id: str | int | None = None
    guild: _Guild | None = None


class _Entry(Struct, rename="pascal"):
    id: str | int = field(name="ID")
    timestamp: str
    contents: str | None


def read_json(source: Source, context: Context) -> Iterator[Message]:
    """Read a channel of a newer package."""
    rows = (
        (str(entry.id), context.read_time_ms(source, place, entry.timestamp), entry.contents or "")
        for place, entry in json_stream.read_items(source, "item", _Entry)
    )
    return _make_messages(source, context, rows)


def read_csv(source: Source, context: Context) -> Iterator[Message]:
    """Read a channel of an older package."""
    rows = (
        (row["id"].strip(), sent_at, row["contents"])
        for _, row, sent_at in plain_csv.read_timed_rows(source, context, ["timestamp"])
    )
    return _make_messages(source, context, rows)


def _make_messages(source: Source, context: Context, rows: Iterable[tuple[str, int, str]]) -> Iterator[Message]:
    owner, channel = _find_owner(source, context), _find_channel(source)
    name = channel.name or context.options.channel or _look_up_name(source, context, channel)
    kind = _THREADS.get(str(channel.type).removeprefix("GUILD_"), ChannelKind.CHAT)
    for own_id, sent_at, content in rows:
        yield Message(
            id=own_id or None,
            channel=name,
            channel_id=parse_discord_id(channel.id),
            parent_id=None if kind is ChannelKind.CHAT else parse_discord_id(channel.parent_id),
            kind=kind,
            from_discord=True,
            guild_id=parse_discord_id(channel.guild.id) if channel.guild else None,
            author=owner.global_name or owner.username,
            author_id=parse_discord_id(owner.id),
            handle=owner.username if owner.global_name else None,
            content=content,
            sent_at=sent_at,
        )


def _find_owner(source: Source, context: Context) -> _Owner:
    # The account's folder is named in the owner's language.
    if account := next(source.find_nearby(2, "*/user.json"), None):
        return context.load_once(account, lambda file: json_stream.read_first(file, "", _Owner))
    return _Owner(context.author or "package owner")


def _find_channel(source: Source) -> _Channel:
    if described := next(source.find_nearby(0, "channel.json"), None):
        return json_stream.read_first(described, "", _Channel)
    folder = _CHANNEL_FOLDER.fullmatch(source.path.parent.name)
    return _Channel(folder[1] if folder else None)


def _look_up_name(source: Source, context: Context, channel: _Channel) -> str:
    if index := next(source.find_nearby(1, "index.json"), None):
        names = context.load_once(index, lambda file: json_stream.read_first(file, "", dict[str, object]))
        if name := names.get(str(channel.id)):
            return str(name)
    return source.path.parent.name
