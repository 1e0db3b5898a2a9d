from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.timing import Timing, find_zone, parse_duration, parse_timing

NOW = datetime(2026, 1, 1, 12, 0, tzinfo=UTC)  # a Thursday


def parse(text, min_seconds=600):
    return parse_timing(text, "Europe/London", NOW, min_seconds)


def firings(text, start, count):
    timing, moments = parse(text, 0)[0], [datetime.fromisoformat(start).replace(tzinfo=UTC)]
    for _ in range(count):
        moments.append(timing.next_after(moments[-1]))
    return [f"{moment:%m-%d %H:%M}" for moment in moments[1:]]


@pytest.mark.parametrize(
    ("text", "described", "rest"),
    [
        ("every 6h", "every 6h", ""),
        ("  EVERY 1H30M  <#12> !mimic  Ada", "every 1h30m", "<#12> !mimic  Ada"),
        ("every 2 hours 15 mins mimic me", "every 2h15m", "mimic me"),
        ("every 1.5d", "every 1d12h", ""),
        ("every week", "every 7d", ""),
        ("each monday at 9 p.m. quiz", "every monday 21:00 Europe/London", "quiz"),
        ("monday through friday 9.30", "weekdays 09:30 Europe/London", ""),
        ("mon/fri 9h30", "every monday, friday 09:30 Europe/London", ""),
        ("everyday 9", "daily 09:00 Europe/London", ""),
        ("daily 09:00", "daily 09:00 Europe/London", ""),
        ("Daily at 9:05 europe/BERLIN #general", "daily 09:05 Europe/Berlin", "#general"),
        ("every day at 9:30 PM utc ramble", "daily 21:30 UTC", "ramble"),
        ("daily 12am /poem", "daily 00:00 Europe/London", "/poem"),
        ('cron "0 9 * * 1-5" Asia/Tokyo !poem', 'cron "0 9 * * 1-5" Asia/Tokyo', "!poem"),
        (
            'CRON “0  9 * * MON” !ramble start:"a b"',
            'cron "0 9 * * mon" Europe/London',
            '!ramble start:"a b"',
        ),
        ("cron */10 * * * * tellme about x", 'cron "*/10 * * * *" Europe/London', "tellme about x"),
        ("cron @Daily UTC", "daily 00:00 UTC", ""),
        ("@weekly", "every sunday 00:00 Europe/London", ""),
        ("hourly", "every 1h", ""),
        ("daily mimic random", "every 1d", "mimic random"),
        ("Weekly #general poem", "every 7d", "#general poem"),
        ("every monday 09:00", "every monday 09:00 Europe/London", ""),
        ("weekly on Fridays at 5pm UTC quiz", "every friday 17:00 UTC", "quiz"),
        ("weekdays 17:30 ramble", "weekdays 17:30 Europe/London", "ramble"),
        ("mon-fri at noon", "weekdays 12:00 Europe/London", ""),
        ("every weekend at midnight", "weekends 00:00 Europe/London", ""),
        ("every tues, thurs and sat 8am", "every tuesday, thursday, saturday 08:00 Europe/London", ""),
        ("friday to monday 9", "every sunday, monday, friday, saturday 09:00 Europe/London", ""),
        ("every wednesday Asia/Tokyo poem", "every wednesday 21:00 Asia/Tokyo", "poem"),
        ("every 2-6h mimic me", "every 2h-6h", "mimic me"),
        ("every 1h30m – 2 days", "every 1h30m-2d", ""),
        ("every 20 to 45 minutes tellme about tea", "every 20m-45m", "tellme about tea"),
    ],
)
def test_a_timing_is_read_off_the_front(text, described, rest):
    timing, left = parse(text)
    assert (timing.describe(), left) == (described, rest)
    assert parse(described)[0] == timing


@given(st.integers(1, 10**5), st.integers(1, 10**6), st.integers(-(10**8), 10**8))
def test_a_random_gap_stays_in_its_range_and_is_the_same_whenever_asked(least, more, offset):
    timing, _ = parse(f"every {least}-{least + more}s", 0)
    first = timing.next_after(NOW + timedelta(seconds=offset))
    second = timing.next_after(first)
    assert least <= (second - first).total_seconds() <= least + more
    stored = msgspec.json.decode(msgspec.json.encode(timing), type=Timing)
    assert stored.next_after(first + (second - first) / 2) == second


def test_random_gaps_spread_over_their_range():
    timing, moments = parse("every 2-6h")[0], [NOW]
    for _ in range(200):
        moments.append(timing.next_after(moments[-1]))
    hours = sorted((later - earlier) / timedelta(hours=1) for earlier, later in pairwise(moments))
    assert 2 <= hours[0] < 2.7 and 5.3 < hours[-1] <= 6


def test_weekdays_leave_the_weekend_out():
    assert firings("weekdays 17:30", "2026-01-01", 3) == ["01-01 17:30", "01-02 17:30", "01-05 17:30"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "every 6h"),
        ("sometimes", "every 6h"),
        ("every 6", "units"),
        ("every 2 months", "units"),
        ("every -1h", "every 6h"),
        ("every second monday", "Say when"),
        ("every morning", "Say when"),
        ("every 0h", "between a second and a year"),
        ("every 367d", "between a second and a year"),
        ("every 599s", "at least 10m apart"),
        ("every 5-30m", "at least 10m apart"),
        ("every 6-2h", "shorter gap first"),
        ("every 2-6", "units"),
        ("weekly 09:00", "needs its days"),
        ("every monday 25:00", "daily 09:00"),
        ("daily 24:00", "daily 09:00"),
        ("daily 9:60", "daily 09:00"),
        ("daily 13pm", "daily 09:00"),
        ("daily 09:00 Europe/Berln", "Did you mean `Europe/Berlin`"),
        ("daily 09:00 tokyo", "Did you mean `Asia/Tokyo`"),
        ("daily 09:00 UTC+2", "time zone"),
        ("daily 09:00 PST", "time zone"),
        ('cron "0 9 * *"', "five fields"),
        ('cron "0 0 9 * * *"', "five fields"),
        ("cron @reboot", "five fields"),
        ("cron 0 25 * * *", "impossible hour"),
        ("cron 0 0 30 2 *", "impossible day-of-month"),
        ("cron 0 0 */31 * 1#2", "never comes"),
        ("cron 0,1 9 1 1 *", "at least 10m apart"),
        ("cron */11 * * * *", "at least 10m apart"),
        ("cron 0,55 0,23 13 * fri", "at least 10m apart"),
        (f"cron {'1' * 5000} * * * *", "at most 200"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_says_what_to_type(text, advice):
    with pytest.raises(Refusal) as refusal:
        parse(text)
    assert advice in str(refusal.value)


def test_the_gap_over_midnight_counts_only_between_days_that_fire():
    assert parse("cron 0,55 0,23 * * mon")[0].cron == "0,55 0,23 * * mon"
    assert parse("daily 09:00", min_seconds=86_400)[0].cron == "0 9 * * *"
    with pytest.raises(Refusal, match="at least 2d apart"):
        parse("cron 0 9 */2 * *", min_seconds=2 * 86_400)  # the 31st, then the 1st


@pytest.mark.parametrize(
    ("text", "start", "expected"),
    [
        ("every 6h", "2025-06-01", ["06-01 06:00", "06-01 12:00"]),  # made by a clock that was ahead
        ("every 6h", "2026-03-29 00:01", ["03-29 06:00", "03-29 12:00"]),
        ("cron 0 9 * * 0", "2026-01-01", ["01-04 09:00", "01-11 09:00"]),
        ("cron 0 9 * * 7", "2026-01-01", ["01-04 09:00"]),
        ("cron 0 9 13 * fri", "2026-01-03", ["01-09 09:00", "01-13 09:00", "01-16 09:00"]),
        ("daily 02:30 America/New_York", "2026-03-07", ["03-07 07:30", "03-08 07:00", "03-09 06:30"]),
        ("daily 01:30 America/New_York", "2026-11-01", ["11-01 05:30", "11-02 06:30"]),
        ("daily 01:30 America/New_York", "2026-11-01 06:10", ["11-02 06:30"]),
        ("@hourly America/New_York", "2026-11-01 04:30", ["11-01 05:00", "11-01 06:00", "11-01 07:00"]),
    ],
)
def test_firings_follow_crontab_through_clock_changes(text, start, expected):
    assert firings(text, start, len(expected)) == expected


def test_durations_and_zones_stand_alone():
    assert parse_duration(" 1h 30m ") == 5400
    assert find_zone("america/new york") == ZoneInfo("America/New_York")
    with pytest.raises(Refusal, match="units"):
        parse_duration("8h please")
    with pytest.raises(Refusal, match="time zone"):
        find_zone("../UTC")


def cron_lines(*fields):
    return st.tuples(*(st.sampled_from(field.split()) for field in fields)).map(" ".join)


PIECES = [*'0159:.*/,-#L"“ \n\0ſ٣hmsd', " ", "am", "day", "@daily", "UTC", "Asia/", "9" * 12]
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join)
CRON = cron_lines(
    "* 0 */20 0,55 5-7 60", "* 2 0,23 */5 1-3", "* 31 L LW */2 29", "* 2 */6 dec", "* 0 5L 1#5 */7 mon-fri"
)
ZONES = st.sampled_from(["UTC", "America/New_York", "America/Santiago", "Australia/Lord_Howe"])


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(
    st.tuples(st.sampled_from(["", "every ", "every 1", "daily ", "daily 1", "cron "]), NOISE).map("".join)
    | st.builds("cron {} {} {}".format, CRON, ZONES, NOISE),
    st.datetimes(datetime(2026, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC)),
)
def test_any_text_is_refused_or_gives_a_timing_that_fires_and_survives_storage(text, moment):
    try:
        timing, rest = parse(text)
    except Refusal:
        return
    assert text.strip().endswith(rest)
    assert timing.next_after(moment) > moment
    assert msgspec.json.decode(msgspec.json.encode(timing), type=Timing) == timing
    assert parse(timing.describe())[0].next_after(moment) == timing.next_after(moment)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(cron_lines("0 */20 0,55 */25 5-7", "* 2 0,23 */5", "* */2 1,15", "*", "* mon 1-5"), st.integers(1, 4000))
def test_the_least_gap_is_judged_as_walking_the_firings_would(cron, minutes):
    timing, moments = Timing(NOW, cron=cron), [NOW]
    while len(moments) < 120:
        moments.append(timing.next_after(moments[-1]))
    too_close = min(b - a for a, b in pairwise(moments[1:])) < timedelta(minutes=minutes)
    try:
        parse(f"cron {cron} UTC", minutes * 60)
    except Refusal:
        assert too_close
    else:
        assert not too_close
