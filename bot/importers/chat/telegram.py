"""Telegram Desktop's JSON, of one chat or a whole account."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct, field

from bot.importers import markup
from bot.importers.context import NOTICE, Context
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import Message

_STYLES: dict[str, Callable[[str], str]] = {
    "spoiler": markup.spoiler,
    "code": markup.inline_code,
    "pre": markup.code_block,
    "blockquote": markup.quote,
    "bold": partial(markup.styled, "**"),
    "italic": partial(markup.styled, "*"),
    "underline": partial(markup.styled, "__"),
    "strikethrough": partial(markup.styled, "~~"),
}


class _Span(Struct):
    type: str = "plain"
    text: str = ""


class _Entry(Struct):
    type: str
    id: int | str | None = None
    date: str | None = None
    date_unixtime: str | int | None = None
    sender: str | None = field(name="from", default=None)
    from_id: str | int | None = None
    text: str | list[str | _Span] | None = None


_TYPES: dict[str, Any] = {
    chat + key: kind
    for chat in ("", "chats.list.item.", "left_chats.list.item.")
    for key, kind in {"name": str | None, "type": str, "id": int | str, "messages.item": _Entry}.items()
}


def read(source: Source, context: Context) -> Iterator[Message]:
    chat: dict[str, Any] = {}
    channel = None
    for path, place, value in json_stream.records(source, _TYPES):
        if not isinstance(value, _Entry):
            key = path.rpartition(".")[2]
            if channel is not None or key in chat:  # the next chat has begun
                chat, channel = {}, None
            chat[key] = value
            continue
        channel = channel or _name(chat) or context.channel(source)
        if value.type != "message":
            context.skipped[NOTICE] += 1
            continue
        yield Message(
            id=None if value.id is None else str(value.id),
            channel=channel,
            author=value.sender or (f"Deleted account {value.from_id}" if value.from_id else context.author),
            content=_flatten(value.text or ""),
            sent_at=context.time(source, place, value.date_unixtime or value.date),
        )


def _name(chat: dict[str, Any]) -> str | None:
    if chat.get("type") == "saved_messages":
        return "Saved Messages"
    return chat.get("name") or (f"Chat {chat['id']}" if "id" in chat else None)


def _flatten(text: str | list[str | _Span]) -> str:
    if isinstance(text, str):
        return text
    parts: list[str] = []
    after_quote = False
    for item in text:
        span = _Span(text=item) if isinstance(item, str) else item
        if not (part := _STYLES.get(span.type, str)(span.text)):
            continue
        is_quote = span.type == "blockquote"
        # Discord's quotes are whole lines.
        if parts and (is_quote or after_quote) and "\n" not in (parts[-1][-1], part[0]):
            parts.append("\n")
        parts.append(part)
        after_quote = is_quote
    return "".join(parts)
