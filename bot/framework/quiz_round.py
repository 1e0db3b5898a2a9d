"""The state of a running quiz."""

from dataclasses import dataclass, field

from bot.records import Person
from bot.remix.result import Stretch


@dataclass
class Quiz:
    """One question, and the guesses so far."""

    number: int
    asker: Person
    choices: list[str]
    people: tuple[Person, ...]  # the choices, where it asks who
    answer: int
    trace: tuple[Stretch, ...]
    guesses: dict[int, tuple[str, int]] = field(default_factory=dict)  # by person: their name, as typed, and choice
