"""What a command answers, for each interface to deliver in its own way."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bot.archive.read.read_set import ReadSet
from bot.framework.context import Context
from bot.records import Person
from bot.remix.result import Stretch


class Visibility(Enum):
    PUBLIC = auto()
    DISCREET = auto()  # for the asker alone where that is easy, as with a slash command
    PRIVATE = auto()  # never in the channel


class Button(NamedTuple):
    """Pressing it is the same as typing its command."""

    label: str
    command: str
    asker_only: bool = False


class Attachment(NamedTuple):
    name: str
    render: Callable[[], bytes]  # may be slow


@dataclass(frozen=True)
class Reply:
    text: str
    ok: bool = True
    failed: bool = False  # a fault, such as a locked archive, and not a refusal
    label: str = ""  # above the text
    note: str = ""  # below it, in small print
    visibility: Visibility = Visibility.PUBLIC
    aside: str = ""  # a private addition
    buttons: tuple[Button, ...] = ()
    files: tuple[Attachment, ...] = ()
    after: Callable[[], None] | None = None  # called once the reply is out
    read_set: ReadSet | None = field(default=None, compare=False)  # what must still hold when it is posted
    again: Callable[[Context], Awaitable["Reply"]] | None = field(default=None, compare=False)  # makes it afresh
    # Remixes only.
    remixed: bool = False  # shows who asked for it, and can be removed
    verbatim: bool = False  # any markdown in the text is its authors', not ours
    subjects: tuple[Person, ...] = ()
    persona: bool = False  # may be posted under its one subject's name and avatar
    tts: bool = False
    trace: tuple[Stretch, ...] = ()
    sources: tuple[str, ...] = ()  # the messages' own IDs


def refusal(reason: str) -> Reply:
    return Reply(reason, ok=False, visibility=Visibility.DISCREET)
