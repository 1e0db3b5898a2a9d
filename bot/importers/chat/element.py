"""Element's JSON export of one Matrix room."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from bot.importers import markup
from bot.importers.context import ACTION, BOT, MEDIA, NOTICE, Context, Namesakes
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import Message

_SKIPPED = {"m.notice": BOT, "m.emote": ACTION}
_QUOTED_ORIGINAL = re.compile(r"\A> .*\n(?:>.*\n)*\n?")  # with which older clients begin a reply


class _Event(Struct):
    type: str = ""
    sender: str = ""
    event_id: str | None = None
    sent_at_ms: int = field(name="origin_server_ts", default=0)
    content: dict[str, Any] = {}  # of any shape, since any client may have written it


def read(source: Source, context: Context) -> Iterator[Message]:
    """Read a room's messages as last edited. Authors go by their user names, which unlike display names last."""
    name = json_stream.read_opening(source, "room_name")
    channel = context.changeable_name = str(name or "").strip() or context.name_channel_after(source)
    events = list(json_stream.read_items(source, "messages.item", _Event))
    edits = {
        (event.sender, str(_look_up(event.content, "m.relates_to", "event_id"))): new
        for _, event in events
        if isinstance(new := event.content.get("m.new_content"), dict)
    }
    namesakes = Namesakes()
    for place, event in events:
        content = edits.get((event.sender, str(event.event_id)), event.content)
        if event.type not in ("m.room.message", "m.room.encrypted", "m.sticker") or "m.new_content" in content:
            context.skipped[NOTICE] += 1
        elif (text := _find_typed_text(content)) is None:
            context.skipped[_SKIPPED.get(str(content.get("msgtype")), MEDIA)] += 1
        else:
            user, _, server = event.sender.removeprefix("@").partition(":")
            reply_to = _look_up(event.content, "m.relates_to", "m.in_reply_to", "event_id")
            text = _QUOTED_ORIGINAL.sub("", text) if reply_to else text
            yield Message(
                id=event.event_id,
                channel=channel,
                author=namesakes.tell_apart(user, server) or context.author,
                # The plain text does not show where a spoiler is, so all of it is hidden.
                content=markup.spoiler(text) if "data-mx-spoiler" in str(content.get("formatted_body")) else text,
                sent_at=context.read_time_ms(source, place, event.sent_at_ms),
                reply_to=reply_to if isinstance(reply_to, str) else None,
            )


def _find_typed_text(content: dict[str, Any]) -> str | None:
    body = content.get("body")
    is_caption = content.get("filename", body) != body
    return body if isinstance(body, str) and (content.get("msgtype") == "m.text" or is_caption) else None


def _look_up(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
