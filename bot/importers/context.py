"""What the readers of one import share."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar, cast
from zoneinfo import ZoneInfo

from bot.importers import dates
from bot.importers.files.source import Source
from bot.importers.options import ReadOptions

# Why a message is skipped.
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
    """The operator's options, and what the readers have to report."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.zone = ZoneInfo(options.timezone)
        self.author = options.author or ""
        self.skipped: Counter[str] = Counter()
        self._loaded: dict[str, Any] = {}
        # These are about the file being read.
        self.remark = ""  # for the summary
        self.changeable_name: str | None = None  # of its channel, if another copy of the chat may have another

    def name_channel(self, default: str) -> str:
        """Name the channel of a file that names none itself."""
        self.changeable_name = None if self.options.channel else default
        return self.options.channel or default

    def name_channel_after(self, source: Source) -> str:
        """Do the same, after the file's name."""
        return self.name_channel(drop_copy_mark(source.path.stem))

    def read_time_ms(
        self, source: Source, place: str, spelling: str | float | None, order: str | None = None, optional: bool = False
    ) -> int:
        """Read a time as Unix milliseconds, or 0 if there is none. If `optional`, so is one that is no date."""
        try:
            return dates.read_ms(spelling, order or self.options.date_order, self.zone)
        except ValueError as error:
            if not (optional and isinstance(error, dates.NotADate)):
                raise source.error(place, error) from error
        self.remark = UNDATED
        return 0

    def load_once(self, source: Source, load: Callable[[Source], T]) -> T:
        """Load a file that many others refer to, such as a list of users."""
        if source.label not in self._loaded:
            self._loaded[source.label] = load(source)
        return cast(T, self._loaded[source.label])


class Namesakes(dict[str, str]):
    """Keeps apart the accounts that share a name. The first to be seen keeps it."""

    def tell_apart(self, name: str, account: str) -> str:
        return name if self.setdefault(name, account) == account else f"{name} ({account})"


def drop_copy_mark(name: str) -> str:
    """Turn `chat (1)` into `chat`, since a message's channel is part of its identity."""
    return _COPY_MARK.sub("", name) or name


def parse_discord_id(value: object) -> int | None:
    """Return a number, or a string of digits, if Discord could have issued it."""
    if isinstance(value, str) and _DIGITS.fullmatch(value):
        value = int(value)
    return value if type(value) is int and 0 < value < 2**63 else None
