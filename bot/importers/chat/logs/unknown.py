"""Tells an unknown chat log from prose. Stored as a document, chat would have no authors to forget or opt out.

Chat repeats a header that holds a time and a name. The name may follow the time, lead it, or have its own line:

    Thu, Mar 14, 2024, 20:00:09 - wren: hello        wren (20:00): hello        14 Mar 2024 8:00 PM
                                                                                wren

No layout is assumed. The lines around each time are cut into fields, and the text is chat if the fields in one
position take turns. Track lists, minutes and diaries have times too, but nothing beside them does that.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from bot.importers.dates import MONTH, NUMERIC_DATE
from bot.importers.day_periods import PERIOD
from bot.importers.markup import drop_colours

_CLOCK = re.compile(
    r"(?:(?<![\d:])\d\d?(?:[:：h時时]\d\d(?:[:分]\d\d(?:[.,]\d+)?|分)?(?!\d)| ?[a-z]{1,7} ago\b"
    r"|\s?(?i:[ap]m)\b(?=.{0,40}[:>]))"  # a bare hour only in a label, as songs are full of them
    r"|(?<![\w.$€£])[012]\d\.[0-5]\d(?:\.[0-5]\d)?(?![\d%]|[.-]\d)|(?<=\d_)\d\d-\d\d-\d\d"
    r"|\b1\d{9}(?:\d{3}|\.\d+)?\b|\b20\d{6}[-_T]?\d{4,6})"  # Unix time, and a date and time without marks
    rf"(?:\s?{PERIOD}(?!\w))?"
)
_DATE = re.compile(
    rf"\b(?=[\d.-]*(?:\d{{4}}|/)){NUMERIC_DATE}|\b{MONTH}[a-z]*\.? +\d\d?(?:st|nd|rd|th)?\b"
    rf"|\b\d\d?\.? (?:{MONTH}[a-z]*|\D{{3,16}} 20\d\d\b)"
)
_SEPARATOR = re.compile(rf"{_CLOCK.pattern}|{_DATE.pattern}|[\t:：|;,<>\[\]()=*•·]|\s[-–—]+\s|\s\s|#\w+")
_NAME = re.compile(r"(?=.*(?:[^\W\d_]|\d{6}))(?:\S{1,30} ){0,7}\S{0,29}[^\s.!?。]")
_WEEKDAY = re.compile(r"\W*(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\W*")
# What has a header's shape in other writing.
_NO_HEADER = re.compile(
    rf"""(?:INT|EXT)\.                                            # a scene
    | .{{0,30}}\d:\d\d(?:\ -\ |\ ?–\ ?)\d\d?:\d\d                   # a span of time
    | \[\d\d:\d\d\.\d\d\d?\](?!.{{0,40}}[:>])                       # a line of timed lyrics
    | \W*(?i:(?:prep|cook|bak|rest|total|ready)\w*\ (?:time|in)):   # a recipe's times
    | \W*(?:Prep|Cook|Bake|Total):\ \d
    | .{{0,30}}\b{MONTH}[a-z]*\.?\ (?:\d\d?\w*,?\ )?1(?:[0-8]\d|9[0-7])\d\b  # a day before there was chat
    | (?!.*:(?:\s|$)).*?\w@\w | Date:\ {{3}} | (?:Author|Commit)Date:  # a change log's signatures and labels
    | .{{0,30}}\b(?i:(?:add(?:ed)?|fix(?:ed|es)?|changed|improved|removed|released?)[^\s:]*: | version\ \d)""",
    re.VERBOSE,
)
_VERSE = re.compile(r"^\D{0,30}\d+:\d\b", re.MULTILINE)  # no clock writes 1:1
_LEAD = re.compile(r"(?:[\W\d_年月日년월일]|(?:To|Yester)day at)*")  # no words, but perhaps a date
_LABEL = re.compile(r"(\w{2,30}): \S")
# Unlike a play's `GUARD1`, the parts of a FAQ, and the kinds of change in a list of commits.
_HANDLE = re.compile(r"(?![A-Z]+\d$|(?:question|answer|feat|fix|docs|chore|test|refactor)$)(?:[a-z]|.*[\d_])")
_NEARBY_LINES, _FIELDS_PER_LINE = (-2, -1, 0, 1, 2), 8
# The most text that one header may have to itself. Names that do not take turns need a denser text.
_SPARSE_LINES, _SPARSE_CHARS = 12, 1000
_DENSE_LINES, _DENSE_CHARS = 6, 300


def looks_like_chat(text: str) -> bool:
    """Whether names take turns beside a text's times, or it is a log: most of its lines have a time in front."""
    lines = [line.strip() for line in drop_colours(text).split("\n") if line.strip()]
    headers = [n for n, line in enumerate(lines) if _find_stamp(line) and not _NO_HEADER.match(line)]
    if len(_VERSE.findall(text)) * 10 > len(headers):
        return False
    if _is_log(lines, headers) or _is_untimed_chat(lines):
        return True
    if len(lines) > len(headers) * _SPARSE_LINES or len(text) > len(headers) * _SPARSE_CHARS:
        return False
    is_dense = len(lines) <= len(headers) * _DENSE_LINES and len(text) <= len(headers) * _DENSE_CHARS
    in_full = all(_CLOCK.search(lines[n]) and _DATE.search(lines[n]) for n in headers)
    # A few messages are too few for turns, so there two names beside dates with times are enough.
    return any(
        _take_turns(names) or (is_dense and in_full and len(names) == len(headers) and len(set(names)) > 1)
        for names in _list_columns(lines, headers)
    )


def _find_stamp(line: str) -> re.Match[str] | None:
    return _CLOCK.search(line) or _DATE.search(line)


def _is_log(lines: list[str], headers: list[int]) -> bool:
    """Whether most lines have a time that leads them, follows a date, or ends a label as in `wren (20:00):`."""
    entries = 0
    for line in (lines[n] for n in headers):
        if clock := _CLOCK.search(line):
            before, after = line[: clock.start()], line[clock.end() :]
            entries += bool(_LEAD.fullmatch(before) or _DATE.search(before) or re.match(r"[\])]?: ", after))
    return entries * 2 > len(lines) and sum(map(len, lines)) <= entries * _SPARSE_CHARS


def _is_untimed_chat(lines: list[str]) -> bool:
    """Whether the lines are `name: text` by accounts, some of which have a digit or no capital."""
    names = [label[1] for label in map(_LABEL.match, lines) if label]
    return len(names) >= len(lines) * 0.9 and any(map(_HANDLE.match, names)) and _take_turns(names)


def _list_columns(lines: list[str], headers: list[int]) -> Iterable[list[str]]:
    """List the fields that could be names, for each position in which most headers have one."""
    stamps = [found[0] for n in headers if (found := _find_stamp(lines[n]))]
    # Under a date that is new each time stands a diary's weather, or a change log's heading.
    one_a_day = len(set(stamps)) * 3 > len(stamps) * 2
    columns = defaultdict(list)
    for n in headers:
        for offset in (0,) if one_a_day and not _CLOCK.search(lines[n]) else _NEARBY_LINES:
            if not 0 <= n + offset < len(lines) or _NO_HEADER.match(line := lines[n + offset]):
                continue
            for position, field in enumerate(map(str.strip, _SEPARATOR.split(line)[:_FIELDS_PER_LINE])):
                if _NAME.fullmatch(field) and not _WEEKDAY.fullmatch(field):
                    columns[offset, position].append(field)
    return (names for names in columns.values() if len(names) * 3 >= len(headers) * 2)


def _take_turns(names: list[str]) -> bool:
    """Whether a few names make up the list, and keep coming back after others."""
    turns = [name for name, _ in groupby(names)]
    returns = len(turns) - len(set(turns))
    return returns >= max(2, len(names) / 5) and len(set(names)) * 3 <= len(names) * 2
