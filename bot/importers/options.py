"""What the operator may say about files that do not say it themselves."""

import codecs
import io
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bot.errors import UnreadableFile

DATE_ORDERS = ("dmy", "mdy", "ymd")
# These can spell half of a surrogate pair, which is not text.
_ESCAPE_CODECS = ("utf-7", "unicode-escape", "raw-unicode-escape", "punycode", "idna")


@dataclass(frozen=True)
class ReadOptions:
    channel: str | None = None
    author: str | None = None
    date_order: str | None = None
    timezone: str = "UTC"  # for times that name no zone
    encoding: str | None = None

    def check(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise UnreadableFile(f"--date-order must be dmy, mdy or ymd, not {self.date_order!r}.")
        try:
            ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError) as error:
            raise UnreadableFile(
                f"--timezone {self.timezone!r} is unknown. Use a name such as Europe/Berlin."
            ) from error
        if self.encoding and not _is_text_encoding(self.encoding):
            raise UnreadableFile(f"--encoding {self.encoding!r} is unknown. Use a name such as cp1252.")


def _is_text_encoding(name: str) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        return False
    return codecs.lookup(name).name not in _ESCAPE_CODECS
