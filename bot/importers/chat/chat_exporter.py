"""DiscordChatExporter's JSON and CSV, one channel a file."""

import re
from collections.abc import Iterator

from msgspec import Struct

from bot.importers.context import BOT, NOTICE, Context, discord_id
from bot.importers.files import json_stream, tables
from bot.importers.files.source import Source
from bot.records import ChannelKind, Message

CSV_COLUMNS = {"authorid", "author", "date", "content"}

_TYPED = {"Default", "Reply", "0", "19"}  # versions that lack a type's name write its number
_THREADS = {
    "GuildPublicThread": ChannelKind.THREAD,
    "GuildNewsThread": ChannelKind.THREAD,
    "GuildPrivateThread": ChannelKind.PRIVATE_THREAD,
}
# The CSV has no type column, so the exporter's own sentences are known by their wording.
_CSV_NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Started a call(?: that lasted [\d,.]+ minutes)?"
    r"|(?:Added|Removed) (?:a recipient|.{1,40} (?:to|from) the group)|Left the group"
    r"|Changed the channel (?:icon|name))\.|Changed the channel name: .*"
)
_FILE_NAME = re.compile(r"(?:.* - )?(.+) \[(\d{17,19})\]")
_DISCRIMINATOR = re.compile(r"#\d{4}$")


class _Guild(Struct):
    id: str | int | None = None


class _Channel(Struct, rename="camel"):
    id: str | int | None = None
    name: str | None = None
    type: str | int | None = None
    category_id: str | int | None = None


class _Author(Struct, rename="camel"):
    name: str
    id: str | int | None = None
    nickname: str | None = None
    is_bot: bool | None = False


class _Entry(Struct, rename="camel"):
    id: str | int
    timestamp: str
    author: _Author
    content: str | None
    type: str | int = "Default"
    timestamp_edited: str | None = None


def read_json(source: Source, context: Context) -> Iterator[Message]:
    channel = json_stream.first(source, "channel", _Channel)
    kind = _THREADS.get(str(channel.type), ChannelKind.CHAT)
    # Direct messages have the server 0, which is no ID.
    has_guild = "guild.id" in json_stream.key_paths(source.head)[0]
    guild_id = discord_id(json_stream.first(source, "guild", _Guild).id) if has_guild else None
    for place, entry in json_stream.items(source, "messages.item", _Entry):
        author = entry.author
        if str(entry.type) not in _TYPED:
            context.skipped[NOTICE] += 1
        elif author.is_bot:
            context.skipped[BOT] += 1
        else:
            yield Message(
                id=str(entry.id),
                channel=channel.name or context.channel(source),
                channel_id=discord_id(channel.id),
                parent_id=None if kind is ChannelKind.CHAT else discord_id(channel.category_id),
                kind=kind,
                guild_id=guild_id,
                author=author.nickname or author.name,
                author_id=discord_id(author.id),
                handle=author.name if author.nickname and author.nickname != author.name else None,
                content=entry.content or "",
                sent_at=context.time(source, place, entry.timestamp),
                edited_at=context.time(source, place, entry.timestamp_edited),
            )


def read_csv(source: Source, context: Context) -> Iterator[Message]:
    named = _FILE_NAME.match(source.path.stem)
    channel = (context.options.channel or named[1]) if named else context.channel(source)
    channel_id = discord_id(named[2]) if named else None
    for place, row, sent_at in tables.timed_rows(source, context, ["date"]):
        if _CSV_NOTICE.fullmatch(row["content"]):
            context.skipped[NOTICE] += 1
            continue
        yield Message(
            channel=channel,
            channel_id=channel_id,
            author=_DISCRIMINATOR.sub("", row["author"].strip()),
            author_id=tables.whole_id(source, place, row["authorid"]),
            content=row["content"],
            sent_at=sent_at,
        )
