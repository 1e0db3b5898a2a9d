"""Telegram Desktop's JSON, of one chat or a whole account."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from bot.importers import markup
from bot.importers.context import NOTICE, Context, Namesakes
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import Message

_STYLES: dict[str, Callable[[str], str]] = {
    "spoiler": markup.spoiler,
    "code": markup.inline_code,
    "pre": markup.code_block,
    "blockquote": markup.quote,
    "quote": markup.quote,
    "bold": partial(markup.styled, "**"),
    "italic": partial(markup.styled, "*"),
    "underline": partial(markup.styled, "__"),
    "strikethrough": partial(markup.styled, "~~"),
}
_MESSAGE = "messages.item"
# What each path means, wherever in the file a chat may stand.
_CHAT_KEYS = {
    chat + key: key for chat in ("", "chats.list.item.", "left_chats.list.item.") for key in ("name", "type", "id")
} | {chat + _MESSAGE: _MESSAGE for chat in ("", "chats.list.item.", "left_chats.list.item.")}
_ID_DIGITS = 5  # enough to tell namesakes apart, and too few to be taken for a phone number


class _Span(Struct):
    """A stretch of styled text or, in a rich message, a block that may hold others."""

    type: str = "plain"
    text: "str | _Span | list[str | _Span] | None" = None
    blocks: "list[_Span] | None" = None
    items: "list[_Span] | None" = None


class _Entry(Struct):
    type: str
    id: int | str | None = None
    date: str | None = None
    date_unixtime: str | int | None = None
    sender: str | None = field(name="from", default=None)
    from_id: str | int | None = None
    text: str | list[str | _Span] | None = None
    rich_message: _Span | None = None
    reply_to_message_id: int | str | None = None
    reply_to_peer_id: int | str | None = None  # set if that message is in another chat


def read(source: Source, context: Context) -> Iterator[Message]:
    """Read the messages of every chat in the file."""
    chat: dict[str, Any] = {}

    def follow_chats(events: json_stream.Events) -> json_stream.Events:
        """Keep `chat` up to date, and give the messages of all chats one path."""
        for event in events:
            if key := _CHAT_KEYS.get(event[0]):
                if key != _MESSAGE and (_MESSAGE in chat or key in chat):  # the next chat has begun
                    chat.clear()
                chat[key], event = event[2], (key, *event[1:])
            yield event

    namesakes = Namesakes()
    entries = json_stream.read_items(source, _MESSAGE, _Entry, follow_chats)
    if "messages" in json_stream.list_paths(source.head)[0]:
        next(entries, None)  # one chat needs following only to its first message, and the rest is quicker without
        entries = json_stream.read_items(source, _MESSAGE, _Entry)
    for place, entry in entries:
        if entry.type != "message":
            context.skipped[NOTICE] += 1
            continue
        name = entry.sender or (f"Deleted account {entry.from_id}" if entry.from_id else context.author)
        reply_to = None if entry.reply_to_peer_id else entry.reply_to_message_id
        message = Message(
            id=None if entry.id is None else str(entry.id),
            channel=_name_chat(chat) or context.name_channel_after(source),
            author=namesakes.tell_apart(name, str(entry.from_id)[-_ID_DIGITS:]) if entry.from_id else name,
            content=_flatten(entry.text or entry.rich_message),
            sent_at=context.read_time_ms(source, place, entry.date_unixtime or entry.date),
            reply_to=None if reply_to is None else str(reply_to),
        )
        context.changeable_name = context.changeable_name or message.channel
        yield message if message.author == name else replace(message, earlier_reading=replace(message, author=name))


def _name_chat(chat: dict[str, Any]) -> str | None:
    if chat.get("type") == "saved_messages":
        return "Saved Messages"
    return str(chat.get("name") or "") or (f"Chat {chat['id']}" if "id" in chat else None)


def _flatten(text: str | _Span | list[str | _Span] | None) -> str:
    """Write styled text in Discord's markdown."""
    if isinstance(text, _Span):
        lines = filter(None, map(_flatten, [text.text, *(text.blocks or ()), *(text.items or ())]))
        return _STYLES.get(text.type, str)("\n".join(lines))
    if not isinstance(text, list):
        return text or ""
    parts: list[str] = []
    after_quote = False
    for span in text:
        if not (part := _flatten(span)):
            continue
        is_quote = isinstance(span, _Span) and span.type == "blockquote"
        # Discord's quotes are whole lines.
        if parts and (is_quote or after_quote) and "\n" not in (parts[-1][-1], part[0]):
            parts.append("\n")
        parts.append(part)
        after_quote = is_quote
    return "".join(parts)
