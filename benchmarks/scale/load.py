"""Measure the bot under load: a flood of messages, a large backfill, and a thousand servers."""

import asyncio
import random
from argparse import Namespace
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from benchmarks.scale.command_lines import BUSIEST_USER, COMMONEST_WORD, ERASE_BUSIEST
from benchmarks.scale.large_server import LargeServer, ask, learn, open_large_server, start_bot
from benchmarks.scale.traffic import COMMANDS_A_SECOND, HEADER, Traffic, TrafficSender, read_logged_ids
from benchmarks.support.report import print_progress, print_table
from benchmarks.support.subjects import CountRange, MessageCounts
from benchmarks.support.workspace import make_temporary_folder
from tests.support.loopback import Channel

BACKFILL_MESSAGES = 3_000_000
SMALL_SERVER_MESSAGES = 150
_LEARNING_AT_ONCE = 8
_SUBJECTS = 200
_LARGE_SERVERS_SHARE = 0.1


class Scenarios:
    """The kinds of load, each of which prints its own table."""

    def __init__(self, server: LargeServer, folder: Path, options: Namespace) -> None:
        self._server, self._discord, self._folder = server, server.discord, folder
        self._seconds, self._servers, self._rng = options.seconds, options.servers, random.Random(options.seed)
        self._talk = [
            (server.channels[one.channel], server.users[one.author], one.content) for one in server.list_talk()
        ]
        counts = MessageCounts(server.opening)
        topics, users = (counts.draw(CountRange(kind, 20), _SUBJECTS, self._rng) for kind in ("topic", "user"))
        # One command in five uses as much of the archive as a request can.
        heaviest = cycle(map(server.fill_line, [COMMONEST_WORD, BUSIEST_USER, "!ramble"]))
        lines = [request.line for pair in zip(topics, users, strict=False) for request in pair]
        self._commands = [next(heaviest) if number % 5 == 4 else line for number, line in enumerate(lines)]

    async def measure_one_server(self) -> None:
        """Time commands in the large server while it is idle, flooded and backfilling."""
        server = self._server
        commands = ((server.members_channel, server.asker, line) for line in cycle(self._commands))
        old = self._add_unread_channel("old")
        async with start_bot(self._discord, self._folder) as bot:
            await server.start_logging()
            driver = TrafficSender(self._discord, bot)
            print_progress("one server: idle, flooded, backfilling")
            phases = [
                await driver.measure("idle", asyncio.sleep(self._seconds), commands),
                await driver.measure("flooded", asyncio.sleep(self._seconds), commands, cycle(self._talk)),
                await driver.measure("backfilling", self._backfill(old), commands),
            ]
        _print("One large server", [phase.format_row(self._folder) for phase in phases])
        read = sum(old.history.get(one) is not None for one in read_logged_ids(self._folder, server.guild.id))
        row = [f"{BACKFILL_MESSAGES:,}", f"{read:,}", f"{read / phases[-1].seconds:,.0f}"]
        print_table("Backfill, at the bot's own pace", ["In the channel", "Stored in the time", "A second"], [row])

    async def measure_many_servers(self) -> None:
        """Time commands in small servers while the large one works, and after a restart."""
        server, discord = self._server, self._discord
        small = [self._add_small_server(number) for number in range(self._servers)]
        older = self._add_unread_channel("older")
        commands = ((channel, channel.guild.owner, "!ramble") for channel in iter(lambda: self._rng.choice(small), 0))
        messages = self._spread_over(small)
        async with start_bot(discord, self._folder) as bot:
            driver = TrafficSender(discord, bot)
            print_progress(f"{self._servers:,} servers: learning")
            phases = [await driver.measure("all are learned", self._learn_all(small))]
            print_progress("idle, flooded, backfilling, erasing")
            phases += [
                await driver.measure("idle", asyncio.sleep(self._seconds / 2), commands),
                await driver.measure("flooded", asyncio.sleep(self._seconds), commands, messages),
                await driver.measure("flooded, the large one backfilling", self._backfill(older), commands, messages),
                await driver.measure("flooded, the large one erasing", server.erase(ERASE_BUSIEST), commands, messages),
            ]
        rows = [phase.format_row(self._folder) for phase in phases]  # before a restart can fetch what was lost
        async with start_bot(discord, self._folder) as bot:
            catching_up = TrafficSender(discord, bot).measure("just restarted", asyncio.sleep(self._seconds), commands)
            rows.append((await catching_up).format_row(self._folder))
        _print(f"{self._servers:,} small servers, which get the commands, and the large one", rows)

    def _add_unread_channel(self, name: str) -> Channel:
        channel = self._discord.add_channel(self._server.guild, name, only=[])
        self._discord.fill(channel, BACKFILL_MESSAGES, lambda number: self._talk[number % len(self._talk)][1:])
        return channel

    def _add_small_server(self, number: int) -> Channel:
        guild = self._discord.add_guild(f"Small {number}")
        channel = self._discord.add_channel(guild, "general")
        first = self._rng.randrange(len(self._talk) - SMALL_SERVER_MESSAGES)
        self._discord.fill(channel, SMALL_SERVER_MESSAGES, lambda at: (guild.owner, self._talk[first + at][2]))
        return channel

    def _spread_over(self, small: Sequence[Channel]) -> Traffic:
        """Spread messages evenly over the servers, which is the worst case for a bounded pool of open archives."""
        for channel, user, text in cycle(self._talk):
            other = self._rng.choice(small)
            yield (
                (channel, user, text) if self._rng.random() < _LARGE_SERVERS_SHARE else (other, other.guild.owner, text)
            )

    async def _learn_all(self, channels: Sequence[Channel]) -> None:
        async def learn_in_turn(group: Sequence[Channel]) -> None:
            for channel in group:
                await learn(self._discord, channel, channel.guild.owner, "here")

        await asyncio.gather(*(learn_in_turn(channels[first::_LEARNING_AT_ONCE]) for first in range(_LEARNING_AT_ONCE)))

    async def _backfill(self, channel: Channel) -> None:
        await ask(self._discord, channel, self._server.asker, "!learn here")
        await asyncio.sleep(self._seconds)
        await ask(self._discord, channel, self._server.asker, "!pause here")


def _print(title: str, rows: Sequence[Sequence[object]]) -> None:
    print_table(f"{title} ({COMMANDS_A_SECOND} commands a second)", HEADER, rows)


def run(options: Namespace) -> None:
    """Grow an archive, and run every scenario on it."""
    with make_temporary_folder(options.scratch) as folder:
        asyncio.run(_measure(folder, options))


async def _measure(folder: Path, options: Namespace) -> None:
    async with open_large_server(options.messages, folder, options) as server:
        scenarios = Scenarios(server, folder, options)
        await scenarios.measure_one_server()
        await scenarios.measure_many_servers()
