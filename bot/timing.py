"""When a schedule fires: `every 6h`, `daily 09:00 Europe/Berlin` or `cron "0 9 * * 1-5"`.

Intervals count real time from their creation. The others follow the zone's clock as crontab does: a
fixed time that a clock change skips fires right after it, and one that it repeats fires once.
"""

import re
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from cronsim import CronSim, CronSimError

from bot.errors import Refusal

DAY = 86_400
MAX_SECONDS = 366 * DAY
MAX_CRON_LENGTH = 200

_CALENDAR_CYCLE = timedelta(days=28 * 366)  # dates and weekdays repeat after 28 years
_UNIT_SECONDS = {"w": 7 * DAY, "d": DAY, "h": 3600, "m": 60, "s": 1}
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
_AMOUNT = _pattern(rf"(\d{{1,12}}(?:\.\d{{1,6}})?)\s*({_UNIT})")
_DURATION = _pattern(rf"(?:{_AMOUNT.pattern}(?:\s*{_AMOUNT.pattern})*|(?P<one>week|day|hour|minute|second))(?!\S)")
_EVERY = _pattern(r"every(?:\s+|$)")
_DAILY = _pattern(r"(?:daily(?:\s+at)?|every\s+day\s+at|every\s+day(?=\s+\d))(?:\s+|$)")
_CLOCK = _pattern(r"(\d{1,2})(?::([0-5]\d))?(?:\s*([ap])m)?(?!\S)")
_CRON = _pattern(r"cron(?![a-z])\s*|(?=@[a-z])")
_QUOTES = "\"'`“”„‘’«»"
_FIELDS = _pattern(rf"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|(@\w+|\S+(?:\s+\S+){{4}})")
_MEANT_AS_ZONE = _pattern(r"[a-z]+/\S*|(?:utc|gmt)?[+-]\d\S*|[ecmp][sd]?t|[bij]st|[acew]e[sd]t")

_HOW_TO_CRON = 'Give five fields (minute, hour, day, month, weekday), like `cron "0 9 * * 1-5"`.'
_HOW_TO_DURATION = "Give a length of time like `90m`, `6h` or `1d12h` (units s, m, h, d, w)."


class Timing(msgspec.Struct, frozen=True, omit_defaults=True):
    """Either `seconds` between firings, counted from `created`, or a `cron` line read in `zone`."""

    created: datetime
    seconds: int = 0
    cron: str = ""
    zone: str = "UTC"

    def next_after(self, moment: datetime) -> datetime:
        """The first firing strictly after `moment`, in UTC."""
        moment = moment.astimezone(UTC)
        if not self.cron:
            created, step = self.created.astimezone(UTC), timedelta(seconds=self.seconds)
            # Also before `created`, which a clock that was ahead may have set.
            return created + step * ((moment - created) // step + 1)
        # Asked during a repeated hour, cronsim can answer with a firing from the hour's first pass.
        for firing in CronSim(self.cron, moment.astimezone(ZoneInfo(self.zone))):
            if firing.astimezone(UTC) > moment:
                return firing.astimezone(UTC)
        raise Refusal(f"That cron line names a date that never comes. {_HOW_TO_CRON}")

    def describe(self) -> str:
        """The timing as one would type it. It may hold asterisks, so show it as code."""
        if not self.cron:
            return f"every {describe_duration(self.seconds)}"
        if daily := re.fullmatch(r"(\d+) (\d+) \* \* \*", self.cron):
            return f"daily {int(daily[2]):02}:{int(daily[1]):02} {self.zone}"
        return f'cron "{self.cron}" {self.zone}'


def parse_timing(text: str, default_zone: str, now: datetime, min_seconds: float) -> tuple[Timing, str]:
    """Read a timing off the front of `text`, and return it with the rest."""
    text, now = text.strip(), now.astimezone(UTC)
    if keyword := _DAILY.match(text):
        cron, rest = _take_clock(text[keyword.end() :])
    elif keyword := _CRON.match(text):
        cron, rest = _take_cron(text[keyword.end() :])
    elif keyword := _EVERY.match(text):
        seconds, rest = _take_duration(text[keyword.end() :])
        if seconds < min_seconds:
            raise _too_often(min_seconds)
        return Timing(now, seconds=seconds), rest
    else:
        raise Refusal('Say when, like `every 6h`, `daily 09:00 Europe/Berlin` or `cron "0 9 * * 1-5"`.')
    zone, rest = _take_zone(rest, default_zone)
    timing = Timing(now, cron=cron, zone=zone.key)
    timing.next_after(now)  # refuses a line that never fires
    if _fires_within(cron, min_seconds, now):
        raise _too_often(min_seconds)
    return timing, rest


def parse_duration(text: str) -> float:
    """The seconds in `8h`, `1h30m` or `2 days`: a whole number, from one second to a year."""
    seconds, rest = _take_duration(text.strip())
    if rest:
        raise Refusal(_HOW_TO_DURATION)
    return float(seconds)


def describe_duration(seconds: float) -> str:
    """`1h30m` for 5400."""
    parts, left = [], round(seconds)
    for unit in "dhms":
        count, left = divmod(left, _UNIT_SECONDS[unit])
        if count:
            parts.append(f"{count}{unit}")
    return "".join(parts) or "0s"


def find_zone(name: str) -> ZoneInfo:
    """The time zone with this name, in any letter case."""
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
    seconds = sum(float(count) * _UNIT_SECONDS[unit[0].lower()] for count, unit in amounts)
    if not 1 <= seconds <= MAX_SECONDS:
        raise Refusal("Give a length of time between a second and a year, like `6h`.")
    return round(seconds), text[found.end() :].lstrip()


def _take_clock(text: str) -> tuple[str, str]:
    if found := _CLOCK.match(text):
        hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
        if hour in (range(1, 13) if half else range(24)):
            if half:
                hour = hour % 12 + (12 if half == "p" else 0)
            return f"{minute} {hour} * * *", text[found.end() :].lstrip()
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
    """A word that looks like a zone must be one, or a misspelling would pass for the command."""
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
