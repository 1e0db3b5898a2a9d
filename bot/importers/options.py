"""What the operator may say about files that do not say it themselves."""

import codecs
import io
from contextlib import suppress
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bot.errors import UnreadableFile

DATE_ORDERS = ("dmy", "mdy", "ymd")
# These can spell half of a surrogate pair, which is not text.
_ESCAPE_CODECS = ("utf-7", "unicode-escape", "raw-unicode-escape", "punycode", "idna")


@dataclass(frozen=True)
class ReadOptions:
    """The options of `ramblebot import` that decide how files are read. A bad one raises UnreadableFile."""

    channel: str | None = None
    author: str | None = None
    date_order: str | None = None
    timezone: str = "UTC"  # for times that name no zone
    encoding: str | None = None
    pattern: str | None = None  # of a chat log's lines
    prose: bool = False  # text that looks like an unknown chat log is a document

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise UnreadableFile(f"--date-order must be dmy, mdy or ymd, not {self.date_order!r}.")
        try:
            ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError) as error:
            raise UnreadableFile(
                f"--timezone {self.timezone!r} is unknown. Use a name such as Europe/Berlin."
            ) from error

    def find_codec(self) -> str | None:
        """Find Python's codec for `--encoding`."""
        if not self.encoding:
            return None
        with suppress(LookupError, ValueError):
            io.TextIOWrapper(io.BytesIO(), self.encoding)  # refuses codecs that are not for text
            if (name := codecs.lookup(self.encoding).name) not in _ESCAPE_CODECS:
                return "utf-8-sig" if name == "utf-8" else self.encoding
        raise UnreadableFile(f"--encoding {self.encoding!r} is unknown. Use a name such as cp1252.")
