"""The plain records that every layer shares, and the forms that their times and texts take."""

from enum import StrEnum

from msgspec import Struct

MAX_MESSAGE_CHARS = 100_000
_DISCORD_EPOCH = 1_420_070_400_000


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
    guild_id: int | None = None  # the server that an export says it is from; never stored
    handle: str | None = None  # the account's name, where `author` is a display name
    edited_at: int = 0
    has_zone: bool = False  # an export without message IDs named its time zone, so `sent_at` is not a guess
    reply_to: str | None = None  # the `id` of the message in this channel that it replies to
    from_discord: bool = False  # by its export's format, even if that gives no `channel_id`; never stored
    earlier_reading: "Message | None" = None  # what 0.1.0 made of the same entry, if different; never stored


class Person(Struct, frozen=True):
    """A member, or a name from an import that no Discord account is tied to."""

    name: str
    id: int | None = None


def time_of(snowflake: int) -> int:
    """When Discord issued an ID, in Unix milliseconds."""
    return (snowflake >> 22) + _DISCORD_EPOCH


def first_snowflake_at(time: int) -> int:
    """Return the lowest ID that Discord could issue at a time in Unix milliseconds."""
    return min(max(time - _DISCORD_EPOCH, 0) << 22, (1 << 63) - 1)


def well_formed(text: str) -> str:
    """Put `?` for each half of a surrogate pair, which can be neither stored nor sent."""
    return text.encode(errors="replace").decode()
