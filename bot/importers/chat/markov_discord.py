"""claabs/markov-discord's training file: texts with no author, time, channel or ID."""

from collections.abc import Iterator

from msgspec import Struct

from bot.importers.context import Context
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import Message


class _Entry(Struct):
    message: str | None = None


def read(source: Source, context: Context) -> Iterator[Message]:
    channel = context.name_channel_after(source)
    for index, (_, entry) in enumerate(json_stream.read_items(source, "item", _Entry)):
        yield Message(id=str(index), channel=channel, author=context.author, content=entry.message or "")
