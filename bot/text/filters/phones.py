"""Tells phone and card numbers from the other long numbers of a chat."""

import re

DISCORD_TAG = r"<(?:@[!&]?|\#|a?:\w{1,32}:|t:-?)\d{1,20}(?::[a-zA-Z])?>"
_FEWEST_DIGITS = 7
_FULL_NUMBER = 10  # digits, with an area code
_MOST_STRAY_DIGITS = 4

_NEXT_DIGIT = r"(?:[\s()./•·−‐-―-]{0,3}\d)"
_SEVEN_DIGITS = re.compile(rf"\d{_NEXT_DIGIT}{{6}}")
_DIGIT_RUN = re.compile(rf"({DISCORD_TAG})|[+(]{{0,2}}\d{_NEXT_DIGIT}++")
_DASH = r"\ ?[−‐-―-]\ ?"
_YEAR, _MONTH, _DAY = r"(?:1[5-9]|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:[12]\d|3[01]|0?[1-9])"
_DATE = "|".join(
    rf"{_YEAR}{mark}{_MONTH}{mark}{_DAY}|(?:{_DAY}{mark}{_MONTH}|{_MONTH}{mark}{_DAY}){mark}(?:{_YEAR}|\d\d)"
    for mark in ("-", "/", r"\.")
)
_SPACED_DATE = rf"{_DAY}\.?\ {_DAY}\.?\ {_YEAR}"
_TIME = r"(?:[01]?\d|2[0-4])\.[0-5]\d"
_SCORE = r"(?:1\d\d|[1-9]?\d)"
_THOUSANDS = r"[1-9]\d{0,2}(?:[\ .]\d00)?(?:[\ .]000)+"
# One figure that is no phone number. It stands alone: no further digits are joined to it by a mark.
_FIGURE = re.compile(
    rf"""(?<!\d)(?<!\d[./•·−‐-―-])(?:
      (?:{_DATE})(?:(?:{_DASH}|/)(?:{_DATE}))? | {_DAY}\.?{_DASH}(?:{_DATE}) | 20[0-3]\d(?:0[1-9]|1[0-2])[0-3]\d
    | (?:1\d|20)\d\d(?:(?:{_DASH}|/)(?:1\d|20)\d\d)+ | {_YEAR}(?:(?:{_DASH}|/)\d\d)?   # years and seasons
    | {_TIME}{_DASH}{_TIME} | {_DAY}[./]{_DAY}\.?{_DASH}{_DAY}[./]{_DAY}
    | {_THOUSANDS}(?:{_DASH}{_THOUSANDS})? | [1-9]\d?0{{5,}}   # amounts
    | {_SPACED_DATE} | {_SCORE}[−‐-―/-]{_SCORE}
    | (?P<low>[1-9]\d{{2,6}})(?:{_DASH}|/)(?P<high>[1-9]\d{{2,6}})
    | \d\.\d\d?\.\d\d?(?:-\d{{1,3}}){{1,2}} | [1-9]\d{{0,2}}\.0\.\d+(?:\.\d+)?   # versions
    | (?:0|[1-9]\d?)\.\d+ | [1-9]\d*\.\d\d?
    )(?![./•·−‐-―-]?\d)""",
    re.VERBOSE,
)
_DIALLED = re.compile(r"\(?\+|\(\d{2,4}\)")  # a country's or an area's code
_IDENTIFIER = re.compile(r"\d+|(?:19|20)\d\d-\d+")
_IDENTIFIER_PREFIX = re.compile(r"(?:[A-Za-z]_?|[A-Z]{2}-|#)\Z")
_PHONE_PREFIX = re.compile(r"(?i:tel|phone|call|text|fax|cell|mob|mobile|sms|whatsapp|\bph|callme|textme)\W?[_#]?\Z")
_LOOK_BEHIND = 12


def phone_spans(text: str) -> list[tuple[int, int]]:
    # Counting is quicker than searching, where all digits are ASCII.
    if text.isascii() and len(text) - len(text.encode().translate(None, b"0123456789")) < _FEWEST_DIGITS:
        return []
    if not _SEVEN_DIGITS.search(text):
        return []
    return [run.span() for run in _DIGIT_RUN.finditer(text) if not run[1] and _is_phone_number(run)]


def _is_phone_number(run: re.Match[str]) -> bool:
    number = run[0]
    digits = sum(map(str.isdigit, number))
    if digits < _FEWEST_DIGITS:
        return False
    before = run.string[max(0, run.start() - _LOOK_BEHIND) : run.start()]
    if _DIALLED.match(number) or _PHONE_PREFIX.search(before):
        return True
    if _IDENTIFIER_PREFIX.search(before) and _IDENTIFIER.fullmatch(number):
        return digits >= _FULL_NUMBER and "-" not in number
    # Beside its figures a run may hold a small number or two, such as the hour of `2024-03-15 10:30`.
    stray = re.findall(r"\d+", _FIGURE.sub(_unless_doubtful, number))
    return any(len(group) > 2 for group in stray) or len("".join(stray)) > _MOST_STRAY_DIGITS


def _unless_doubtful(figure: re.Match[str]) -> str:
    """Nothing, or the figure itself if it is a pair like `555-1234` that does not read as a range."""
    if not figure["low"]:
        return " "
    low, high = int(figure["low"]), int(figure["high"])
    is_round = low % 5 == 0 and (high % 5 == 0 or high % 100 == 99)
    is_range = low <= high and (is_round or high - low < 100 or high == 2 * low)
    return " " if is_range else figure[0]
