"""What a remix is asked to be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from bot.archive.read.selection import Selection
from bot.critic import Critic
from bot.records import Person

# A million words, with their punctuation and boundaries. Larger selections are sampled.
FULL_BUDGET = 1_600_000
DEFAULT_CHAOS = 2


class Unit(StrEnum):
    WORD = auto()
    SUBWORD = auto()
    LETTER = auto()


@dataclass(frozen=True)
class RemixSpec:
    """Whose words a remix uses, what it is about, and its form."""

    selection: Selection = field(default_factory=Selection)  # without people or terms
    people: tuple[Person, ...] = ()  # only their words, and each of them is heard
    topic: str = ""
    aliases: tuple[str, ...] = ()  # other phrases that count as the topic, such as a mention of the person it names
    lean_to: frozenset[int] | None = None  # rows of the channels whose recent talk is favoured
    start: str = ""
    strict: bool = True
    order: int | None = None  # None: 2, backing off to 1
    unit: Unit | None = None  # None: words, or subwords where words are too sparse
    words: int | None = None  # at most, in the whole reply
    min_words: int | None = None
    paragraphs: int | None = None
    budget: int = FULL_BUDGET
    chaos: int = DEFAULT_CHAOS  # from 1, one careful join, to 5, a draw at every word
    critic: Critic | None = None
    recent: Sequence[tuple[int, int, int]] = ()  # the `spans` of the server's latest remixes, oldest first
    name_of: Callable[[str], str] = str  # shows a mention as a name
