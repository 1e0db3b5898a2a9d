"""Measure what erasing, wiping, importing and `!mydata` cost, and how long they keep other commands waiting."""

import asyncio
import re
import time
from argparse import Namespace
from collections.abc import Awaitable
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from benchmarks.scale.large_server import Erasure, LargeServer, ask, open_large_server, start_bot
from benchmarks.scale.traffic import COMMANDS_A_SECOND, Phase, TrafficSender
from benchmarks.support import corpus
from benchmarks.support.report import (
    ABSENT,
    format_median_and_p95,
    format_megabytes,
    format_ms,
    print_progress,
    print_table,
)
from benchmarks.support.terminal import run_bot
from benchmarks.support.workspace import make_temporary_folder
from tests.support.loopback import BotProcess

MESSAGES_A_SECOND = 5
DELETES = 100
ERASURES, ERASURES_WITHIN_SECONDS = 5, 15
IMPORTED = 100_000
_SHORT_SECONDS = 4
_LIGHT_RANK = 2000
_LINES = ("!help", "!mimic {quiet}", "!tellme about {topic}")
_HEADER = (
    *("While", "First answer s", "Erased after s", "Written, in archives", "Reply ms: median / p95", "Slowest"),
    *("Slowest autocomplete", "Longest stall", "Peak memory"),
)


class Scenarios:
    """Things that write much or read long, each while members go on talking and giving commands."""

    def __init__(self, server: LargeServer, bot: BotProcess, folder: Path) -> None:
        self._server, self._discord, self._bot, self._folder = server, server.discord, bot, folder
        self._archive_bytes = (folder / "data" / f"{server.guild.id}.db").stat().st_size
        self._talk = cycle((server.members_channel, server.asker, one.content) for one in server.list_talk())
        self.phases: list[Phase] = []

    async def measure_all(self) -> list[list[object]]:
        server = self._server
        return [
            await self._measure("idle", asyncio.sleep(_SHORT_SECONDS, [])),
            await self._measure("a thread is deleted", self._delete_thread()),
            await self._measure(f"{DELETES} recent deletes are wiped", self._wipe_deletes()),
            await self._measure("the busiest member asks for `!mydata`", self._ask_for_data()),
            await self._measure(f"another process imports {IMPORTED:,}", self._import()),
            await self._measure("a light member is erased", self._erase([self._forget(_LIGHT_RANK)])),
            await self._measure(
                f"the {ERASURES} busiest are erased in {ERASURES_WITHIN_SECONDS} s",
                self._erase([self._forget(rank) for rank in range(1, ERASURES + 1)]),
            ),
            await self._measure(
                "the second busiest channel is unlearned",
                self._erase([f"!unlearn {server.channels['channel2'].mention} confirm"]),
            ),
        ]

    async def _measure(self, name: str, work: Awaitable[list[Erasure]]) -> list[object]:
        print_progress(name)
        server, written = self._server, self._count_written()
        commands = ((server.members_channel, server.asker, server.fill_line(line)) for line in cycle(_LINES))
        working = asyncio.ensure_future(work)
        sender = TrafficSender(self._discord, self._bot, MESSAGES_A_SECOND)
        phase, slowest_autocomplete = await asyncio.gather(
            sender.measure(name, working, commands, self._talk), self._autocomplete_until(working)
        )
        self.phases.append(phase)
        erasures = working.result()
        return [
            name,
            f"{max(one.first_answer_seconds for one in erasures):.2f}" if erasures else ABSENT,
            f"{max(one.erased_seconds for one in erasures):.1f}" if erasures else ABSENT,
            f"{(self._count_written() - written) / self._archive_bytes:.3f}",
            *(format_median_and_p95(phase.replies), format_ms(max(phase.replies)), format_ms(slowest_autocomplete)),
            *(format_ms(phase.longest_stall), format_megabytes(phase.peak_bytes)),
        ]

    def _forget(self, rank: int) -> str:
        return f"!forget {self._server.users[f'user{rank}'].mention} confirm"

    def _count_written(self) -> int:
        """Count all the bytes that the bot has written, to the WAL, the archive, temporary files and sockets."""
        return int(re.findall(r"wchar: (\d+)", Path(f"/proc/{self._bot.process.pid}/io").read_text())[0])

    async def _autocomplete_until(self, working: asyncio.Future) -> float:
        server, slowest = self._server, 0.0
        while not working.done():
            started = time.perf_counter()
            with suppress(TimeoutError):  # it missed Discord's deadline, which the time will show
                await self._discord.autocomplete(server.members_channel, server.asker, "mimic", user="user77")
            slowest = max(slowest, time.perf_counter() - started)
            await asyncio.wait([working], timeout=1)
        return slowest

    async def _delete_thread(self) -> list[Erasure]:
        thread = self._discord.add_thread(self._server.members_channel, "brief")
        await self._discord.say(thread, self._server.asker, "This will not last.")
        await asyncio.sleep(1)
        self._discord.delete_channel(thread)
        return await asyncio.sleep(_SHORT_SECONDS - 1, [])

    async def _wipe_deletes(self) -> list[Erasure]:
        """Erasing a member who has said nothing starts the same wipe that would be due in five hours."""
        await self._discord.delete(*[await self._discord.say(*next(self._talk)) for _ in range(DELETES)])
        return await self._erase([f"!forget {self._server.guild.owner.mention} confirm"])

    async def _ask_for_data(self) -> list[Erasure]:
        server = self._server
        await ask(self._discord, server.members_channel, server.users[server.subjects.busiest], "!mydata")
        return []

    async def _import(self) -> list[Erasure]:
        path, guild = self._folder / "more.jsonl", str(self._server.guild.id)
        lines = islice(cycle(self._server.list_talk()), IMPORTED)
        await asyncio.to_thread(
            corpus.write_messages, path, corpus.make_messages((one.author, one.content) for one in lines)
        )
        await asyncio.to_thread(run_bot, self._folder / "data", "import", str(path.resolve()), "--guild", guild)
        return []

    async def _erase(self, lines: list[str]) -> list[Erasure]:
        async def erase_at(place: int, line: str) -> Erasure:
            await asyncio.sleep(place * ERASURES_WITHIN_SECONDS / (ERASURES - 1))
            return await self._server.erase(line)

        return await asyncio.gather(*(erase_at(place, line) for place, line in enumerate(lines)))


def run(options: Namespace) -> None:
    """Grow an archive, and print a row for each scenario."""
    with make_temporary_folder(options.scratch) as folder:
        asyncio.run(_measure(folder, options))


async def _measure(folder: Path, options: Namespace) -> None:
    async with open_large_server(options.messages, folder, options) as server:
        size = (folder / "data" / f"{server.guild.id}.db").stat().st_size
        async with start_bot(server.discord, folder) as bot:
            await server.start_logging()
            scenarios = Scenarios(server, bot, folder)
            rows = await scenarios.measure_all()
    rates = f"{COMMANDS_A_SECOND} commands and {MESSAGES_A_SECOND} messages a second"
    print_table(f"{options.messages:,} messages of {size / options.messages:.0f} bytes, with {rates}", _HEADER, rows)
    sent, lost = (
        sum(counts) for counts in zip(*(phase.count_sent_and_lost(folder) for phase in scenarios.phases), strict=True)
    )
    print(f"Lost meanwhile: {lost:,} of {sent:,} messages.")
