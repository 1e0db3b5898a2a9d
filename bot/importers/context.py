"""What the readers of one import share."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar, cast

from bot.importers.dates import Clock
from bot.importers.options import ReadOptions
from bot.importers.source import Source

NOTICE = "system notice"
MEDIA = "media or placeholder"
BOT = "bot"
ACTION = "IRC action"
BLANK = "no text"
OVERSIZED = "too long"

_DIGITS = re.compile("[0-9]{1,19}")
T = TypeVar("T")


class Context:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.clock = Clock(options.timezone)
        self.skipped: Counter[str] = Counter()
        self.author = options.author or ""
        self._loaded: dict[str, Any] = {}

    def channel(self, source: Source) -> str:
        """The channel of a file that names none."""
        return self.options.channel or source.path.stem

    def time(self, source: Source, place: str, spelling: str | float | None, order: str | None = None) -> int:
        try:
            return self.clock.read(spelling, order or self.options.date_order)
        except ValueError as error:
            raise source.error(place, error) from error

    def load_once(self, source: Source, load: Callable[[Source], T]) -> T:
        """Reads a file that many others refer to, such as a list of users."""
        if source.label not in self._loaded:
            self._loaded[source.label] = load(source)
        return cast(T, self._loaded[source.label])


def discord_id(value: object) -> int | None:
    if isinstance(value, str) and _DIGITS.fullmatch(value):
        value = int(value)
    return value if type(value) is int and 0 < value < 2**63 else None
