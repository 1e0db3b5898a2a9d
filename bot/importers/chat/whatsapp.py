"""WhatsApp's text export, from Android and iOS."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from bot.importers import markup
from bot.importers.chat.whatsapp_wording import EDITED, PLACEHOLDER, STANDS_FOR_FILE
from bot.importers.context import MEDIA, NOTICE, Context, without_copy_mark
from bot.importers.dates import DATE_TIME_GAP, NUMERIC_DATE, TIME, settle_order
from bot.importers.files.source import Source
from bot.records import MAX_MESSAGE_CHARS, Message

_DIRECTION_MARKS = "\u200e\u200f"
_INVISIBLE = re.compile("[\u200e\u200f\ufeff\u202a-\u202e\u2066-\u2069]")
_STAMP = rf"{NUMERIC_DATE}{DATE_TIME_GAP}{TIME}"
_HEADER = re.compile(rf"\[(?P<ios>{_STAMP})\]:?\s|(?P<android>{_STAMP})\s[-–]\s")
# The same outline with any words around the time. Android writes no seconds, unlike a program's log.
_ROUGH_STAMP = rf"{NUMERIC_DATE}[^\d\[\]]{{1,30}}\d\d?[:.h]\d\d"
_HEADER_SHAPE = re.compile(
    rf"(?:\[{_ROUGH_STAMP}(?:[:.]\d\d)?[^\d\]]{{0,30}}\]:?|{_ROUGH_STAMP}\D{{0,30}}?\s[-–])\s[^:]{{1,80}}:(?:\s|$)"
)
_NAME_END = re.compile(r":(?:\s|$)")
_MARK = re.compile(f"[{_DIRECTION_MARKS}]")
_FILE_NAME = re.compile(r".*\.\w{2,5}(?: •)?")
_CHAT_NAME = re.compile(r"WhatsApp[ -]Chat (?:with|mit|-) (.+)")


@dataclass
class _Entry:
    number: int
    stamp: str
    ios: bool
    marked: bool  # iOS starts the line of an attachment with a direction mark
    author: str | None
    lines: list[str]


def recognises(head: str) -> bool:
    lines = [_INVISIBLE.sub("", line) for line in head.split("\n") if line.strip()]
    starts = [bool(_HEADER.match(line) or _HEADER_SHAPE.match(line)) for line in lines]
    return any(starts[:1]) or (any(starts[:8]) and sum(starts) * 3 >= len(starts))


def read(source: Source, context: Context) -> Iterator[Message]:
    order = context.options.date_order or settle_order(
        source, ((entry.number, entry.stamp) for entry in _entries(source))
    )
    channel = context.options.channel or _chat_name(source)
    preamble = takewhile(lambda line: not _start(0, line), source.lines())
    context.skipped.update("line before the first message" for line in preamble if _INVISIBLE.sub("", line).strip())
    for entry in _entries(source):
        text = _typed_text(entry)
        if entry.author is None or text is None:
            is_notice = entry.author is None or (entry.ios and not entry.marked)
            context.skipped[NOTICE if is_notice else MEDIA] += 1
            continue
        yield Message(
            channel=channel,
            author=entry.author,
            content=markup.double_marks(text),
            sent_at=context.time(source, f"line {entry.number}", entry.stamp, order),
        )


def _chat_name(source: Source) -> str:
    name = without_copy_mark(source.path.stem)
    if name == "_chat":
        # iOS opens with a notice under the chat's name, which is the same wherever the file is kept.
        first = next(_entries(source), None)
        if first and first.author and not first.marked and _MARK.match(first.lines[0]):
            return first.author
        name = without_copy_mark(source.path.parent.name)
    return found[1] if (found := _CHAT_NAME.fullmatch(name)) else name


def _entries(source: Source) -> Iterator[_Entry]:
    entry, size = None, 0
    for number, line in enumerate(source.lines(), 1):
        if started := _start(number, line):
            if entry:
                yield entry
            entry, size = started, 0
        elif _HEADER_SHAPE.match(_INVISIBLE.sub("", line)):
            cause = "this looks like the start of a message, but its time is written in an unknown way"
            advice = "Export again with the phone on a 24-hour clock or, if the line was typed, put a space before it"
            raise source.error(f"line {number}", f"{cause}. {advice}")
        elif entry and size <= 2 * MAX_MESSAGE_CHARS:  # a longer one is skipped, so need not be held
            entry.lines.append(line)
            size += len(line) + 1
    if entry:
        yield entry


def _start(number: int, line: str) -> _Entry | None:
    visible = _INVISIBLE.sub("", line)
    header = _HEADER.match(visible)
    if not header:
        return None
    stamp, author, body = header["ios"] or header["android"], None, ""
    name_end = _NAME_END.search(visible, header.end())
    # A notice has no name, but may quote a group's subject that holds a colon.
    if name_end and not _opens_quote(name := visible[header.end() : name_end.start()]):
        author = name.strip().removeprefix("~").strip()
        # The body keeps its marks, so it is cut from the line as written.
        body = line.split(":", visible.count(":", 0, name_end.end()))[-1].removeprefix(" ")
    return _Entry(number, stamp, bool(header["ios"]), bool(_MARK.match(line)), author, [body])


def _opens_quote(name: str) -> bool:
    return sum(map(name.count, '"“”„«»')) % 2 == 1


def _typed_text(entry: _Entry) -> str | None:
    """What the person typed, or None where WhatsApp wrote all of it."""
    text = EDITED.sub("", "\n".join(entry.lines).replace("\ufeff", "").rstrip())
    if entry.ios and (mark := _MARK.search(text)):
        before = text[: mark.start()].strip()
        if not before or _FILE_NAME.fullmatch(before):
            return None
        if entry.marked:
            text = before  # a caption
    text = _INVISIBLE.sub("", text).strip()
    first_line, _, caption = text.partition("\n")
    if STANDS_FOR_FILE.fullmatch(first_line.strip()):
        return caption.strip() or None
    return None if PLACEHOLDER.fullmatch(text) else text
