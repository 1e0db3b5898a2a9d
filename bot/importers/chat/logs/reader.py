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
    mixes_encodings: bool = False

    def read(self, source: Source, context: Context) -> Iterator[Message]:
        """Read a log's typed messages."""
        channel = context.name_channel(self.name_channel(source))
        stamps = ((number, entry.time or find_day(entry.text)) for number, entry in self._read_entries(source, context))
        calendar = Calendar(source, context, lambda: dates.settle_order(source, stamps))
        for number, entry in self._read_entries(source, context):
            if entry.author is None:
                calendar.note_notice(entry.time, entry.text)
                context.skipped[entry.skipped or NOTICE] += 1
                continue
            if self.finish:
                self.finish(entry)
            if entry.skipped:
                context.skipped[entry.skipped] += 1
                continue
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

    def _read_entries(self, source: Source, context: Context) -> Iterator[tuple[int, Entry]]:
        """Yield each entry, with the number of its first line and with all the lines that continue it."""
        parse, errors = _allow_mixed(self.parse, source, context) if self.mixes_encodings else (self.parse, "strict")
        entry, start = None, 0
        for number, line in enumerate(source.read_lines(errors=errors), 1):
            try:
                started = parse(line := drop_colours(line) if "\x1b" in line else line)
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


def parse_single_line(pattern: re.Pattern[str], line: str) -> Entry | None:
    """Parse a line of a log in which no message has a second one. `pattern` has to match notices too."""
    found = pattern.match(line)
    if found is None or not line or line.isspace():
        return None
    channel = found["channel"] if "channel" in pattern.groupindex else None
    return Entry(found["time"], found["author"], found["text"], channel)


def strip_end(entry: Entry) -> None:
    """Drop the spaces and blank lines after a message."""
    entry.text = entry.text.rstrip()


def _allow_mixed(
    parse: Callable[[str], Entry | None], source: Source, context: Context
) -> tuple[Callable[[str], Entry | None], str]:
    """Adapt a parser, and name Python's error handler, for a log that holds whatever bytes each speaker sent."""
    is_code_page = not (context.options.encoding or source.encoding.startswith(("utf", "iso2022")))

    def parse_mixed(line: str) -> Entry | None:
        if line.isascii():
            return parse(line)
        if is_code_page:
            sent = line.encode(source.encoding, "surrogateescape")
            if "\ufffd" in (line := sent.decode(errors="replace")):
                entry, earlier = parse(sent.decode(source.encoding, "replace")), parse(line)
                if entry and earlier:
                    entry.earlier = {"author": earlier.author or "", "content": earlier.text.rstrip()}
                return entry
        if "\ufffd" in line:
            context.remark = "with stray bytes, stored as \ufffd unless --encoding names theirs"
        return parse(line)

    return parse_mixed, "surrogateescape" if is_code_page else "replace"
