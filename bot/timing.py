"""When a schedule fires: `hourly`, `every 2-6h`, `weekdays 17:30 Europe/Berlin` or `cron "0 9 1 * *"`.

Intervals count real time from their creation. The others follow the zone's clock as crontab does: a
fixed time that a clock change skips fires right after it, and one that it repeats fires once.
"""

import random
import re
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from itertools import count, pairwise, takewhile
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from cronsim import CronSim, CronSimError

from bot.errors import Refusal

DAY = 86_400
MAX_SECONDS = 366 * DAY
MAX_CRON_LENGTH = 200

_CALENDAR_CYCLE = timedelta(days=28 * 366)  # dates and weekdays repeat after 28 years
_UNIT_SECONDS = {"w": 7 * DAY, "d": DAY, "h": 3600, "m": 60, "s": 1}
_PERIOD_SECONDS = {"hourly": 3600, "daily": DAY, "weekly": 7 * DAY}
_DAY_NAMES = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")  # as cron numbers them
_DAY_GROUPS = {"weekday": "1,2,3,4,5", "weekend": "0,6"}
_HOUR_NAMES = {"noon": 12, "midnight": 0}
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def _pattern(source: str) -> re.Pattern[str]:
    # ASCII keeps look-alikes, such as the long s, from matching a unit.
    return re.compile(source, re.IGNORECASE | re.ASCII)


_UNIT = r"(?:w(?:eeks?)?|d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
_NUMBER = r"\d{1,12}(?:\.\d{1,6})?"
_AMOUNT = _pattern(rf"({_NUMBER})\s*({_UNIT})")
_UP_TO = r"\s*(?:[-–]|to|through|thru)\s*"
_RANGE_START = _pattern(rf"(?:(?P<number>{_NUMBER})|(?P<length>(?:{_AMOUNT.pattern}\s*)+?)){_UP_TO}(?=\d)")
_DURATION = _pattern(rf"(?:{_AMOUNT.pattern}(?:\s*{_AMOUNT.pattern})*|(?P<one>week|day|hour|minute|second))(?!\S)")
_EVERY = _pattern(r"(?:every|each)(?:\s+|$)")
_PERIOD = _pattern(r"(hourly|daily|weekly)(?:\s+|$)")
_MEANT_AS_CLOCK = _pattern(r"at\b|\d|noon\b|midnight\b")
_DAILY = _pattern(rf"(?:daily|(?:every|each)\s*day),?\s+(?={_MEANT_AS_CLOCK.pattern})")
_DAY = r"(?:weekday|weekend|(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?)s?"
_DAY_RANGE = _pattern(rf"({_DAY})(?:{_UP_TO}({_DAY}))?\b")
_ON_DAYS = _pattern(
    r"(?:(?:weekly|every\s+week|every|each)\s+)?(?:on\s+)?"
    rf"(?P<days>{_DAY_RANGE.pattern}(?:(?:[\s,&/]|and\b)+{_DAY_RANGE.pattern})*),?(?:\s+|$)"
)
_ORDINAL = rf"second\s+(?:{_DAY}|day|week|hour)\b|\d+(?:st|nd|rd|th)\b"  # "every second day" is no gap in seconds
_CLOCK = _pattern(r"(?:at\s+)?(?:(\d{1,2})(?:[:.h]([0-5]\d))?(?:\s*([ap])\.?m\.?)?|(noon|midnight))(?!\S)")
_MEANT_AS_GAP = _pattern(rf"(?!{_ORDINAL})(?:\d|week|day|hour|minute|second|$)")
_CRON = _pattern(r"cron(?![a-z])\s*|(?=@[a-z])")
_QUOTES = "\"'`“”„‘’«»"
_FIELDS = _pattern(rf"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|(@\w+|\S+(?:\s+\S+){{4}})")
_MEANT_AS_ZONE = _pattern(r"[a-z]+/\S*|(?:utc|gmt)?[+-]\d\S*|[ecmp][sd]?t|[bij]st|[acew]e[sd]t")

HOW_TO_TIME = (
    "Say when, like `hourly`, `every 6h`, `every 2-6h`, `daily 09:00 Europe/Berlin`, `every monday 09:00`, "
    '`weekdays 17:30` or `cron "0 9 1 * *"`.'
)
_HOW_TO_CRON = 'Give five fields (minute, hour, day, month, weekday), like `cron "0 9 * * 1-5"`.'
_HOW_TO_DURATION = "Give a length of time like `90m`, `6h` or `1d12h` (units s, m, h, d, w)."


class Timing(msgspec.Struct, frozen=True, omit_defaults=True):
    """Either `seconds` between firings, counted from `created`, or a `cron` line read in `zone`."""

    created: datetime
    seconds: int = 0
    cron: str = ""
    zone: str = "UTC"
    most_seconds: int = 0  # where each gap is drawn at random, from `seconds` up to this

    def next_after(self, moment: datetime) -> datetime:
        """Find the first firing strictly after `moment`, in UTC."""
        moment = moment.astimezone(UTC)
        if not self.cron:
            # Also before `created`, which a clock that was ahead may have set.
            passed = (moment - self.created) // self._mean_gap
            return next(firing for firing in map(self._find_firing, count(passed)) if firing > moment)
        # Asked during a repeated hour, cronsim can answer with a firing from the hour's first pass.
        for firing in CronSim(self.cron, moment.astimezone(ZoneInfo(self.zone))):
            if firing.astimezone(UTC) > moment:
                return firing.astimezone(UTC)
        raise Refusal(f"That cron line names a date that never comes. {_HOW_TO_CRON}")

    def describe(self) -> str:
        """Write the timing as one would type it. It may hold asterisks, so show it as code."""
        if not self.cron:
            return "every " + "-".join(describe_duration(gap) for gap in (self.seconds, self.most_seconds) if gap)
        if plain := re.fullmatch(r"(\d+) (\d+) \* \* (\*|[0-6](?:,[0-6])*)", self.cron):
            return f"{_describe_days(plain[3])} {int(plain[2]):02}:{int(plain[1]):02} {self.zone}"
        return f'cron "{self.cron}" {self.zone}'

    @property
    def _mean_gap(self) -> timedelta:
        return timedelta(seconds=(self.seconds + (self.most_seconds or self.seconds)) / 2)

    def _find_firing(self, number: int) -> datetime:
        """Find an interval's firing by its number, so that every process agrees on it and nothing is stored.

        Each is moved off an even beat by up to a quarter of the range, which keeps every gap within the range.
        """
        reach = (self.most_seconds - self.seconds) // 4 if self.most_seconds and number else 0
        shift = random.Random(f"{self.created.timestamp()}/{number}").randint(-reach, reach)
        return self.created.astimezone(UTC) + self._mean_gap * number + timedelta(seconds=shift)


def parse_timing(text: str, default_zone: str, now: datetime, min_seconds: float) -> tuple[Timing, str]:
    """Read a timing off the front of `text`, and return it with the rest."""
    text, now = text.strip(), now.astimezone(UTC)
    if keyword := _DAILY.match(text):
        cron, zone, rest = _take_time_of_day(text[keyword.end() :], "*", default_zone, now)
    elif keyword := _ON_DAYS.match(text):
        cron, zone, rest = _take_time_of_day(text[keyword.end() :], _parse_days(keyword["days"]), default_zone, now)
    elif keyword := _CRON.match(text):
        cron, rest = _take_cron(text[keyword.end() :])
        zone, rest = _take_zone(rest, default_zone)
    else:
        return _take_interval(text, now, min_seconds)
    timing = Timing(now, cron=cron, zone=zone.key)
    timing.next_after(now)  # refuses a line that never fires
    if _fires_within(cron, min_seconds, now):
        raise _too_often(min_seconds)
    return timing, rest


def parse_duration(text: str) -> float:
    """Read `8h`, `1h30m` or `2 days` as whole seconds, from one second to a year."""
    seconds, rest = _take_duration(text.strip())
    if rest:
        raise Refusal(_HOW_TO_DURATION)
    return float(seconds)


def describe_duration(seconds: float) -> str:
    """Write 5400 seconds as `1h30m`."""
    parts, left = [], round(seconds)
    for unit in "dhms":
        number, left = divmod(left, _UNIT_SECONDS[unit])
        if number:
            parts.append(f"{number}{unit}")
    return "".join(parts) or "0s"


def find_zone(name: str) -> ZoneInfo:
    """Find the time zone with this name, in any letter case."""
    wanted = name.strip().lower().replace(" ", "_")
    if wanted in _zones():
        return ZoneInfo(_zones()[wanted])
    close = get_close_matches(wanted.rpartition("/")[2][:40], _cities(), n=1, cutoff=0.75)
    advice = f"Did you mean `{_cities()[close[0]]}`?" if close else "Name one like `Europe/Berlin` or `UTC`."
    raise Refusal(f"I don't know that time zone. {advice}")


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


@cache
def _cities() -> dict[str, str]:
    # Etc/GMT+2 is two hours behind GMT, so it is never suggested.
    return {
        lowered.rpartition("/")[2]: name
        for lowered, name in _zones().items()
        if "/" in name and not name.startswith("Etc/")
    }


def _take_duration(text: str) -> tuple[int, str]:
    found = _DURATION.match(text)
    if not found:
        raise Refusal(_HOW_TO_DURATION)
    amounts = [("1", found["one"])] if found["one"] else _AMOUNT.findall(found[0])
    seconds = sum(float(number) * _UNIT_SECONDS[unit[0].lower()] for number, unit in amounts)
    if not 1 <= seconds <= MAX_SECONDS:
        raise Refusal("Give a length of time between a second and a year, like `6h`.")
    return round(seconds), text[found.end() :].lstrip()


def _take_interval(text: str, now: datetime, min_seconds: float) -> tuple[Timing, str]:
    if period := _PERIOD.match(text):
        least, most, rest = _PERIOD_SECONDS[period[1].lower()], 0, text[period.end() :]
    elif every := _EVERY.match(text):
        if not _MEANT_AS_GAP.match(text, every.end()):
            raise Refusal(HOW_TO_TIME)
        least, most, rest = _take_gap(text[every.end() :])
    else:
        raise Refusal(HOW_TO_TIME)
    if _MEANT_AS_CLOCK.match(rest):
        raise Refusal("A time of day needs its days, like `daily 09:00` or `every monday 09:00`.")
    if least < min_seconds:
        raise _too_often(min_seconds)
    return Timing(now, seconds=least, most_seconds=most), rest


def _take_gap(text: str) -> tuple[int, int, str]:
    """Read `6h`, `2-6h` or `30m to 2h` as the least seconds and the most, which is 0 for a fixed gap."""
    start = _RANGE_START.match(text)
    text = text[start.end() :] if start else text
    seconds, rest = _take_duration(text)
    if not start:
        return seconds, 0, rest
    least, _ = _take_duration(start["length"] or start["number"] + _AMOUNT.findall(text)[0][1])
    if least >= seconds:
        raise Refusal("Give the shorter gap first, like `every 2-6h` or `every 30m-2h`.")
    return least, seconds, rest


def _parse_days(text: str) -> str:
    """Turn `mon-wed and sat` into cron's field of weekdays."""
    days: set[int] = set()
    for ends in _DAY_RANGE.findall(text.lower()):
        first, last = (_list_days(name or ends[0]) for name in ends)
        between = range(first[0], first[0] + (last[0] - first[0]) % 7)
        days.update(first, last, (day % 7 for day in between))
    return ",".join(map(str, sorted(days)))


def _list_days(name: str) -> list[int]:
    if group := _DAY_GROUPS.get(name.removesuffix("s")):
        return [*map(int, group.split(","))]
    return [number for number, day in enumerate(_DAY_NAMES) if day.startswith(name[:3])]


def _describe_days(field: str) -> str:
    if field == "*":
        return "daily"
    groups = {days: f"{name}s" for name, days in _DAY_GROUPS.items()}
    return groups.get(field) or "every " + ", ".join(_DAY_NAMES[int(day)] for day in field.split(","))


def _take_time_of_day(text: str, days: str, default_zone: str, now: datetime) -> tuple[str, ZoneInfo, str]:
    """Read a time and a zone, and make the cron line for these days. Without a time, it is the present one."""
    clock, text = _take_clock(text) if _MEANT_AS_CLOCK.match(text) else (None, text)
    zone, rest = _take_zone(text, default_zone)
    hour, minute = clock or (now.astimezone(zone).hour, now.astimezone(zone).minute)
    return f"{minute} {hour} * * {days}", zone, rest


def _take_clock(text: str) -> tuple[tuple[int, int], str]:
    if found := _CLOCK.match(text):
        hour = _HOUR_NAMES[found[4].lower()] if found[4] else int(found[1])
        minute, half = int(found[2] or 0), (found[3] or "").lower()
        if hour in (range(1, 13) if half else range(24)):
            if half:
                hour = hour % 12 + (12 if half == "p" else 0)
            return (hour, minute), text[found.end() :].lstrip()
    raise Refusal("Give a time of day from 00:00 to 23:59, like `daily 09:00`.")


def _take_cron(text: str) -> tuple[str, str]:
    found = _FIELDS.match(text)
    if not found:
        raise Refusal(_HOW_TO_CRON)
    cron = " ".join((found[1] or found[2] or "").lower().split())
    cron = _NICKNAMES.get(cron, cron)
    if len(cron) > MAX_CRON_LENGTH:
        raise Refusal(f"A cron line can have at most {MAX_CRON_LENGTH} characters. Use ranges, like `1-5`.")
    if len(cron.split()) != 5:
        raise Refusal(_HOW_TO_CRON)
    try:
        CronSim(cron, datetime.min)
    except CronSimError as error:
        field = str(error).removeprefix("Bad ")
        raise Refusal(f"That cron line has an impossible {field}. {_HOW_TO_CRON}") from error
    return cron, text[found.end() :].lstrip()


def _take_zone(text: str, default: str) -> tuple[ZoneInfo, str]:
    """Take a leading time zone off the text.

    A word that looks like a zone must be one, or a misspelling would pass for the command.
    """
    word = text.split(maxsplit=1)[0] if text else ""
    if word.lower() in _zones() or word.lower() in _cities() or _MEANT_AS_ZONE.fullmatch(word):
        return find_zone(word), text[len(word) :].lstrip()
    return find_zone(default), text


def _fires_within(cron: str, seconds: float, now: datetime) -> bool:
    """Whether any two firings are less than `seconds` apart on the wall clock."""
    fields = CronSim(cron, now)
    times = sorted(hour * 3600 + minute * 60 for hour in fields.hours for minute in fields.minutes)
    if any(later - earlier < seconds for earlier, later in pairwise(times)):
        return True
    span = times[-1] - times[0]
    if DAY - span >= seconds:
        return False
    midnights = CronSim(f"0 0 {cron.split(maxsplit=2)[2]}", now)
    days = takewhile(lambda day: day < now + _CALENDAR_CYCLE, midnights)
    return any((later - earlier).total_seconds() - span < seconds for earlier, later in pairwise(days))


def _too_often(min_seconds: float) -> Refusal:
    least = describe_duration(min_seconds)
    return Refusal(f"Scheduled posts must be at least {least} apart. Try `every {least}` or longer.")
