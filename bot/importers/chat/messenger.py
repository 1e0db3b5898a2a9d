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
# These count whoever their subject is, since it may be a nickname or a user name.
_WRITTEN_BY_META = re.compile(
    r"(?:.{1,60} )?(?:[Rr]eacted \S+ to your (?:message|story)|[Ll]iked a message|sent an attachment|unsent a message"
    r"|wasn't notified about this message because .*|poll has multiple updates|as the word effect for .*"
    r'|(?:voted for|changed \w+ vote to|removed \w+ vote for|added) ".*" .*(?:in|to) the poll.*|created a poll: .*'
    r"|(?:set|cleared) (?:the nickname for|(?:your|\w+ own) nickname)\b.*\.|set the quick reaction to .*)\.? ?"
    r"|You are now connected on Messenger\.?|Say hi to your new Facebook friend, .*|This poll is no longer available\."
    r"|The (?:video )?(?:call|chat) ended\.|(?:Video|Audio) (?:call|chat) (?:started|ended)\.?"
    r"|\S+ (?:started an? (?:audio|video) (?:call|chat)|changed the theme to [A-Z].*)"
)
# A person might type these of someone else.
_DONE_BY_SENDER = re.compile(
    r" (?:(?:named|created|left|joined) the group|(?:changed|removed) the (?:group|chat|theme)|set the emoji"
    r"|(?:added|removed) .+ (?:to|from) the group|turned o(?:n|ff) member approval|started sharing video"
    r"|(?:started|joined|missed) (?:an?|the) (?:\w+ )?(?:call|chat)|(?:un)?pinned a message|shared a story"
    r"|sent a (?:live location|link|photo|video|voice message|sticker|GIF)(?=\.))"
)
_THREAD_NUMBER = re.compile(r"_\d+$")  # ends an encrypted chat's name


class _Entry(Struct):
    sender_name: str | None = None
    timestamp_ms: int | None = None
    content: str | None = None
    type: str | None = None
    is_unsent: bool | None = None
    call_duration: Any = None
    share: Any = None
    users: Any = None  # who joined or left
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
                titles.append(_mend(event[2]) if event[0] == "title" else _THREAD_NUMBER.sub("", event[2]))
            yield event

    entries = list(json_stream.read_items(source, "messages.item", _Entry, note_title))
    channel = context.changeable_name = "".join(titles[:1]).strip() or context.name_channel_after(source)
    timed = [(context.read_time_ms(source, place, one.timestamp_ms or one.timestamp), one) for place, one in entries]
    for sent_at, entry in sorted(timed, key=lambda pair: pair[0]):
        author = _mend(entry.sender_name or "") or entry.sender or context.author
        text = _mend(entry.content or "") or entry.text or ""
        if entry.is_unsent or entry.unsent:
            context.skipped[MEDIA] += 1
        elif _is_generated(text, author, entry):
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
    if entry.type not in _TYPED or entry.call_duration is not None or entry.users:
        return True
    subject = next((name for name in (author, author.partition(" ")[0], "You") if text.startswith(f"{name} ")), "")
    # In any language, what is said of a shared post is a sentence that starts with the sender's name.
    if subject and text.endswith(".") and (entry.share or _DONE_BY_SENDER.match(text, len(subject))):
        return True
    return _WRITTEN_BY_META.fullmatch(text) is not None
