"""How a command is declared. The parser, the slash command, the help and the reference all come from this."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Access(Enum):
    """Who may give a command, and which of a server's restrictions apply to it."""

    REMIX = auto()  # draws on the history, so it has a cooldown and may be confined
    MEMBER = auto()  # may be confined
    ESSENTIAL = auto()  # consent and help, which no setting takes away
    MANAGER = auto()


class Suggest(Enum):
    """What autocomplete offers."""

    PEOPLE = auto()
    TOPICS = auto()
    COMMANDS = auto()


class Parameter(NamedTuple):
    """A text field of the slash command, and a part of the typed one."""

    name: str
    description: str
    required: bool = False
    keywords: tuple[str, ...] = ()  # any of them introduces it when typed
    suggest: Suggest | tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # what it takes besides the people who are suggested


@dataclass(frozen=True)
class Declaration:
    """All about a command but its handler.

    A name of two words, such as `mimic off`, declares a subcommand. It stands in for the command that the first
    word names whenever that command's only value matches `pattern`, whose named groups become its own values.
    """

    name: str
    summary: str
    usage: Mapping[str, str]  # examples, and what each does
    _: KW_ONLY
    access: Access = Access.REMIX
    parameters: tuple[Parameter, ...] = ()
    options: tuple[str, ...] = ()
    split: Callable[[str], dict[str, str]] | None = None  # typed text into values, where keywords cannot do it
    pattern: re.Pattern[str] | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)  # other names, and the text that each puts first
    for_moderators: bool = False  # a managers' command for which Manage Messages is enough
    private: bool = False  # its slash form answers the asker alone
    schedulable: bool = False
    discord_only: bool = False  # it needs the server's channels and roles
    takes_confirm: bool = False  # a final `confirm` answers its question
    any_words: bool = False  # whatever follows its name is meant for it, even after a mention
    literal: bool = False  # a final `?` may be part of its text
    free_text: bool = False  # its text is chat, so an option counts only at either end of it

    @property
    def top_name(self) -> str:
        """The name that users type."""
        return self.name.partition(" ")[0]


Declarations = Mapping[str, Declaration]

_ABOUT = ("about", "abt", "something about", "anything about", "more about", "a story about")
ABOUT = Parameter("about", "A topic", keywords=_ABOUT, suggest=Suggest.TOPICS)


def list_top_level(commands: Declarations) -> list[Declaration]:
    """List the commands without their subcommands."""
    return [command for command in commands.values() if command.name == command.top_name]
