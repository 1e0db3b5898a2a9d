"""Dates the lines of a log, which often give only the time of day."""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from datetime import datetime, timedelta, tzinfo
from functools import cache

from bot.errors import UnreadableFile
from bot.importers import dates
from bot.importers.context import Context
from bot.importers.dates import NUMERIC_DATE, SPELT_DATE
from bot.importers.day_periods import PERIOD, to_24_hours
from bot.importers.files.source import Source

DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_./]?(0[1-9]|1[0-2])[-_./]?([0-3]\d)(?!\d)")
MONTH_AND_DAY = r"[^\W\d_]{3,7}\.? (?:[ 0][1-9]|[12]\d|3[01])"  # as HexChat writes it, in the system's language
IRC_NEW_DAY = re.compile(r"(?:--- (?:Log opened|Day changed)|Session (?:Start|Time):|\*{4} BEGIN LOGGING AT) (.{6,40})")

_NO_DAY = "with times but no day in it or in its name, imported undated"
# A line that holds a date and little else.
_NEW_DAY = re.compile(
    r"\W{0,40}+(?:(?:Start logging at|Log started:|(?:Day|Date) changed to) )?(?:[^\W\d]{2,9}\.?,? )??"
    rf"(?P<date>{NUMERIC_DATE}|{SPELT_DATE}|\d{{4}}[年년] ?\d\d?[月월] ?\d\d?[日일])"
    r"(?: \d\d:\d\d:\d\d ?.{0,40}|\W{0,3}[^\W\d]{0,13}\W{0,40})\s*+$"
)
_ZONE = re.compile(r" \d\d:\d\d:\d\d ?(.+)")  # in such a line
_SPELT_ZONE = re.compile(r"^(?=Eastern|Central|Mountain|Pacific)(\w)\w+ ([SD])\w+ Time$")  # as Windows has it
_TIME_OF_DAY = re.compile(
    rf"(?:(?P<day>{MONTH_AND_DAY}),?[ T]{{1,2}})?(?:(?P<before>{PERIOD})\s?)?(?P<hour>\d\d?)[:.](?P<minute>\d\d)"
    rf"(?::(?P<second>\d\d)(?:\.\d+)?)?(?:\s?(?P<after>{PERIOD}))?(?:Z| ?[+-]\d\d:?\d\d)?"
)
_HOUR, _HALF_DAY, _DAY = 3600, 43_200, 86_400  # in seconds


def find_day(line: str) -> str:
    """Find the date in a line that opens a day, if it is one."""
    found = _NEW_DAY.match(line.replace("\xa0", " "))
    return re.sub("[年년月월] ?", "-", found["date"]).rstrip("日일") if found else ""


class Calendar:
    """Follows the day through a log: from its path, its lines that open a day, and each midnight."""

    def __init__(self, source: Source, context: Context, settle_order: Callable[[], str | None]) -> None:
        self._source, self._context = source, context
        self._settle_order = cache(settle_order)
        self._zone: tzinfo = context.zone
        self._day: datetime | None = None
        self._last = 0  # seconds into that day
        self._seen_24_hours = False
        self.earlier: Calendar | None = None  # as 0.1.0 kept it, which knew only IRC_NEW_DAY
        for name in ("/".join(source.path.parts[-4:]), source.path.name):  # the file's own name has the last word
            if named := DATE_IN_NAME.search(name):
                self._open_day("-".join(named.groups()))

    def read_ms(self, number: int, stamp: str | None) -> int:
        """Read the time on a line as Unix milliseconds, or 0 if its day is unknown."""
        if not stamp:
            return 0
        if not (clock := _TIME_OF_DAY.fullmatch(stamp)):
            return self._context.read_time_ms(self._source, f"line {number}", stamp, self._find_order(stamp))
        if sent_at := self._advance(clock):
            return sent_at
        self._context.remark = _NO_DAY
        return 0

    def read_earlier_ms(self, number: int, stamp: str | None) -> int:
        """Read a time as 0.1.0 did."""
        if self.earlier and (clock := _TIME_OF_DAY.fullmatch(stamp or "")):
            return self.earlier._advance(clock)
        with suppress(UnreadableFile):
            return self.read_ms(number, stamp)
        return 0

    def note_notice(self, stamp: str | None, text: str) -> None:
        """Follow a line that is no message, as it may show that a day has begun."""
        if self.earlier:
            self.earlier._follow_irc(stamp, text)
        self._follow_irc(stamp, text)
        if day := find_day(text):
            self.earlier = self.earlier or copy(self)
            if (zone := _ZONE.search(text)) and self._context.options.timezone == "UTC":
                name = _SPELT_ZONE.sub(r"\1\2T", zone[1])
                with suppress(ValueError):
                    self._zone = dates.parse_moment(f"2000-01-01 00:00 {name}", None).tzinfo or self._zone
            self._open_day(day, self._find_order(day))

    def _follow_irc(self, stamp: str | None, text: str) -> None:
        if stamp and (clock := _TIME_OF_DAY.fullmatch(stamp)):
            self._advance(clock)
        elif new_day := IRC_NEW_DAY.match(text):
            self._open_day(new_day[1].strip())

    def _open_day(self, spelling: str, order: str | None = None) -> None:
        # A line in a language that the parser lacks leaves the day to be counted from midnights.
        with suppress(ValueError):
            opened = dates.parse_moment(spelling, order)
            self._day, self._last = datetime(opened.year, opened.month, opened.day, tzinfo=self._zone), 0

    def _advance(self, clock: re.Match[str]) -> int:
        day, before, hours, minutes, seconds, after = clock.groups("")
        if day and self._day:
            new_year = self._day.month == 12 and day.lower().startswith("jan")
            self._open_day(f"{day} {self._day.year + new_year}")
            while self._day.day != int(day[-2:]):  # the parser lacks this month, so take the next day of that number
                self._day, self._last = self._day + timedelta(1), 0
        if self._day is None:
            return 0
        period = before or after
        hour = to_24_hours(int(hours), period) if period else int(hours)
        time = (hour * 60 + int(minutes)) * 60 + int(seconds or 0)
        if period or not 0 < hour <= 12:
            self._seen_24_hours = True
        if self._last - time > _HOUR:  # further than the end of summer time goes back
            self._day += timedelta(0, _HALF_DAY if not self._seen_24_hours and self._last >= _HALF_DAY else _DAY)
        self._last = time
        return int((self._day + timedelta(0, time)).timestamp()) * 1000

    def _find_order(self, stamp: str) -> str | None:
        year_first = stamp[:4].isdecimal()
        return self._context.options.date_order or (None if year_first else self._settle_order())
