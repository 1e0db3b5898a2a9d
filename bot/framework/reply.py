"""What a command answers, for each interface to deliver in its own way."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bot.archive.read.read_set import ReadSet
from bot.framework.arguments.parsing import Invocation
from bot.framework.context import Context
from bot.records import Person
from bot.remix.result import Span, Stretch


class Visibility(Enum):
    """Who sees a reply."""

    PUBLIC = auto()
    DISCREET = auto()  # for the asker alone where that is easy, as with a slash command
    PRIVATE = auto()  # never in the channel


class Button(NamedTuple):
    """A button under a reply. Pressing it gives a command."""

    label: str
    invocation: Invocation
    asker_only: bool = False
    lasting: bool = False  # repeats the remix that was asked for, and so can outlast a restart


class Attachment(NamedTuple):
    """A file that is made only if it is sent."""

    name: str
    render: Callable[[], bytes]  # may be slow; it gives no bytes for a picture that cannot be drawn


class Live(NamedTuple):
    """What keeps a post up to date, where posts can be edited."""

    update: Invocation  # its reply takes the post's place, and may be live in turn
    due_at_seconds: float  # when an update is needed even without a change, in Unix seconds
    watch: Callable[[int, Callable[[], None]], None]  # is given the message's ID, and what to call on a change


@dataclass(frozen=True)
class Reply:
    """A command's answer, in Discord's markdown."""

    text: str
    ok: bool = True
    failed: bool = False  # a fault, such as a locked archive, or a confirmed change that was not made
    label: str = ""  # above the text
    note: str = ""  # below it, in small print
    visibility: Visibility = Visibility.PUBLIC
    aside: str = ""  # a private addition
    buttons: tuple[Button, ...] = ()
    files: tuple[Attachment, ...] = ()
    live: Live | None = field(default=None, compare=False)
    after: Callable[[], None] | None = None  # called once the reply is out
    follow_up: Callable[[], Awaitable["Reply"]] | None = field(default=None, compare=False)  # a second answer, later
    read_set: ReadSet | None = field(default=None, compare=False)  # what must still hold when it is posted
    remake: Callable[[Context], Awaitable["Reply"]] | None = field(default=None, compare=False)  # if it does not
    redirect: Invocation | None = None  # a command to answer with, in place of this reply
    # Remixes only.
    again: Invocation | None = None  # gives another like it
    remixed: bool = False  # shows who asked for it, and can be removed
    verbatim: bool = False  # any markdown in the text is its authors', not ours
    subjects: tuple[Person, ...] = ()
    persona: bool = False  # may be posted under its one subject's name and avatar
    turns: tuple["Reply", ...] = ()  # of an exchange, to be posted that way one by one
    tts: bool = False
    trace: tuple[Stretch, ...] = ()
    has_sources: bool = False  # `!sources` is served here, and can show them
    spans: tuple[Span, ...] = ()  # what later remixes should avoid for a while
    sources: tuple[str, ...] = ()  # the messages' own IDs


def refuse(reason: str) -> Reply:
    return Reply(reason, ok=False, visibility=Visibility.DISCREET)
