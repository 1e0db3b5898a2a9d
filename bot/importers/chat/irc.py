"""IRC logs of irssi, WeeChat, ZNC, Supybot, HexChat and mIRC, and plain `<nick> text` lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import PurePath

from bot.importers import markup
from bot.importers.context import ACTION, NOTICE, Context, without_copy_mark
from bot.importers.dates import NUMERIC_DATE, settle_order
from bot.importers.files.source import Source
from bot.records import Message

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
STAMP = re.compile(
    rf"\ufeff?[\[(]?(?:(?:(?P<date>{NUMERIC_DATE}|\d{{4}} {_MONTH} \d\d)"
    rf"|(?P<yearless>{_MONTH} [ \d]\d)),?[ T]{{1,2}})?"
    r"(?P<time>(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?(?: ?(?P<half>[AaPp])[Mm])?"
    r"(?:Z| ?[+-]\d\d:?\d\d)?)[\])]?"
)
_SAID = re.compile(r"\s{0,20}< {0,20}[~&@%+!]?(?P<nick>[^\s<>]{1,64}) ?>(?:\s|$)")
_SAID_IN_WEECHAT = re.compile(r"\t[~&@%+!]?(?P<nick>(?![-<=*])[^\s]{1,64})(?:\t|$)")
_ACTED = re.compile(r"\s+\*[ \t]")
_EVENT = re.compile(r"\s{0,20}(?:-!-|\*{3,4}|===|-->|<--|-[=@]-|--|=!=|-\S{1,80}-)[ \t]")
_NEW_DAY = re.compile(r"(?:--- (?:Log opened|Day changed)|Session (?:Start|Time):|\*{4} BEGIN LOGGING AT) (.{6,40})")
_DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_./]?(0[1-9]|1[0-2])[-_./]?([0-3]\d)(?!\d)")

_COLOUR = r"\x03(?:\d\d?(?:,\d\d?)?)?"
_FORMATTING = re.compile(rf"{_COLOUR}|\x04[0-9a-fA-F]{{6}}|\x1b\[[\d;]*m|[\x01-\x08\x0e-\x1f]")
# Text in its background's colour is how IRC hides a spoiler.
_HIDDEN = re.compile(r"\x030?(\d\d?),0?\1(?!\d)([^\x03\x0f]*)")
_MONOSPACE = re.compile(r"\x11([^\x11\x0f]*)\x11?")


def recognises(head: str) -> bool:
    lines = [_plain(line) for line in head.split("\n") if line.strip()]
    known = timed = 0
    for line in lines:
        stamp, said, rest = _split(line)
        event = not said and (_EVENT.match(rest) or (stamp and _ACTED.match(rest)) or _NEW_DAY.match(line))
        known += bool(said or event)
        timed += bool(said or (event and stamp) or _NEW_DAY.match(line))
    return timed > 0 and known * 2 >= len(lines)


def read(source: Source, context: Context) -> Iterator[Message]:
    channel = context.options.channel or _channel(source.path)
    calendar = _Calendar(source, context)
    # Clients write whatever bytes each speaker sent, so a stray one is no reason to refuse a log.
    for number, line in enumerate(source.lines(errors="replace"), 1):
        stamp, said, rest = _split(_plain(line))
        if new_day := _NEW_DAY.match(line):
            calendar.open_day(new_day[1])
        sent_at = calendar.millis(number, stamp) if stamp else 0
        if said:
            if "\ufffd" in rest:
                context.remark = "with stray bytes, stored as \ufffd unless --encoding names theirs"
            yield Message(
                id=None if sent_at else str(number),
                channel=channel,
                author=said["nick"],
                content=rest[said.end() :].rstrip(),
                sent_at=sent_at,
            )
        elif line.strip():
            context.skipped[ACTION if _ACTED.match(rest) else NOTICE] += 1


def _split(line: str) -> tuple[re.Match[str] | None, re.Match[str] | None, str]:
    """A line's time stamp, its speaker, and all that follows the stamp."""
    stamp = STAMP.match(line)
    rest = line[stamp.end() :] if stamp else line
    return stamp, _SAID.match(rest) or (stamp and _SAID_IN_WEECHAT.match(rest)), rest


def _plain(line: str) -> str:
    if line.isprintable():
        return line
    line = _HIDDEN.sub(lambda found: markup.spoiler(found[2]), line)
    line = _MONOSPACE.sub(lambda found: markup.inline_code(found[1]), line)
    return _FORMATTING.sub("", line)


def _channel(path: PurePath) -> str:
    stem = _DATE_IN_NAME.sub("", without_copy_mark(path.stem)).strip("-_. ")
    folder = without_copy_mark(path.parent.name)
    for name in (stem, folder):
        if "#" in name:
            return name.partition("#")[2].lstrip("#") or name
    return stem or folder


class _Calendar:
    """Finds the day of lines that give only the time."""

    def __init__(self, source: Source, context: Context) -> None:
        self._source = source
        self._context = context
        self._order = context.options.date_order
        self._order_known = bool(self._order)
        self._day: datetime | None = None
        self._last = timedelta()
        self._seen_24_hours = False
        for name in ("/".join(source.path.parts[-4:]), source.path.name):  # the file's own name has the last word
            if named := _DATE_IN_NAME.search(name):
                self.open_day("-".join(named.groups()))

    def open_day(self, spelling: str) -> None:
        # A line in a language that the parser lacks leaves the day to be counted from midnights.
        with suppress(ValueError, OverflowError):
            clock = self._context.clock
            opened = datetime.fromtimestamp(clock.read(spelling) / 1000, clock.zone)
            self._day, self._last = datetime(opened.year, opened.month, opened.day), timedelta()

    def millis(self, number: int, stamp: re.Match[str]) -> int:
        if stamp["date"]:
            spelling = f"{stamp['date']} {stamp['time']}"
            return self._context.time(self._source, f"line {number}", spelling, self._date_order(stamp))
        if stamp["yearless"] and self._day:
            new_year = self._day.month == 12 and stamp["yearless"].startswith("Jan")
            self.open_day(f"{stamp['yearless']} {self._day.year + new_year}")
        if self._day is None:
            return 0
        hour = int(stamp["hour"])
        if stamp["half"]:
            hour = hour % 12 + 12 * (stamp["half"] in "Pp")
        time = timedelta(hours=hour, minutes=int(stamp["minute"]), seconds=int(stamp["second"] or 0))
        self._seen_24_hours |= hour == 0 or hour > 12 or bool(stamp["half"])
        if self._last - time > timedelta(hours=1):  # further than the end of summer time goes back
            half_day = not self._seen_24_hours and self._last >= timedelta(hours=12)
            self._day += timedelta(hours=12 if half_day else 24)
        self._last = time
        return self._context.clock.millis(self._day + time)

    def _date_order(self, stamp: re.Match[str]) -> str | None:
        if not self._order_known and not stamp["date"][:4].isdecimal():
            stamps = enumerate(map(STAMP.match, self._source.lines(errors="replace")), 1)
            dates = ((number, found["date"]) for number, found in stamps if found and found["date"])
            self._order, self._order_known = settle_order(self._source, dates), True
        return self._order
