"""Tells an unknown chat log from prose. Stored as a document, chat would have no authors to forget or opt out.

Chat repeats a header that holds a time and a name. The name may follow the time, lead it, or have its own line:

    Thu, Mar 14, 2024, 20:00:09 - wren: hello        wren (20:00): hello        14 Mar 2024 8:00 PM
                                                                                wren
"""

import re
from collections import Counter

from bot.importers.dates import MONTH, NUMERIC_DATE
from bot.importers.day_periods import PERIOD

_CLOCK = r"(?<![\d:])(?:[01]?\d|2[0-3])[:：][0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?!\d)"
_DOTTED_CLOCK = r"\d\d?[.h]\d\d(?:\.\d\d)?"  # a time only after a date or in brackets
_UNIX_TIME = r"\b1\d{9}(?:\d{3}|\.\d+)?\b"
_ANY_TIME = (
    rf"{_CLOCK}|{_UNIX_TIME}|{NUMERIC_DATE}\W{{1,3}}{_DOTTED_CLOCK}|(?<=[\[(]){_DOTTED_CLOCK}(?=[\])])"
    rf"|(?P<date_only>(?=[\d./-]*\d{{4}})(?>{NUMERIC_DATE}))(?!.{{0,12}}\d[:.h]\d\d)"
)
_STAMPED = re.compile(
    rf"(?P<before>.{{0,70}}?)(?P<time>{_ANY_TIME})(?:\s?{PERIOD}(?!\w))?(?: ?(?:[A-Z]{{3,4}}\b(?!:)|Z|[+-]\d\d:?\d\d))?"
    rf"(?:,? {NUMERIC_DATE})?(?P<after>.*)"
)
_NAME_AFTER = re.compile(r"[\W_]{1,8}?((?:[^\s:>\]|]{1,30} ){0,4}[^\s:>\]|]{1,30}) ?(?:[:>\]|](?:\s|$|\*)|[\t：])")
_ENDS_HEADER = re.compile(r"[\W_]*$|[\])*_]|:\s|\s[-–—|]\s|\t")
_DATE_WORD = re.compile(
    rf"\b(?:{MONTH}[a-z]*|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*|\d+(?:st|nd|rd|th)|at|of|on)\b|{PERIOD}\s?$|[\W\d_年月日년월일]"
)
_LEADS_TO_TIME = re.compile(r"[a-z](?<!day) [a-z]{1,6} $")  # as in "we met at", but not "Today at"
_NAME_ALONE = re.compile(r"\W*(?:\S{1,30} ){0,2}\S{0,29}[^\s.!?,]")
_VERSE = re.compile(r"^\D{0,30}\d+:\d\b", re.MULTILINE)  # no clock writes 1:1
_LONGEST_NAME_WORDS = 5
# Where headers are sparser than this, or each has more text, it takes a name that recurs.
_DENSE_LINES, _DENSE_CHARS = 3, 300
_SPARSE_LINES, _SPARSE_CHARS = 12, 1000


def looks_like_chat(text: str) -> bool:
    """Whether a text repeats a header of time and name, or starts most of its lines with a time."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    stamped = {index: found for index, line in enumerate(lines) if (found := _STAMPED.match(line))}
    if len(_VERSE.findall(text)) * 10 > len(stamped):
        return False
    clock_first = [found for found in stamped.values() if ":" in found["time"] and not _drop_date(found["before"])]
    if len(clock_first) * 2 > len(lines):
        return True
    names = Counter(filter(None, (_find_name(found, lines, index) for index, found in stamped.items())))
    headers = names.total()
    if headers < min(2, len(lines)) or not headers:
        return False
    most_lines, most_chars = (_SPARSE_LINES, _SPARSE_CHARS) if len(names) < headers else (_DENSE_LINES, _DENSE_CHARS)
    return len(lines) <= headers * most_lines and len(text) <= headers * most_chars


def _find_name(stamp: re.Match[str], lines: list[str], index: int) -> str:
    """Find the name that goes with a time, unless the time stands in a sentence."""
    before, after = _drop_date(stamp["before"]), stamp["after"]
    if len(before.split()) > _LONGEST_NAME_WORDS or _LEADS_TO_TIME.search(stamp["before"]) or after.startswith("."):
        return ""
    if named := _NAME_AFTER.match(after):
        return named[1]
    if stamp["date_only"]:  # likelier a diary's heading
        return ""
    if not before and re.search(r"\d", stamp["before"]) and after[:1] == " " and _NAME_ALONE.fullmatch(after):
        return after
    neighbours = [lines[near] for near in (index + 1, index - 1, index - 2) if 0 <= near < len(lines)]
    return (before or next(filter(_NAME_ALONE.fullmatch, neighbours), "")) if _ENDS_HEADER.match(after) else ""


def _drop_date(text: str) -> str:
    return " ".join(_DATE_WORD.sub(" ", text).split())
