"""Tells phone and card numbers from the other long numbers of a chat."""

import re

DISCORD_TAG = r"<(?:@[!&]?|\#|a?:\w{1,32}:|t:-?)\d{1,20}(?::[a-zA-Z])?>"
_FEWEST_DIGITS = 7
_FULL_NUMBER = 10  # digits, with an area code
_MOST_STRAY_DIGITS = 4

_NEXT_DIGIT = r"(?:[\s()./•·−‐-―-]{0,3}\d)"
_SEVEN_DIGITS = re.compile(rf"\d{_NEXT_DIGIT}{{6}}")
DIGIT_RUN = re.compile(rf"({DISCORD_TAG})|[+(]{{0,2}}\d{_NEXT_DIGIT}{{6,}}+")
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
_PHONE_WORD = re.compile(r"phone|mobile|call|text|whatsapp|number|cell|fax|sms|tel\b|ph\b|ring\b|dial\b|mob\b")
_LOOK_BEHIND = 30


def may_hold_number(text: str) -> bool:
    # Counting is quicker than searching, where all digits are ASCII.
    if text.isascii() and len(text) - len(text.encode().translate(None, b"0123456789")) < _FEWEST_DIGITS:
        return False
    return _SEVEN_DIGITS.search(text) is not None


def is_phone_number(run: re.Match[str]) -> bool:
    """Judge a match of `DIGIT_RUN`. After a word like `call`, what could be a range or an identifier is a number."""
    number = run[0]
    if run[1]:
        return False
    if _DIALLED.match(number):
        return True
    before = run.string[max(0, run.start() - _LOOK_BEHIND) : run.start()]
    announced = _PHONE_WORD.search(before.lower()) is not None
    if not announced and _IDENTIFIER_PREFIX.search(before[-3:]) and _IDENTIFIER.fullmatch(number):
        return number.isdigit() and len(number) >= _FULL_NUMBER
    rest = _FIGURE.sub(
        lambda figure: figure[0] if figure["low"] and (announced or not _is_range(figure)) else " ", number
    )
    # Beside its figures a run may hold a small number or two, such as the hour of `2024-03-15 10:30`.
    stray = re.findall(r"\d+", rest)
    return any(len(group) > 2 for group in stray) or len("".join(stray)) > _MOST_STRAY_DIGITS


def _is_range(pair: re.Match[str]) -> bool:
    low, high = int(pair["low"]), int(pair["high"])
    is_round = (low % 10 == 0 or low % 25 == 0) and (high % 5 == 0 or high % 100 == 99)
    return low <= high and (is_round or high - low < 100 or high == 2 * low)
