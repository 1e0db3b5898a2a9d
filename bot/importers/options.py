"""What the operator may say about files that do not say it themselves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    channel: str | None = None
    author: str | None = None
    date_order: str | None = None  # "dmy", "mdy" or "ymd"
    timezone: str = "UTC"  # for times that name no zone
    encoding: str | None = None
