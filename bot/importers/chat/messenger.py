"""Facebook Messenger's and Instagram's JSON, one conversation a file. End-to-end encrypted chats have other keys."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from bot.importers.context import MEDIA, NOTICE, Context
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import Message

_TYPED = {None, "Generic", "Share", "text", "link", "media"}
# Newer exports do not mark the sentences that Meta writes under a person's name, so their wording must.
_WRITTEN_BY_META = re.compile(
    r"(?:.{1,60} )?(?:[Rr]eacted \S+ to your message|[Ll]iked a message|sent an attachment|unsent a message)\.? ?"
    r"|You are now connected on Messenger\.?|Say hi to your new Facebook friend, .*|The video (?:call|chat) ended\."
)
_DONE_BY_SENDER = re.compile(
    r" (?:(?:named|created|left|joined) the group|(?:changed|removed) the (?:group|chat|theme)|set the (?:emoji|quick)"
    r"|(?:set|cleared) .{1,15} nickname|(?:added|removed) .+ (?:to|from) the group|created a poll|voted .+ the poll"
    r"|(?:started|joined|missed) (?:an?|the) (?:\w+ )?(?:call|chat)|(?:un)?pinned a message|shared a story"
    r"|sent a (?:live location|link|photo|video|voice message|sticker|GIF)(?=\.))"
)


class _Entry(Struct):
    sender_name: str | None = None
    timestamp_ms: int | None = None
    content: str | None = None
    type: str | None = None
    is_unsent: bool | None = None
    call_duration: Any = None
    share: Any = None
    # The same in an encrypted chat.
    sender: str | None = field(name="senderName", default=None)
    timestamp: int | None = None
    text: str | None = None
    unsent: bool | None = field(name="isUnsent", default=None)


def read(source: Source, context: Context) -> Iterator[Message]:
    """Read a conversation, oldest first. It is held whole, since Meta writes it newest first with its title last."""
    titles: list[str] = []

    def note_title(events: json_stream.Events) -> json_stream.Events:
        for event in events:
            if event[0] in ("title", "threadName") and event[1] == "string":
                titles.append(_mend(event[2]).strip())
            yield event

    entries = list(json_stream.read_items(source, "messages.item", _Entry, note_title))
    channel = context.changeable_name = next(filter(None, titles), None) or context.name_channel_after(source)
    timed = [(context.read_time_ms(source, place, one.timestamp_ms or one.timestamp), one) for place, one in entries]
    for sent_at, entry in sorted(timed, key=lambda pair: pair[0]):
        author = _mend(entry.sender_name or "") or entry.sender or context.author
        text = _mend(entry.content or "") or entry.text or ""
        if entry.is_unsent or entry.unsent:
            context.skipped[MEDIA] += 1
        elif entry.type not in _TYPED or entry.call_duration is not None or _is_generated(text, author, entry):
            context.skipped[NOTICE] += 1
        else:
            yield Message(channel=channel, author=author, content=text.removesuffix(" (edited)"), sent_at=sent_at)


def _mend(text: str) -> str:
    """Undo Meta's writing of each UTF-8 byte as if it were a character."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def _is_generated(text: str, author: str, entry: _Entry) -> bool:
    subject = next((name for name in (author, author.partition(" ")[0], "You") if text.startswith(f"{name} ")), "")
    # In any language, what is said of a shared post is a sentence that starts with the sender's name.
    if subject and text.endswith(".") and (entry.share or _DONE_BY_SENDER.match(text, len(subject))):
        return True
    return _WRITTEN_BY_META.fullmatch(text) is not None
