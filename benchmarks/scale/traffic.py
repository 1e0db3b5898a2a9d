"""Send messages and commands at fixed rates, however the bot keeps up, and watch its process meanwhile."""

import asyncio
import sqlite3
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.scale.large_server import ask
from benchmarks.scale.stalls import parse_stalls
from benchmarks.support import memory
from benchmarks.support.report import ABSENT, format_median_and_p95, format_megabytes, format_ms
from tests.support.loopback import BotProcess, Channel, Discord, User

MESSAGES_A_SECOND = 1000
COMMANDS_A_SECOND = 5
_WATCH_EVERY_SECONDS = 0.05

Traffic = Iterator[tuple[Channel, User, str]]

HEADER = (
    *("While", "Seconds", "Messages a second", "Lost", "Commands", "Reply ms: median / p95"),
    *("Longest stall ms", "Peak memory", "Threads", "Open files"),
)


@dataclass
class Phase:
    """What was measured under one kind of load. Peak memory alone is since the bot started."""

    name: str
    seconds: float = 0
    sent: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))  # message IDs by server
    replies: list[float] = field(default_factory=list)
    longest_stall: float = 0
    peak_bytes: int = 0
    threads: int = 0
    open_files: int = 0

    def count_sent_and_lost(self, folder: Path) -> tuple[int, int]:
        """Call it once the bot has stopped, as until then a message may be queued."""
        lost = sum(len(ids - read_logged_ids(folder, guild_id)) for guild_id, ids in self.sent.items())
        return sum(map(len, self.sent.values())), lost

    def format_row(self, folder: Path) -> list[object]:
        """Return the phase's table row, once the bot has stopped."""
        sent, lost = self.count_sent_and_lost(folder)
        return [
            *(self.name, f"{self.seconds:.1f}", f"{sent / self.seconds:,.0f}"),
            f"{lost:,} of {sent:,}" if sent else ABSENT,
            *(len(self.replies), format_median_and_p95(self.replies)),
            format_ms(self.longest_stall) if self.longest_stall else "under 5",
            *(format_megabytes(self.peak_bytes), self.threads, self.open_files),
        ]


def read_logged_ids(folder: Path, guild_id: int) -> set[int]:
    """Return the IDs of the messages that a server's archive has logged."""
    with closing(sqlite3.connect(folder / "data" / f"{guild_id}.db")) as db:
        return {snowflake for (snowflake,) in db.execute("SELECT snowflake FROM originals WHERE live")}


@dataclass(frozen=True)
class TrafficSender:
    """Puts load on one running bot."""

    discord: Discord
    bot: BotProcess
    messages_a_second: int = MESSAGES_A_SECOND

    async def measure(
        self, name: str, lasting: Awaitable[object], commands: Traffic | None = None, messages: Traffic | None = None
    ) -> Phase:
        """Send the commands and messages until `lasting` is done."""
        phase, started, pid = Phase(name), time.monotonic(), self.bot.process.pid
        asked: list[asyncio.Task] = []

        async def say() -> None:
            message = await self.discord.say(*next(messages))
            phase.sent[message.channel.guild.id].add(message.id)

        async def command() -> None:
            asked.append(asyncio.create_task(ask(self.discord, *next(commands))))

        async def watch() -> None:
            phase.threads = max(phase.threads, len([*Path(f"/proc/{pid}/task").iterdir()]))
            phase.open_files = max(phase.open_files, len([*Path(f"/proc/{pid}/fd").iterdir()]))

        rates = {
            watch: 1 / _WATCH_EVERY_SECONDS,
            say: messages and self.messages_a_second,
            command: commands and COMMANDS_A_SECOND,
        }
        async with asyncio.TaskGroup() as group:
            pacers = [group.create_task(_repeat(action, rate)) for action, rate in rates.items() if rate]
            await lasting
            for pacer in pacers:
                pacer.cancel()
        phase.seconds = time.monotonic() - started
        phase.replies = [timed.seconds for timed in await asyncio.gather(*asked)]
        stalls = (stall.seconds for stall in parse_stalls(self.bot.output) if stall.ended > started)
        phase.longest_stall, phase.peak_bytes = max(stalls, default=0), memory.read_peak(pid)
        return phase


async def _repeat(action: Callable[[], Awaitable[None]], per_second: float) -> None:
    due = time.monotonic()
    while True:
        await action()
        due += 1 / per_second
        await asyncio.sleep(due - time.monotonic())
