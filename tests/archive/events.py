"""Messages as Discord would deliver them."""

from bot.archive.write.changes import Delete, Save
from bot.records import Message

CHANNEL = 1 << 50
START = 1_700_000_000_000


def message(number, text, author=1, **fields):
    sent_at = START + number * 1000
    given = {"id": str(snowflake(number)), "channel_id": CHANNEL, "author_id": author, "sent_at": sent_at} | fields
    return Message(**{"channel": "general", "author": f"member{author}", "content": text} | given)


def snowflake(number):
    return START + number * 1000 - 1_420_070_400_000 << 22


def save(*arguments, **fields):
    return Save(message(*arguments, **fields))


def delete(*numbers):
    return Delete(CHANNEL, tuple(map(snowflake, numbers)))


async def apply(archive, *changes):
    for change in changes:
        archive.submit(change)
    await archive.flush()


def everything(settings):
    """The audience that may read every channel."""
    return lambda channel: True
