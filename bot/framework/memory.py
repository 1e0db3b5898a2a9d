"""What the bot remembers about a server between commands. None of it is message text."""

from collections import Counter, OrderedDict, deque
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from bot.records import Person
from bot.remix.result import Span, Stretch

Key = TypeVar("Key")
Value = TypeVar("Value")


class Latest(OrderedDict[Key, Value], Generic[Key, Value]):
    """A mapping that forgets its oldest entries."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self._size = size

    def __setitem__(self, key: Key, value: Value) -> None:
        super().__setitem__(key, value)
        self.move_to_end(key)
        if len(self) > self._size:
            self.popitem(last=False)


@dataclass
class Quiz:
    number: int
    asker: Person
    choices: list[str]
    people: tuple[Person, ...]  # the choices, where it asks who
    answer: int
    trace: tuple[Stretch, ...]
    guesses: dict[int, tuple[str, int]] = field(default_factory=dict)  # by person: their name, as typed, and choice


class Memory:
    def __init__(self) -> None:
        self.recent: deque[Span] = deque(maxlen=400)
        self.last_trace: Latest[int, tuple[Stretch, ...]] = Latest(200)  # by scene
        self.posted_traces: Latest[int, tuple[Stretch, ...]] = Latest(200)  # by the ID of the bot's message
        self.quizzes: Latest[int, Quiz] = Latest(50)  # by scene
        self.quizzes_started = 0
        self.in_flight: Counter[int | None] = Counter()  # by person, or under None for the server as a whole
