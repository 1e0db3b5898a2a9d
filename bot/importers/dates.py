"""Reads times as exports spell them, and works out which of day, month and year comes first."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from bot.importers.day_periods import PERIOD, to_24_hours
from bot.importers.files.source import Source

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)

# Pieces of regular expressions.
NUMERIC_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}"
MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
SPELT_DATE = rf"(?:{MONTH}[a-z]*\.? +\d\d?|\d\d? {MONTH}[a-z]*\.?),? \d{{4}}"
_CLOCK = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
TIME = rf"(?:{PERIOD}\s?)??{_CLOCK}(?:\s?{PERIOD})?"
DATE_TIME_GAP = r"\.?(?:[,،]\s?|\s(?:à\s|klo\s|kl\.\s|um\s|at\s)?)"

_LEADING_DATE = re.compile(rf"(?:[^\W\d]{{2,9}}\.?,? )?({NUMERIC_DATE})(?!\d)")
_PLAIN_TIME = re.compile(rf"(?:{DATE_TIME_GAP})?({TIME})")
_NUMBER = re.compile(r"\d+")
_UNIX_TIME = re.compile(r"\d{9,16}(?:\.\d+)?")
_SPREADSHEET_DAYS = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST_SPELLING = 80
_SECONDS_PER_HOUR, _SECONDS_PER_DAY = 3600, 86_400
# Hours ahead of UTC. CST is North America's, as in e-mail, and BST is Britain's.
_ZONES = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AKST": -9, "AKDT": -8, "HST": -10, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"MSK": 3, "JST": 9, "KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}


class NotADate(ValueError):
    """No order of day and month would make a date of it."""


class _OrderError(ValueError):
    """A date needs an order of day and month, or another one."""


def to_ms(moment: datetime, zone: tzinfo) -> int:
    """Convert a moment to Unix milliseconds. `zone` counts if it has none of its own."""
    return ((moment if moment.tzinfo else moment.replace(tzinfo=zone)) - EPOCH) // MILLISECOND


def read_ms(spelling: str | float | None, order: str | None, zone: tzinfo) -> int:
    """Read a time as Unix milliseconds, or 0 if it is blank. Raises ValueError with a sentence for the operator."""
    text = str(spelling or "").strip()
    return to_ms(parse_moment(text, order, is_number=not isinstance(spelling, str)), zone) if text else 0


def parse_moment(text: str, order: str | None, *, is_number: bool = False) -> datetime:
    """Parse a date and time, of which only the date is needed."""
    try:
        if len(text) > _LONGEST_SPELLING:
            raise ValueError
        if numeric := _LEADING_DATE.match(text):
            moment = datetime.combine(_choose_day(numeric[1], order), parse_time(text[numeric.end() :]))
        elif is_number or _UNIX_TIME.fullmatch(text):
            # Seconds, milliseconds and microseconds are told apart by size.
            per_second = 1 if abs(number := float(text)) < 1e11 else 1e3 if abs(number) < 1e14 else 1e6
            moment = EPOCH + timedelta(seconds=number / per_second)
        elif _SPREADSHEET_DAYS.fullmatch(text):
            moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * _SECONDS_PER_DAY))
        else:
            moment = _parse_with_library(text)
        if not date.min.year < moment.year < date.max.year:  # also what the library gives for no year
            raise OverflowError
    except _OrderError:
        raise
    except (ValueError, ArithmeticError, Warning) as error:
        raise NotADate(f"{text[:_LONGEST_SPELLING]!r} is not a date and time") from error
    return moment


@lru_cache(maxsize=4096)
def parse_time(text: str) -> time:
    """Parse a time of day, as it may follow a date."""
    if plain := _PLAIN_TIME.fullmatch(text):
        hour, minute, second, *_ = *map(int, _NUMBER.findall(plain[1])), 0
        return time(to_24_hours(hour, re.sub(_CLOCK, "", plain[1]).strip()), minute, second)
    with suppress(ValueError):
        return time.fromisoformat(text.lstrip(" T"))
    return _parse_with_library(f"2000-01-01{text}").timetz()


def settle_order(source: Source, stamps: Iterable[tuple[int, str]]) -> str | None:
    """Find the one order that fits a file's dates, given with their line numbers. Reads no more than it needs."""
    steps_back = {"dmy": 0, "mdy": 0}
    last: dict[str, date] = {}
    doubt = None
    for number, stamp in stamps:
        if not (found := _LEADING_DATE.match(stamp.strip())):
            continue
        days = _list_days(found[1])
        if len(days) == 1 and "ymd" not in days:
            return next(iter(days))
        if len(set(days.values())) == 2:
            doubt = doubt or source.error(f"line {number}", _describe_doubt(found[1]))
            for order, day in days.items():
                steps_back[order] += day < last.get(order, day)
            last = days
    if doubt is None:
        return None
    # A log runs forwards. One step back may be a stray line; more than one rules an order out.
    likely, other = sorted(steps_back, key=steps_back.__getitem__)
    if steps_back[likely] == 0 and steps_back[other] > 1:
        return likely
    raise doubt


def _describe_doubt(spelling: str) -> str:
    return f"the date {spelling} can be read in two ways. Add --date-order dmy or mdy"


@lru_cache(maxsize=64)
def _choose_day(spelling: str, order: str | None) -> date:
    days = set(_list_days(spelling, order).values())
    if len(days) > 1:
        raise _OrderError(_describe_doubt(spelling))
    if not days and _list_days(spelling):
        raise _OrderError(f"{spelling!r} is not a date in the order {order}")
    [day] = days
    return day


@lru_cache(maxsize=64)
def _list_days(spelling: str, order: str | None = None) -> dict[str, date]:
    """List the day that a numeric date means under each order that can apply."""
    parts = _NUMBER.findall(spelling)
    usual = ["dmy"] if "." in spelling else ["dmy", "mdy"]  # no country writes the month first with dots
    days = {}
    for candidate in ["ymd"] if len(parts[0]) == 4 else [order] if order else usual:
        year, month, day = (int(parts[candidate.index(letter)]) for letter in "ymd")
        with suppress(ValueError):
            days[candidate] = date(year + (2000 if year < 70 else 1900 if year < 100 else 0), month, day)
    return days


@lru_cache(maxsize=64)
def _parse_with_library(text: str) -> datetime:
    from dateutil import parser

    # The parser reads GMT+2 as POSIX does, two hours behind; people and programs mean ahead.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)
    offsets = {name: hours * _SECONDS_PER_HOUR for name, hours in _ZONES.items()}
    with warnings.catch_warnings(action="error"):  # an unknown zone's name is only a warning
        return parser.parse(text, default=datetime.min, tzinfos=offsets)
