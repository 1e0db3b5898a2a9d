"""The plain records that every layer shares."""

from enum import StrEnum

from msgspec import Struct

MAX_MESSAGE_CHARS = 100_000


class ChannelKind(StrEnum):
    CHAT = "chat"
    THREAD = "thread"  # a public thread or forum post; its name is a writeup's title
    PRIVATE_THREAD = "private thread"
    DOCUMENT = "document"  # an imported writeup, one paragraph a message


class Message(Struct, frozen=True, gc=False, kw_only=True):
    """Something a person typed. Every field ending in `_id` holds an ID that Discord issued."""

    channel: str
    author: str
    content: str
    sent_at: int = 0  # Unix milliseconds; 0 where the source gives no time
    id: str | None = None  # the source's own; with `channel_id`, a snowflake merges with live history
    channel_id: int | None = None
    author_id: int | None = None
    parent_id: int | None = None  # the channel that holds this thread
    kind: ChannelKind = ChannelKind.CHAT
    handle: str | None = None  # the account's name, where `author` is a display name
    edited_at: int = 0


class Person(Struct, frozen=True):
    """A member, or a name from an import that no Discord account is tied to."""

    name: str
    id: int | None = None
