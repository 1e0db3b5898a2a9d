"""Times as exports spell them, and which of day, month and year comes first."""

import re
import warnings
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from bot.importers.day_periods import PERIOD, hour_of_day
from bot.importers.files.source import Source

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)

NUMERIC_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}"
_DIGITS_OF_TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
TIME = rf"(?:{PERIOD}\s?)??{_DIGITS_OF_TIME}(?:\s?{PERIOD})?"
DATE_TIME_GAP = r"\.?(?:[,،]\s?|\s(?:à\s|klo\s|kl\.\s|um\s|at\s)?)"

_LEADING_DATE = re.compile(rf"(?:[^\W\d]{{2,9}}\.?,? )?({NUMERIC_DATE})(?!\d)")
_PLAIN_TIME = re.compile(rf"{DATE_TIME_GAP}({TIME})")
_CLOCK_FACE = re.compile(_DIGITS_OF_TIME)
_NUMBER = re.compile(r"\d+")
_UNIX_TIME = re.compile(r"\d{9,16}(?:\.\d+)?")
_SPREADSHEET_DAYS = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_MAX_SPELLING = 80
# Hours ahead of UTC. CST is North America's, as in e-mail, and BST is Britain's.
_ZONES = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AKST": -9, "AKDT": -8, "HST": -10, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"MSK": 3, "JST": 9, "KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}


class Clock:
    def __init__(self, timezone: str) -> None:
        self.zone = ZoneInfo(timezone)

    def millis(self, moment: datetime) -> int:
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=self.zone)
        return (moment - EPOCH) // MILLISECOND

    def read(self, spelling: str | float | None, order: str | None = None) -> int:
        """Unix milliseconds, or 0 for no time. Raises ValueError with a sentence for the operator."""
        text = "" if spelling is None else str(spelling).strip()
        if not text or spelling == 0:
            return 0
        try:
            if not isinstance(spelling, str) or _UNIX_TIME.fullmatch(text):
                return self.millis(_unix_time(float(text)))
            moment = _moment(text, order)
            if not 1 < moment.year < 9999:
                raise OverflowError
            return self.millis(moment)
        except _Ambiguous:
            raise
        except (ValueError, ArithmeticError, Warning) as error:
            hint = f" in the order {order}" if order else ""
            found = _LEADING_DATE.match(text[:_MAX_SPELLING])
            fits_other_order = found and not _readings(found[1], order) and _readings(found[1])
            failure = ValueError if fits_other_order else NotADate
            raise failure(f"{text[:_MAX_SPELLING]!r} is not a date and time{hint}") from error


class NotADate(ValueError):
    """No order of day and month would make a date of it."""


class _Ambiguous(ValueError):
    def __init__(self, spelling: str) -> None:
        super().__init__(f"the date {spelling} can be read in two ways. Add --date-order dmy or mdy")


def settle_order(source: Source, stamps: Iterable[tuple[int, str]]) -> str | None:
    """The one order that fits a file's dates, given with their line numbers. Reads no more than it needs."""
    steps_back = {"dmy": 0, "mdy": 0}
    last: dict[str, date] = {}
    doubt = None
    for number, stamp in stamps:
        if not (found := _LEADING_DATE.match(stamp.strip())):
            continue
        days = _readings(found[1])
        if len(days) == 1 and "ymd" not in days:
            return next(iter(days))
        if len(set(days.values())) == 2:
            doubt = doubt or source.error(f"line {number}", _Ambiguous(found[1]))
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


def _unix_time(number: float) -> datetime:
    """Seconds, milliseconds or microseconds, told apart by size."""
    scale = 1 if abs(number) < 1e11 else 1e3 if abs(number) < 1e14 else 1e6
    return EPOCH + timedelta(seconds=number / scale)


@lru_cache(maxsize=64)
def _readings(spelling: str, order: str | None = None) -> dict[str, date]:
    """The day that a numeric date means under each order that can apply."""
    parts = _NUMBER.findall(spelling)
    if len(parts[0]) == 4:
        orders = ["ymd"]
    elif order:
        orders = [order]
    else:
        # No country writes the month first with dots.
        orders = ["dmy"] if "." in spelling else ["dmy", "mdy"]
    days = {}
    for candidate in orders:
        year, month, day = (int(parts[candidate.index(letter)]) for letter in "ymd")
        if year < 100:
            year += 2000 if year < 70 else 1900
        try:
            days[candidate] = date(year, month, day)
        except ValueError:
            continue
    return days


def _moment(text: str, order: str | None) -> datetime:
    if len(text) > _MAX_SPELLING:
        raise ValueError
    if _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    found = _LEADING_DATE.match(text)
    if not found:
        return _spelt_out(text)
    days = set(_readings(found[1], order).values())
    if len(days) > 1:
        raise _Ambiguous(found[1])
    [day] = days
    rest = text[found.end() :]
    if time := _PLAIN_TIME.fullmatch(rest):
        return _at(day, time[1])
    try:
        return datetime.fromisoformat(f"{day}{rest}")
    except ValueError:
        return _spelt_out(f"{day}{rest}")


def _at(day: date, time: str) -> datetime:
    hour, minute, second, *_ = *map(int, _NUMBER.findall(time)), 0
    hour = hour_of_day(hour, _CLOCK_FACE.sub("", time).strip())
    return datetime(day.year, day.month, day.day, hour, minute, second)


@lru_cache(maxsize=64)
def _spelt_out(text: str) -> datetime:
    from dateutil import parser

    offsets = {name: hours * 3600 for name, hours in _ZONES.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # an unknown zone's name is only a warning
        moment: datetime = parser.parse(text, default=datetime(1, 1, 1), tzinfos=offsets)
    # The parser reads GMT+2 as POSIX does, two hours behind; people and programs mean ahead.
    if re.search(r"(?:GMT|UTC)[+-]\d", text):
        return _spelt_out(re.sub(r"(?:GMT|UTC)(?=[+-])", "", text))
    return moment
