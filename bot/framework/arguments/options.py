"""The `name:value` options, each declared once for the parser, the slash commands and the help."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.framework.formatting import series
from bot.remix.spec import Unit

MAX_PHRASE_CHARS = 200


class Option(NamedTuple):
    name: str
    example: str
    description: str
    numbers: range | None = None
    choices: tuple[str, ...] = ()
    repeatable: bool = False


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
        Option("start", '"some words"', "Begin with these words"),
        Option("strict", "no", "With `no`, the start words may come from mid-sentence", choices=_YES_NO),
        Option("words", "20", "At most this many words", range(1, 2001)),
        Option("paragraphs", "2", "This many paragraphs", range(1, 21)),
        Option("unit", "subword", "What the chain is made of", choices=tuple(Unit)),
        Option("tts", "yes", "Have Discord read it aloud", choices=_YES_NO),
        Option("seed", "7", "The same seed on the same history gives the same reply", range(1 << 53)),
        Option("form", "haiku", "The kind of poem", choices=("free", "haiku")),
        Option("count", "10", "How many names", range(1, 101)),
        Option("steps", "3", "Look this many steps ahead", range(1, 1001)),
    )
}
SELECTING = ("from", "in", "after", "before")
REMIXING = (*SELECTING, "order", "start", "strict", "words", "paragraphs", "unit", "tts", "seed")

_SPELLINGS = OPTIONS | {name: OPTIONS[name + "s"] for name in ("word", "paragraph", "step")}
_OPTION = re.compile(
    rf"""\[[^\[\]]*\]  # a title is taken as it is
    | (?<!\S)(?P<name>{"|".join(_SPELLINGS)}):\s?
      (?:"(?P<quoted>[^"]*)" | (?P<value>\S*))""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_DAYS_AGO = re.compile(r"(\d{1,4})([dw])")


@dataclass(frozen=True)
class Options:
    values: dict[str, Any]

    def many(self, name: str) -> list[str]:
        return list(self.values.get(name, ()))

    def text(self, name: str) -> str:
        return str(self.values.get(name, ""))

    def number(self, name: str) -> int | None:
        number: int | None = self.values.get(name)
        return number

    def moment(self, name: str, zone: str) -> int | None:
        """As in Discord's search, the period named is itself neither after nor before."""
        if name not in self.values:
            return None
        first, following = _period(name, self.text(name).lower(), datetime.now(ZoneInfo(zone)).date())
        day = following if name == "after" else first
        return int(datetime(day.year, day.month, day.day, tzinfo=ZoneInfo(zone)).timestamp() * 1000)


def take_options(text: str, accepted: Collection[str]) -> tuple[str, Options]:
    """The text without its options, and those options."""
    values: dict[str, Any] = {}

    def take(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        option = _SPELLINGS[match["name"].lower()]
        if option.name not in accepted:
            raise Refusal(f"This command has no `{option.name}:`. It takes {option_names(accepted)}.")
        value = _checked(option, (match["quoted"] or match["value"] or "").strip())
        values[option.name] = [*values.get(option.name, ()), value] if option.repeatable else value
        return ""

    rest = _OPTION.sub(take, text) if accepted else text
    return " ".join(rest.split()), Options(values)


def option_names(names: Collection[str]) -> str:
    return " ".join(f"`{name}:`" for name in names)


def _checked(option: Option, value: str) -> str | int:
    example = f"`{option.name}:{option.example}`"
    if value.startswith('"'):
        raise Refusal(f"The quotes after `{option.name}:` are not closed. Write it like {example}.")
    if not value or len(value) > MAX_PHRASE_CHARS:
        raise Refusal(f"`{option.name}:` needs a value of at most {MAX_PHRASE_CHARS} characters, like {example}.")
    if option.numbers:
        if not (value.isascii() and value.isdigit() and int(value) in option.numbers):
            raise Refusal(f"`{option.name}:` takes a whole number from {option.numbers[0]} to {option.numbers[-1]:,}.")
        return int(value)
    if option.choices:
        value = _SYNONYMS.get(value.lower(), value.lower())
        if value not in option.choices:
            raise Refusal(f"`{option.name}:` takes {series((f'`{choice}`' for choice in option.choices), 'or')}.")
    if option.name in ("after", "before"):
        _period(option.name, value.lower(), date.today())
    return value


def _period(name: str, text: str, today: date) -> tuple[date, date]:
    """The first day of a period, and the first day after it."""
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
