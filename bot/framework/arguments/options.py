"""The `name:value` options, each declared once for the parser, the slash commands and the help."""

import re
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from msgspec import Struct, convert, field

from bot.errors import Refusal
from bot.framework.formatting import format_list
from bot.remix.spec import Unit

MAX_PHRASE_CHARS = 200


class Option(NamedTuple):
    """One option's name, help and allowed values."""

    name: str
    example: str
    description: str
    numbers: range | None = None
    choices: tuple[str, ...] = ()
    repeatable: bool = False
    takes_range: bool = False  # its lower end goes into `min_<name>`

    def format_example(self) -> str:
        return f"`{self.name}:{self.example}`"


_YES_NO = ("yes", "no")
_SYNONYMS = {"true": "yes", "on": "yes", "y": "yes", "false": "no", "off": "no", "n": "no"}
OPTIONS = {
    option.name: option
    for option in (
        Option("from", "@user", "Only this person's words", repeatable=True),
        Option("in", "#channel", "Only this channel and its threads", repeatable=True),
        Option("after", "2024-03-01", "Only after this day, month or year, or in the last `7d`"),
        Option("before", "2024", "Only before this day, month or year"),
        Option("order", "3", "How many words must agree at a join, usually 2", range(1, 5)),
        Option("chaos", "4", "From one careful join to a draw at every word", range(1, 6)),
        Option("start", '"some words"', "Begin with these words"),
        Option("strict", "no", "With `no`, the start words may come from mid-sentence", choices=_YES_NO),
        Option("words", "20", "At most this many words, or a range such as `10-20`", range(1, 2001), takes_range=True),
        Option("paragraphs", "2", "This many paragraphs", range(1, 21)),
        Option("unit", "subword", "What the chain is made of", choices=tuple(Unit)),
        Option("tts", "yes", "Have Discord read it aloud", choices=_YES_NO),
        Option("seed", "7", "The same seed on the same history gives the same reply", range(1 << 53)),
        Option("form", "haiku", "The kind of poem", choices=("free", "haiku")),
        Option("count", "10", "How many names", range(1, 101)),
        Option("seconds", "30", "How long a quiz round lasts", range(10, 601)),
        Option("steps", "3", "Look this many steps ahead", range(1, 1001)),
    )
}
SELECTING = ("from", "in", "after", "before")
# Everyday ones first, as a slash command lists them in this order.
REMIXING = ("words", "chaos", "paragraphs", "start", *SELECTING, "tts", "seed", "strict", "order", "unit")

_SPELLINGS = OPTIONS | {name: OPTIONS[name + "s"] for name in ("word", "paragraph", "step")}
_OPTION = re.compile(
    rf"""\[[^\[\]]*\]  # a title is taken as it is
    | (?<!\S)(?P<name>{"|".join(_SPELLINGS)}):\s?
      (?:"(?P<quoted>[^"]*)" | (?P<value>\S*))""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_RANGE = re.compile(r"([0-9]{1,9}) ?(?:[-–]|\.\.|to) ?([0-9]{1,9})")
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_DAYS_AGO = re.compile(r"(\d{1,4})([dw])")


class Options(Struct, frozen=True, omit_defaults=True):
    """The options of one command, checked. `OPTIONS` says what each means."""

    people: tuple[str, ...] = field(default=(), name="from")
    channels: tuple[str, ...] = field(default=(), name="in")
    after: str = ""  # dates stay text until they are used, since `7d` depends on the day and the time zone
    before: str = ""
    order: int | None = None
    chaos: int | None = None
    start: str = ""
    strict: bool = True
    words: int | None = None
    min_words: int | None = None
    paragraphs: int | None = None
    unit: Unit | None = None
    tts: bool = False
    seed: int | None = None
    form: str = ""
    count: int | None = None
    seconds: int | None = None
    steps: int | None = None

    def resolve_period_ms(self, zone: str) -> tuple[int | None, int | None]:
        """Give the times of `after:` and `before:`. As in Discord's search, the period named is itself neither."""
        today = datetime.now(ZoneInfo(zone)).date()
        start = _parse_period("after", self.after, today)[1] if self.after else None
        end = _parse_period("before", self.before, today)[0] if self.before else None
        return _to_midnight_ms(start, zone), _to_midnight_ms(end, zone)


def take_options(text: str, accepted: Collection[str]) -> tuple[str, list[tuple[str, str]]]:
    """Take the `name:value` pairs out of typed text. Return the rest, and the pairs."""
    pairs = []

    def take(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        option = _SPELLINGS[match["name"].lower()]
        if option.name not in accepted:
            raise Refusal(f"This command has no `{option.name}:`. It takes {format_option_names(accepted)}.")
        if (match["value"] or "").startswith('"'):
            raise Refusal(f"The quotes after `{option.name}:` are not closed. Write it like {option.format_example()}.")
        pairs.append((option.name, (match["quoted"] or match["value"] or "").strip()))
        return ""

    rest = _OPTION.sub(take, text) if accepted else text
    return " ".join(rest.split()), pairs


def take_outer_options(text: str, accepted: Collection[str]) -> tuple[str, list[tuple[str, str]]]:
    """Like `take_options`, for chat: only an accepted `name:value` counts, at either end and without a space."""
    names = "|".join(accepted)
    option, before_mention = rf'(?:{names}):(?:"[^"]*"|[^\s"]+)', rf"(?:{names}): <@!?\d+>"
    leading = re.match(rf"(?:(?:{option}|{before_mention})(?: |$))*", text, re.IGNORECASE)
    start, stop = leading.end() if leading else 0, len(text)
    for match in reversed(list(re.finditer(rf"(?<= ){option}(?: |$)", text[start:], re.IGNORECASE))):
        if start + match.end() == stop:
            stop = start + match.start()
    return text[start:stop].strip(), take_options(text[:start] + text[stop:], accepted)[1]


def parse_options(given: Iterable[tuple[Option, str]]) -> Options:
    """Check each value. Of an option that is not repeatable, the last counts."""
    values: dict[str, Any] = {}
    for option, text in given:
        values.pop(f"min_{option.name}", None)
        if option.takes_range and (ends := _RANGE.fullmatch(text)):
            low, text = sorted(ends.groups(), key=int)
            values[f"min_{option.name}"] = _parse_value(option, low)
        value = _parse_value(option, text.replace('"', "") if option.name == "start" else text)
        values[option.name] = [*values.get(option.name, ()), value] if option.repeatable else value
    return convert(values, Options)


def format_option_names(names: Collection[str]) -> str:
    return " ".join(f"`{name}:`" for name in names)


def _parse_value(option: Option, value: str) -> str | int | bool:
    example = option.format_example()
    if not value or len(value) > MAX_PHRASE_CHARS:
        raise Refusal(f"`{option.name}:` needs a value of at most {MAX_PHRASE_CHARS} characters, like {example}.")
    if option.numbers:
        if not (value.isascii() and value.isdigit() and int(value) in option.numbers):
            bounds = f"{option.numbers[0]} to {option.numbers[-1]:,}{', or a range like `10-20`' * option.takes_range}"
            raise Refusal(f"`{option.name}:` takes a whole number from {bounds}.")
        return int(value)
    if option.choices:
        value = _SYNONYMS.get(value.lower(), value.lower())
        if value not in option.choices:
            raise Refusal(f"`{option.name}:` takes {format_list((f'`{choice}`' for choice in option.choices), 'or')}.")
    if option.name in ("after", "before"):
        _parse_period(option.name, value, date.today())
    return value == "yes" if option.choices == _YES_NO else value


def _to_midnight_ms(day: date | None, zone: str) -> int | None:
    return int(datetime(day.year, day.month, day.day, tzinfo=ZoneInfo(zone)).timestamp() * 1000) if day else None


def _parse_period(name: str, text: str, today: date) -> tuple[date, date]:
    """Give the first day of a period, and the first day after it."""
    text = text.lower()
    if ago := _DAYS_AGO.fullmatch({"today": "0d", "yesterday": "1d"}.get(text, text)):
        day = today - timedelta(days=int(ago[1]) * (7 if ago[2] == "w" else 1))
        return day, day + timedelta(days=1)
    try:
        if (match := _DATE.fullmatch(text)) and 1900 <= (year := int(match[1])) < 3000:
            first = date(year, int(match[2] or 1), int(match[3] or 1))
            if match[3]:
                return first, first + timedelta(days=1)
            return first, (first + timedelta(days=31 if match[2] else 366)).replace(day=1)
    except ValueError:
        pass
    raise Refusal(f"Write `{name}:` with a real date, year first, like `2024-03-31`, `2024-03` or `2024`.")
