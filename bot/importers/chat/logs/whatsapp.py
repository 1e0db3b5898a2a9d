"""WhatsApp's text export, from Android and iOS."""

import re
from contextlib import suppress
from functools import partial

from bot.importers import markup
from bot.importers.chat.logs.reader import Entry, Layout
from bot.importers.chat.logs.whatsapp_wording import EDITED, PLACEHOLDER, STANDS_FOR_FILE
from bot.importers.context import MEDIA, NOTICE, drop_copy_mark
from bot.importers.dates import DATE_TIME_GAP, NUMERIC_DATE, SPELT_DATE, TIME
from bot.importers.files.source import Source

_INVISIBLE = re.compile("[\u200e\u200f\ufeff\u202a-\u202e\u2066-\u2069]")
_MARK = re.compile("[\u200e\u200f]")  # iOS puts one before text of its own, and before the line of an attachment
_STAMP = rf"{NUMERIC_DATE}(?: BE| พ\.ศ\.)?{DATE_TIME_GAP}{TIME}"
_HEADER = re.compile(rf"\[(?P<ios>{_STAMP})\]:?\s|(?P<android>{_STAMP})\s[-–]\s")
# A layout of its own, since in a newer export such a line was pasted into a message.
_OLD_HEADER = re.compile(rf"(?P<ios>{_STAMP}):\s|(?P<android>{SPELT_DATE},?\s{TIME})\s[-–]\s")
# The same outline with any words around the time. Android writes no seconds, unlike a program's log.
_ROUGH_STAMP = rf"{NUMERIC_DATE}[^\d\[\]]{{1,30}}\d\d?[:.h]\d\d"
_HEADER_SHAPE = re.compile(
    rf"(?:\[{_ROUGH_STAMP}(?:[:.]\d\d)?[^\d\]]{{0,30}}\]:?|{_ROUGH_STAMP}\D{{0,30}}?\s[-–])\s[^:]{{1,80}}:(?:\s|$)"
)
_UNKNOWN_TIME = (
    "this looks like the start of a message, but its time is written in an unknown way. If the line was typed, put "
    "a space before it. Otherwise describe the layout with --pattern or, from WhatsApp, export on a 24-hour clock"
)
_NAME_END = re.compile(r":(?:\s|$)")
_TAG_BEFORE_NAME = re.compile(r"(?:\[[^\]]*\]|\([^)]*\)|#\S+|[<>]+) [^:]")  # another program's channel or arrow
_QUOTE = re.compile('["“”„«»]')
_FILE_NAME = re.compile(r".*\.\w{2,5}(?: •)?")
_CHAT_NAME = re.compile(r"WhatsApp[ -]Chat (?:with|mit|-) (.+)")
# Thai phones count from 543 BC. Since WhatsApp dates from 2009, a year from 52 to 99 can be nothing else.
_BUDDHIST_YEAR = re.compile(r"^(\d\d?[./-]\d\d?[./-])(?:25)?(5[2-9]|[6-9]\d)\b(?: BE| พ\.ศ\.)?")
_BUDDHIST_CENTURY = 2500 - 543
_OTHER_CALENDAR = re.compile(r"(?:\d\d?[./-]\d\d?[./-])?[1١۱][34٣٤۳۴]\d\d\D")  # Persian or Islamic


class _Entry(Entry, gc=False):
    ios: bool = False
    marked: bool = False


def _parse(pattern: re.Pattern[str], line: str) -> _Entry | None:
    visible = line if line.isascii() else _INVISIBLE.sub("", line)
    if not (header := pattern.match(visible)):
        if pattern is _HEADER and _HEADER_SHAPE.match(visible):
            raise ValueError(_UNKNOWN_TIME)
        return None
    stamp = header["ios"] or header["android"]
    entry = _Entry(_to_common_era(stamp), ios=bool(header["ios"]), marked=bool(_MARK.match(line)))
    if entry.time != stamp:
        entry.earlier = {"time": stamp}
    name_end = _NAME_END.search(visible, header.end())
    # A notice has no name, but may quote a group's subject that holds a colon.
    if name_end and len(_QUOTE.findall(name := visible[header.end() : name_end.start()])) % 2 == 0:
        entry.author = name.strip().removeprefix("~").strip()
        # The text keeps its marks, so it is cut from the line as written.
        entry.text = line.split(":", visible.count(":", 0, name_end.end()))[-1].removeprefix(" ")
    return entry


def _to_common_era(stamp: str) -> str:
    if _OTHER_CALENDAR.match(stamp):
        raise ValueError(f"{stamp!r} is in a calendar that ramblebot lacks. Export with the phone on the Gregorian one")
    found = _BUDDHIST_YEAR.match(stamp)
    return f"{found[1]}{_BUDDHIST_CENTURY + int(found[2])}{stamp[found.end() :]}" if found else stamp


def _fits(pattern: re.Pattern[str], lines: list[str]) -> bool:
    visible = [_INVISIBLE.sub("", line) for line in lines]
    starts = [bool(pattern.match(line) or (pattern is _HEADER and _HEADER_SHAPE.match(line))) for line in visible]
    rests = [line[header.end() :] for line in visible if (header := pattern.match(line))]
    named = list(filter(_NAME_END.search, rests))
    if rests and not named and (pattern is _OLD_HEADER or len(rests) < len(lines)):
        return False  # a diary, or names on lines of their own; but a new group has only notices
    if named and all(map(_TAG_BEFORE_NAME.match, named)):
        return False
    return starts[0] or (any(starts[:8]) and sum(starts) * 3 >= len(starts))


def _finish(entry: Entry) -> None:
    assert isinstance(entry, _Entry)
    if (text := _find_typed_text(entry)) is None:
        entry.skipped = NOTICE if entry.ios and not entry.marked else MEDIA
    else:
        entry.text = markup.double_marks(text)


def _find_typed_text(entry: _Entry) -> str | None:
    """Find what the person typed, or None where WhatsApp wrote all of it."""
    text = entry.text.replace("\ufeff", "").rstrip()
    if text.endswith(">"):
        text = EDITED.sub("", text)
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


def _name_chat(source: Source) -> str:
    name = drop_copy_mark(source.path.stem)
    if name == "_chat":
        # iOS opens with a notice under the chat's name, which is the same wherever the file is kept.
        headed = (line for line in source.head.split("\n") if _HEADER.match(_INVISIBLE.sub("", line)))
        with suppress(ValueError):
            first = _parse(_HEADER, next(headed, ""))
            if first and first.author and not first.marked and _MARK.match(first.text):
                return first.author
        name = drop_copy_mark(source.path.parent.name)
    return found[1] if (found := _CHAT_NAME.fullmatch(name)) else name


LAYOUTS = [
    Layout("WhatsApp", partial(_parse, header), partial(_fits, header), _finish, _name_chat)
    for header in (_HEADER, _OLD_HEADER)
]
