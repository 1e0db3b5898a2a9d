"""Loads the demo server and shows each kind of command on it."""

import asyncio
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
from bot.commands.reply import Reply
from bot.commands.request import Server
from bot.commands.scene import Scene
from bot.config import Config
from bot.importers import Reading, ReadOptions
from bot.schedule import Scheduler
from bot.terminal import Terminal, as_text

_HERE = Path(__file__).parent
_TOUR = (
    "!tellme about everything2",
    "!sources",
    "!mimic otto",
    "!mimic mabel dex about printer",
    "!tellme about [The Goose]",
    "!process wren paragraphs:1",
    "@bot how is the sourdough doing?",
    "!convo juniper priya about goose",
    "!poem about moon",
    "!poem form:haiku",
    "!names from [potions] count:4",
    "!odds the goose",
    "!whonext",
    "!quiz who",
    "!quiz 1",
    "!quiz reveal",
    "!chatter 100%",
    "I could do with some coffee",
    "!quiet 8h",
    "!quiet off",
)

_console = Console(highlight=False)


async def load_demo(archive: Archive) -> None:
    await import_messages(archive, Reading([_HERE / "server.jsonl"], ReadOptions()), "demo", public=True)
    for path in sorted((_HERE / "writeups").iterdir()):
        author = path.stem if path.suffix == ".md" else "juniper"
        await import_messages(archive, Reading([path], ReadOptions(author=author)), "demo", public=True)


@asynccontextmanager
async def demo_terminal(folder: str) -> AsyncIterator[Terminal]:
    async with Archives(Config(data_dir=folder, min_schedule_seconds=1)) as archives:
        await load_demo(archives[0])
        terminal = Terminal(Server(archives[0], COMMANDS))
        await terminal.speak_as("mabel")
        yield terminal


async def tour(terminal: Terminal) -> None:
    _console.print("A tour of a fictional server. Its six members and all they say are model-written.", style="dim")
    for line in _TOUR:
        await _show(terminal, line)
    stage = _TerminalStage(terminal)
    scheduler = Scheduler(stage)
    scheduler.jobs.start()
    timed = Terminal(replace(terminal.server, scheduler=scheduler))
    await _show(timed, "!schedule every 1s")
    await stage.posted.wait()
    await _show(timed, "!unschedule 1")
    scheduler.jobs.shutdown()


class _TerminalStage:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self.posted = asyncio.Event()

    async def scene_for(self, guild_id: int, channel_id: int | None) -> tuple[Server, Scene]:
        return self._terminal.server, self._terminal.scene

    async def post(self, scene: Scene, reply: Reply, number: int, creator_id: int) -> None:
        _print(f"(schedule {number} fires a scheduled ramble)", reply)
        self.posted.set()


async def _show(terminal: Terminal, line: str) -> None:
    _print(f"> {line}", await terminal.say(line))


def _print(heading: str, reply: Reply) -> None:
    _console.print(Text(f"\n{heading}", style="bold cyan"))
    _console.print(
        Padding(Text(as_text(reply)), (0, 2), expand=False) if _console.is_terminal else Text(as_text(reply)),
        soft_wrap=not _console.is_terminal,
    )
