"""DiscordChatExporter's JSON and CSV, one channel a file."""

import re
from collections.abc import Iterator

from msgspec import Struct

from bot.importers.chat import plain_csv
from bot.importers.context import BOT, NOTICE, Context, parse_discord_id
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import ChannelKind, Message

CSV_COLUMNS = {"authorid", "author", "date", "content"}

_REPLY = {"Reply", "19"}
_TYPED = {"Default", "0", *_REPLY}  # versions that lack a type's name write its number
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
_SNOWFLAKE = re.compile(r"(?<!\d)\d{17,19}(?!\d)")
_DISCRIMINATOR = re.compile(r"#\d{4}$")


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


class _Reference(Struct, rename="camel"):
    message_id: str | int | None = None


class _Entry(Struct, rename="camel"):
    id: str | int
    timestamp: str
    author: _Author
    content: str | None
    type: str | int = "Default"
    timestamp_edited: str | None = None
    reference: _Reference | None = None  # also what was forwarded or crossposted


def read_json(source: Source, context: Context) -> Iterator[Message]:
    """Read a channel, with Discord's IDs for everything."""
    channel = json_stream.read_first(source, "channel", _Channel)
    kind = _THREADS.get(str(channel.type), ChannelKind.CHAT)
    # Direct messages have the server 0, which is no ID.
    guild_id = parse_discord_id(json_stream.read_opening(source, "guild.id"))
    for place, entry in json_stream.read_items(source, "messages.item", _Entry):
        author = entry.author
        reply_to = entry.reference.message_id if entry.reference and str(entry.type) in _REPLY else None
        if str(entry.type) not in _TYPED:
            context.skipped[NOTICE] += 1
        elif author.is_bot:
            context.skipped[BOT] += 1
        else:
            yield Message(
                id=str(entry.id),
                channel=channel.name or context.name_channel_after(source),
                channel_id=parse_discord_id(channel.id),
                parent_id=None if kind is ChannelKind.CHAT else parse_discord_id(channel.category_id),
                kind=kind,
                guild_id=guild_id,
                from_discord=True,
                author=author.nickname or author.name,
                author_id=parse_discord_id(author.id),
                handle=author.name if author.nickname and author.nickname != author.name else None,
                content=entry.content or "",
                sent_at=context.read_time_ms(source, place, entry.timestamp),
                edited_at=context.read_time_ms(source, place, entry.timestamp_edited),
                reply_to=str(reply_to) if reply_to else None,
            )


def read_csv(source: Source, context: Context) -> Iterator[Message]:
    """Read a channel, which only the file's name identifies. Messages have no IDs."""
    named = _FILE_NAME.match(source.path.stem)
    channel = (context.options.channel or named[1]) if named else context.name_channel_after(source)
    ids = [named[2]] if named else _SNOWFLAKE.findall(source.path.stem)  # a server's ID comes before its channel's
    channel_id = parse_discord_id(ids[-1]) if ids else None
    if not channel_id:
        context.remark = "with no channel ID in its name, so never quoted on Discord"
    for place, row, sent_at in plain_csv.read_timed_rows(source, context, ["date"]):
        if _CSV_NOTICE.fullmatch(row["content"]):
            context.skipped[NOTICE] += 1
            continue
        yield Message(
            channel=channel,
            channel_id=channel_id,
            from_discord=True,
            author=_DISCRIMINATOR.sub("", row["author"].strip()),
            author_id=plain_csv.parse_whole_id(source, place, row["authorid"]),
            content=row["content"],
            sent_at=sent_at,
            has_zone=plain_csv.names_zone(row["date"]),
        )
