"""A record of what a reply was made from, by which it can be checked again when it is posted."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.archive.tables.consents import Consent
from bot.archive.tables.people import PersonKey
from bot.records import Person
from bot.settings import Settings


class Quoted(NamedTuple):
    content_hash: int
    author_id: int | None


@dataclass
class ReadSet:
    """Views fill it in as they are read, and `View.still_holds` checks it. It holds no message text."""

    settings: Settings | None = None  # None until something has been read
    channels: set[int] = field(default_factory=set)  # the rows of those that were usable
    people: set[PersonKey] = field(default_factory=set)  # the keys of those whose names were looked up
    consents: dict[Person, Consent] = field(default_factory=dict)
    messages: dict[int, Quoted] = field(default_factory=dict)  # by row
    exact: bool = False  # the reply's words come from `messages` alone

    @property
    def author_ids(self) -> list[int]:
        return list(filter(None, dict.fromkeys(quoted.author_id for quoted in self.messages.values())))
