"""What a remix is asked to be, and what comes of it."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from bot.archive.selection import Selection
from bot.records import Message, Person
from bot.text.tokens import Token

# A million words, with their punctuation and boundaries. Larger selections are sampled.
FULL_BUDGET = 1_600_000

Phrase = tuple[int, ...]  # codes


class Unit(StrEnum):
    WORD = auto()
    SUBWORD = auto()
    LETTER = auto()


@dataclass(frozen=True)
class Brief:
    selection: Selection = field(default_factory=Selection)  # without people or terms
    people: tuple[Person, ...] = ()  # only their words, and each of them is heard
    topic: str = ""
    lean_to: frozenset[int] | None = None  # rows of the channels whose recent talk is favoured
    start: str = ""
    strict: bool = True
    order: int | None = None  # None: 2, backing off to 1
    unit: Unit | None = None  # None: words, or subwords where words are too sparse
    words: int | None = None
    paragraphs: int | None = None
    budget: int = FULL_BUDGET
    recent: Container[int] = ()  # digests of sentences that were said lately
    name_of: Callable[[str], str] = str  # shows a mention as a name


class Stretch(NamedTuple):
    """Where part of a remix came from. It holds no text, so it may be kept after an erasure."""

    row: int
    checksum: int  # of the message's content, which tells whether it has been edited since
    start: int  # offsets into the message's joined tokens
    stop: int


class Sentence(NamedTuple):
    tokens: list[Token]
    text: str
    words: float
    digest: int
    phrases: frozenset[Phrase]
    stretches: list[Stretch]
    messages: list[Message]  # one for each stretch


class Remix(NamedTuple):
    text: str
    sentences: list[Sentence]
