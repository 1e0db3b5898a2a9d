"""A command is declared once. The parser, the slash command, the help and the reference come from this."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from bot.framework.reply import Reply
from bot.framework.request import Request

Handler = Callable[[Request], Awaitable[Reply]]

_QUOTE_MARKS = re.compile('["“”„]')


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


class Form(NamedTuple):
    """Text that makes a command do something other than remix, under other rules."""

    pattern: re.Pattern[str]
    run: Handler
    access: Access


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
    literal: bool = False  # a final `?` may be part of its text
    other_form: Form | None = None

    def taking(self, text: str) -> "Command":
        """The command as it behaves when this text follows its name."""
        form = self.other_form
        if form and form.pattern.fullmatch(text):
            return replace(self, run=form.run, access=form.access, schedulable=False)
        return self

    def line(self, values: Mapping[str, object]) -> str:
        """The typed form of a slash command."""
        words = [slot.form.format(values[slot.name]) for slot in self.slots if slot.name in values]
        words += [f'{name}:"{_QUOTE_MARKS.sub("", str(values[name]))}"' for name in self.options if name in values]
        return " ".join([self.name, *words])


ABOUT = Slot("about", "A topic", form="about {}", suggest=Suggest.TOPICS)
