"""Loads the demo server and shows each kind of command on it."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from bot.archive.archive import Archive, Archives
from bot.archive.importing import import_messages
from bot.commands.catalogue import COMMANDS
from bot.config import Config
from bot.framework.context import Context
from bot.framework.reply import Reply
from bot.framework.request import GuildState
from bot.importers import Reading, ReadOptions
from bot.jobs.scheduler import Scheduler
from bot.terminal import Terminal, as_text

_HERE = Path(__file__).parent
_WELCOME = (
    "This is a fictional server. Mabel, Dex, Juniper, Otto, Priya and Wren, and all that they have said, are "
    "model-written. You are Mabel. Every remix below is made as you watch, so each tour is different."
)
_CHAPTERS = {
    "Ask about a topic, and see where the words came from": ("!tellme about everything2", "!sources"),
    "Imitate one member, or blend two": ("!mimic otto", "!mimic mabel dex about printer"),
    "Remix longer writing": ("!tellme about [The Goose]", "!process wren paragraphs:1"),
    "Talk to the bot, or let it chime in": (
        "@bot how is the sourdough doing?",
        "!chatter 100%",
        "I could do with some coffee",
        "!quiet 8h",
        "!quiet off",
    ),
    "Play": (
        "!convo juniper priya about goose",
        "!poem about moon",
        "!poem form:haiku",
        "!names from [potions] count:4",
    ),
    "Leave the subject to chance": ("!mimic random", "!tellme about something", "!convo"),
    "Hold a quiz": ("!quiz who", "!quiz 1", "!quiz reveal", "!quiz quote", "!quiz 2", "!quiz reveal", "!quiz scores"),
    "See who says what": ("!words otto", "!trend goose"),
    "Look inside the chain": ("!odds the goose", "!whonext"),
}
_POST_WITHIN_SECONDS = 30

_console = Console(highlight=False)


async def load_demo(archive: Archive) -> None:
    await import_messages(archive, Reading([_HERE / "server.jsonl"], ReadOptions()), "demo", public=True)
    for path in sorted((_HERE / "writeups").iterdir()):
        author = path.stem if path.suffix == ".md" else "juniper"
        await import_messages(archive, Reading([path], ReadOptions(author=author)), "demo", public=True)


@asynccontextmanager
async def demo_terminal(folder: str, operators: Config) -> AsyncIterator[Terminal]:
    """Load the demo into `folder`, which also takes any file that a reply brings. Only the critic is the operator's."""
    usual_folder, tempfile.tempdir = tempfile.tempdir, folder
    try:
        config = Config(folder, min_schedule_seconds=1, critic=operators.critic, critic_dir=operators.critic_dir)
        async with Archives(config) as archives:
            await load_demo(archives[0])
            terminal = Terminal(GuildState(archives[0], COMMANDS))
            await terminal.speak_as("mabel")
            yield terminal
    finally:
        tempfile.tempdir = usual_folder


async def tour(terminal: Terminal) -> None:
    """Show each chapter's commands with their replies, and then a scheduled post."""
    _console.print(_WELCOME)
    target = _TerminalTarget(terminal)
    scheduler = Scheduler(target)
    timed = Terminal(replace(terminal.guild, scheduler=scheduler))
    for title, lines in _CHAPTERS.items():
        _print_chapter(title)
        for line in lines:
            await _show(terminal, line)
    _print_chapter("Post on a schedule")
    scheduler.jobs.start()
    await _show(timed, "!schedule every 1s")
    await asyncio.wait_for(target.posted.wait(), _POST_WITHIN_SECONDS)
    await _show(timed, "!unschedule 1")
    scheduler.jobs.shutdown()
    _console.print()


class _TerminalTarget:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self.posted = asyncio.Event()

    async def open_channel(self, guild_id: int, channel_id: int | None) -> tuple[GuildState, Context]:
        return self._terminal.guild, self._terminal.context

    async def post(self, context: Context, reply: Reply, number: int, creator_id: int) -> None:
        _print("A second later, the scheduled ramble fires:", reply)
        self.posted.set()


def _print_chapter(title: str) -> None:
    _console.print(Text(f"\n== {title} ==", style="bold magenta"))


async def _show(terminal: Terminal, line: str) -> None:
    reply = await terminal.say(line)
    if reply.files:  # drawing it would take longer than the rest of the tour
        reply = replace(reply, files=(), note=f"{reply.note} Outside this tour, a picture comes with it.".lstrip())
    _print(f"> {line}", reply)


def _print(heading: str, reply: Reply) -> None:
    _console.print(Text(f"\n{heading}", style="bold cyan"))
    text = Text(as_text(reply))
    if _console.is_terminal:
        _console.print(Padding(text, (0, 2), expand=False))
    else:
        _console.print(text, soft_wrap=True)
