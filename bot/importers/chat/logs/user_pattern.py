"""Makes a layout of the regular expression given as `--pattern`."""

import math
import re
from contextlib import suppress
from functools import lru_cache

import regex

from bot.errors import UnreadableFile
from bot.importers import dates
from bot.importers.chat.logs.calendar import find_day
from bot.importers.chat.logs.reader import Entry, Layout

EXAMPLE = r"(?P<time>.+?) - (?P<author>[^:]+): (?P<text>.*)"

_GROUPS = ("time", "author", "text")
_DAY_THEN_TIME = re.compile(rf"(.*?(?<!\d)\d{{4}}(?!\d).*?)\s*((?<!\d)(?:{dates.TIME}|\d\d?h\d\d).*|)")
_REPEAT_COUNT = re.compile(r"\{\s*(\d{1,20})")
_MOST_REPEATS = 200_000  # compiling writes nested repeats out, and no timeout covers that
_MOST_SECONDS = 2.0  # for one line, since a pattern may backtrack for ever
_TOO_SLOW = "--pattern takes too long to match. Avoid repeats that overlap, such as (.*)+ or (a|aa)*."


def make_layout(text: str) -> Layout:
    """Check a pattern, and make the layout in which it marks the start of each message."""
    if math.prod(max(int(count), 1) for count in _REPEAT_COUNT.findall(text)) > _MOST_REPEATS:
        raise UnreadableFile("--pattern counts too many repeats. Use + in place of a large {n}.")
    try:
        pattern = regex.compile(text)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        raise UnreadableFile(f"--pattern is not a regular expression: {error}.") from error
    missing = [name for name in _GROUPS if name not in pattern.groupindex]
    if missing or pattern.groupindex.keys() - {*_GROUPS, "channel"}:
        raise UnreadableFile(
            f"--pattern needs the named groups time, author and text, and may have channel, as in '{EXAMPLE}'. "
            f"It has {', '.join(pattern.groupindex) or 'none'}."
        )
    parser = _Parser(pattern)
    return Layout("chat log by --pattern", parser.parse, parser.fits, _finish)


class _Parser:
    def __init__(self, pattern: regex.Pattern[str]) -> None:
        self._pattern = pattern
        self._stamp_shape = ""  # of the last message's line, up to the end of its time
        self._needs_days = True

    def fits(self, lines: list[str]) -> bool:
        return any(map(self._match, lines))

    def parse(self, line: str) -> Entry | None:
        """Parse a message's first line. Of the others, those with a time in the same place are notices."""
        if found := self._match(line):
            stamp, author, text, channel = (found.groupdict().get(name) or "" for name in (*_GROUPS, "channel"))
            self._stamp_shape = _describe_shape(line[: found.end("time")]) if stamp else ""
            self._needs_days = len(re.findall(r"\d+", stamp)) < 4
            stamp = re.sub(r"[\[\]]", "", stamp)  # as in `[day] [time]`
            return Entry(_translate_stamp(stamp.strip()), author.strip(), text, channel.strip())
        is_notice = self._stamp_shape and _describe_shape(line).startswith(self._stamp_shape)
        return Entry(text=line) if is_notice or (self._needs_days and find_day(line)) else None

    def _match(self, line: str) -> regex.Match[str] | None:
        try:
            return self._pattern.match(line, timeout=_MOST_SECONDS)
        except (TimeoutError, MemoryError) as error:
            raise UnreadableFile(_TOO_SLOW) from error


def _translate_stamp(stamp: str) -> str:
    """Turn `14. März 2024, 20:00` into `2024-03-14 20:00`, and leave any other stamp as it is."""
    found = _DAY_THEN_TIME.fullmatch(stamp[:200])
    return f"{day} {found[2]}".strip() if found and (day := _translate_day(found[1])) else stamp


@lru_cache(maxsize=64)
def _translate_day(spelling: str) -> str | None:
    if re.search(rf"{dates.NUMERIC_DATE}|:", spelling):  # the order of day and month is never guessed
        return None
    with suppress(ValueError):
        dates.parse_moment(spelling, None)
        return None
    import dateparser  # it knows some 200 languages, and is slow to load

    day = dateparser.parse(spelling, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    return day.date().isoformat() if day else None


def _describe_shape(text: str) -> str:
    """Reduce `Mar 14, 20:00` to `a 0, 0:0`."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", text[:200]))


def _finish(entry: Entry) -> None:
    entry.text = entry.text.strip()
