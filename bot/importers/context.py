"""What the readers of one import share."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar, cast

from bot.importers.dates import Clock, NotADate
from bot.importers.files.source import Source
from bot.importers.options import ReadOptions

NOTICE = "system notice"
MEDIA = "media or placeholder"
BOT = "bot"
ACTION = "IRC action"
BLANK = "no text"
OVERSIZED = "too long"

UNDATED = "with unreadable times, imported undated"

_DIGITS = re.compile("[0-9]{1,19}")
_COPY_WORD = "(?:copy|kopie|copie|copia|cópia|kopia|копия)"
_COPY_MARK = re.compile(
    rf"^Copy of |(?: ?\(\d\d?\)| [-–—] {_COPY_WORD}| copy(?: \d\d?)?| \((?:another )?copy(?: \d\d?)?\)){{1,5}}$",
    re.IGNORECASE,
)
T = TypeVar("T")


class Context:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.clock = Clock(options.timezone)
        self.skipped: Counter[str] = Counter()
        self.remark = ""  # for the summary, on the file being read
        self.author = options.author or ""
        self._loaded: dict[str, Any] = {}

    def channel(self, source: Source) -> str:
        """The channel of a file that names none."""
        return self.options.channel or without_copy_mark(source.path.stem)

    def time(
        self, source: Source, place: str, spelling: str | float | None, order: str | None = None, optional: bool = False
    ) -> int:
        try:
            return self.clock.read(spelling, order or self.options.date_order)
        except ValueError as error:
            if not (optional and isinstance(error, NotADate)):
                raise source.error(place, error) from error
        self.remark = UNDATED
        return 0

    def load_once(self, source: Source, load: Callable[[Source], T]) -> T:
        """Reads a file that many others refer to, such as a list of users."""
        if source.label not in self._loaded:
            self._loaded[source.label] = load(source)
        return cast(T, self._loaded[source.label])


def without_copy_mark(name: str) -> str:
    """A message's channel is part of its identity, so `chat (1)` has to name the same one as `chat`."""
    return _COPY_MARK.sub("", name) or name


def discord_id(value: object) -> int | None:
    if isinstance(value, str) and _DIGITS.fullmatch(value):
        value = int(value)
    return value if type(value) is int and 0 < value < 2**63 else None
