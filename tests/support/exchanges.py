"""Stores messages that answer each other."""

from itertools import count

from bot.archive.importing import import_messages
from bot.records import Message

_NUMBERS = count(1000)
_MINUTE = 60_000


async def add_exchange(operator, *lines, linked=False):
    """Store lines such as `ada> hello`, a minute apart and long after any others. If `linked`, an hour apart."""
    first = next(_NUMBERS) * 100
    messages = [
        Message(
            channel="general",
            author=line.partition("> ")[0],
            content=line.partition("> ")[2],
            id=str(first + place),
            sent_at=1_800_000_000_000 + (first + place * (60 if linked else 1)) * _MINUTE,
            reply_to=str(first) if linked and place else None,
        )
        for place, line in enumerate(lines)
    ]
    await import_messages(operator.archive, messages, "test")
    return [message.id for message in messages]
