"""Reads a chat log whose entries each start a line, given the layout of those lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.importers import dates
from bot.importers.chat.logs.calendar import DATE_IN_NAME, Calendar, find_day
from bot.importers.context import NOTICE, Context, drop_copy_mark
from bot.importers.files.source import Source
from bot.importers.markup import drop_colours
from bot.records import MAX_MESSAGE_CHARS, Message

_BEFORE_FIRST = "line before the first message"


class Entry(Struct, gc=False):
    """A message or a notice, as the log spells it."""

    time: str | None = None
    author: str | None = None  # None for a notice
    text: str = ""
    channel: str | None = None
    skipped: str = ""  # why it is not a typed message, if the layout knows
    # The fields of its message that 0.1.0 read differently, where `time` stands for `sent_at`.
    earlier: dict[str, Any] | None = None


def name_after_path(source: Source) -> str:
    """Name a channel as loggers file it: `#dev/2024-03-03.log` and `dev_20240303.log` are both `dev`."""
    path = source.path
    stem = DATE_IN_NAME.sub("", drop_copy_mark(path.stem)).strip("-_. ")
    folder = drop_copy_mark(path.parent.name)
    for name in (stem, folder):
        if "#" in name:
            return name.partition("#")[2].lstrip("#") or name
    return stem or folder


@dataclass(frozen=True)
class Layout:
    """How one program writes its logs."""

    name: str
    parse: Callable[[str], Entry | None]  # None for a line that continues the entry before it; may raise ValueError
    fits: Callable[[list[str]], bool]  # judges a file by its first lines
    finish: Callable[[Entry], None] | None = None  # reduces a whole message to what was typed
    name_channel: Callable[[Source], str] = name_after_path
    mixes_encodings: bool = False  # it holds whatever bytes each speaker sent, so a stray one is no damage

    def read(self, source: Source, context: Context) -> Iterator[Message]:
        """Read a log's typed messages."""
        channel = context.name_channel(self.name_channel(source))
        stamps = ((number, entry.time or find_day(entry.text)) for number, entry in self._read_entries(source))
        calendar = Calendar(source, context, lambda: dates.settle_order(source, stamps))
        was_misread = self.mixes_encodings and not source.encoding.lower().startswith("utf")
        for number, entry in self._read_entries(source):
            if entry.author is None:
                calendar.note_notice(entry.time, entry.text)
                context.skipped[entry.skipped or NOTICE] += 1
                continue
            entry.text = entry.text.rstrip()
            if self.finish:
                self.finish(entry)
            if entry.skipped:
                context.skipped[entry.skipped] += 1
                continue
            if was_misread and not (entry.author + entry.text).isascii():
                entry.earlier = _read_as_utf_8(source.encoding, author=entry.author, content=entry.text)
            sent_at = calendar.read_ms(number, entry.time)
            message = Message(
                id=None if sent_at else str(number),
                channel=entry.channel or channel,
                author=entry.author or context.author,
                content=entry.text,
                sent_at=sent_at,
            )
            if entry.earlier or calendar.earlier:
                changes = {"channel": channel, **(entry.earlier or {})}
                earlier_at = calendar.read_earlier_ms(number, changes.pop("time", entry.time))
                earlier = replace(message, id=None if earlier_at else str(number), sent_at=earlier_at, **changes)
                message = message if earlier == message else replace(message, earlier_reading=earlier)
            yield message

    def _read_entries(self, source: Source) -> Iterator[tuple[int, Entry]]:
        """Yield each entry, with the number of its first line and with all the lines that continue it."""
        entry, start = None, 0
        for number, line in enumerate(source.read_lines(strict=not self.mixes_encodings), 1):
            try:
                started = self.parse(line := drop_colours(line))
            except ValueError as error:
                raise source.error(f"line {number}", error) from error
            if started:
                if entry:
                    yield start, entry
                entry, start = started, number
            elif entry is None:
                if line.strip():
                    yield number, Entry(text=line, skipped=_BEFORE_FIRST)
            elif len(entry.text) <= 2 * MAX_MESSAGE_CHARS:  # a longer one is skipped, so need not be held
                entry.text += "\n" + line
        if entry:
            yield start, entry


def _read_as_utf_8(encoding: str, **fields: str) -> dict[str, str]:
    """Spell fields as 0.1.0 stored them, which took every IRC log for UTF-8."""
    return {name: text.encode(encoding, "replace").decode(errors="replace") for name, text in fields.items()}


def parse_single_line(pattern: re.Pattern[str], line: str) -> Entry | None:
    """Parse a line of a log in which no message has a second one. `pattern` has to match notices too."""
    found = pattern.match(line)
    if found is None or not line or line.isspace():
        return None
    channel = found["channel"] if "channel" in pattern.groupindex else None
    return Entry(found["time"], found["author"], found["text"], channel)
