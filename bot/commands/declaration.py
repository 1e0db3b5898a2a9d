"""A command is declared once. The parser, the slash command, the help and the reference come from this."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bot.commands.reply import Reply
from bot.commands.request import Request

Handler = Callable[[Request], Awaitable[Reply]]


class Access(Enum):
    REMIX = auto()  # draws on the history, so it has a cooldown and may be confined
    MEMBER = auto()  # may be confined
    ESSENTIAL = auto()  # consent and help, which no setting takes away
    MANAGER = auto()


class Suggest(Enum):
    PEOPLE = auto()
    TOPICS = auto()
    COMMANDS = auto()


class Slot(NamedTuple):
    """A field of the slash command, and how its value is written in the typed one."""

    name: str
    description: str
    required: bool = False
    form: str = "{}"
    suggest: Suggest | tuple[str, ...] = ()


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    usage: Mapping[str, str]  # examples, and what each does
    run: Handler
    access: Access = Access.REMIX
    slots: tuple[Slot, ...] = ()
    options: tuple[str, ...] = ()
    private: bool = False  # its slash form answers the asker alone
    schedulable: bool = False

    def line(self, values: Mapping[str, object]) -> str:
        """The typed form of a slash command."""
        words = [slot.form.format(values[slot.name]) for slot in self.slots if slot.name in values]
        words += [f'{name}:"{str(values[name]).replace(chr(34), "")}"' for name in self.options if name in values]
        return " ".join([self.name, *words])


ABOUT = Slot("about", "A topic", form="about {}", suggest=Suggest.TOPICS)
