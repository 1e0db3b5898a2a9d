"""The bot under load: a flood of messages, a large backfill, and a thousand servers."""

import asyncio
import random
from argparse import Namespace
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from benchmarks.command_lines import BUSIEST_USER, COMMONEST_WORD, ERASE_BUSIEST
from benchmarks.gateway_server import LargeServer, ask, learn, running_bot
from benchmarks.load_traffic import COMMANDS_A_SECOND, HEADER, Driver, Speech, logged_ids
from benchmarks.report import print_table, progress
from benchmarks.subjects import Band, Census
from benchmarks.workspace import temporary_folder
from tests.loopback import Channel, Discord

BACKFILL_MESSAGES = 3_000_000
SMALL_SERVER_MESSAGES = 150
_LEARNING_AT_ONCE = 8
_SUBJECTS = 200
_LARGE_SERVERS_SHARE = 0.1


class Scenarios:
    def __init__(self, server: LargeServer, folder: Path, options: Namespace) -> None:
        self._server, self._discord, self._folder = server, server.discord, folder
        self._seconds, self._servers, self._rng = options.seconds, options.servers, random.Random(options.seed)
        # What the bot must keep: no command, and nothing by the user who is erased.
        self._talk = [
            (server.channels[message.channel], server.users[message.author], message.content)
            for message in server.opening
            if message.content[:1].isalnum() and message.author != server.cast.busiest
        ]
        census = Census(server.opening)
        topics, users = (census.draw(Band(kind, 20), _SUBJECTS, self._rng) for kind in ("topic", "user"))
        # One command in five uses as much of the archive as a request can.
        heaviest = cycle(map(server.line, [COMMONEST_WORD, BUSIEST_USER, "!ramble"]))
        lines = [request.line for pair in zip(topics, users, strict=False) for request in pair]
        self._lines = [next(heaviest) if number % 5 == 4 else line for number, line in enumerate(lines)]

    async def one_server(self) -> None:
        server = self._server
        commands = ((server.hall, server.asker, line) for line in cycle(self._lines))
        old = self._unread_channel("old")
        async with running_bot(self._discord, self._folder) as bot:
            await server.start_logging()
            driver = Driver(self._discord, bot)
            progress("one server: idle, flooded, backfilling")
            phases = [
                await driver.measure("idle", asyncio.sleep(self._seconds), commands),
                await driver.measure("flooded", asyncio.sleep(self._seconds), commands, cycle(self._talk)),
                await driver.measure("backfilling", self._backfill(old), commands),
            ]
        _print("One large server", [phase.row(self._folder) for phase in phases])
        read = sum(old.history.get(one) is not None for one in logged_ids(self._folder, server.guild.id))
        row = [f"{BACKFILL_MESSAGES:,}", f"{read:,}", f"{read / phases[-1].seconds:,.0f}"]
        print_table("Backfill, with no rate limit", ["In the channel", "Stored in the time", "A second"], [row])

    async def many_servers(self) -> None:
        server, discord = self._server, self._discord
        small = [self._small_server(number) for number in range(self._servers)]
        older = self._unread_channel("older")
        commands = ((channel, channel.guild.owner, "!ramble") for channel in iter(lambda: self._rng.choice(small), 0))
        messages = self._spread_over(small)
        async with running_bot(discord, self._folder) as bot:
            driver = Driver(discord, bot)
            progress(f"{self._servers:,} servers: learning")
            phases = [await driver.measure("all are learned", self._learn_all(small))]
            progress("idle, flooded, backfilling, erasing")
            phases += [
                await driver.measure("idle", asyncio.sleep(self._seconds / 2), commands),
                await driver.measure("flooded", asyncio.sleep(self._seconds), commands, messages),
                await driver.measure("flooded, the large one backfilling", self._backfill(older), commands, messages),
                await driver.measure("flooded, the large one erasing", server.ask(ERASE_BUSIEST), commands, messages),
            ]
        rows = [phase.row(self._folder) for phase in phases]  # before a restart can fetch what was lost
        async with running_bot(discord, self._folder) as bot:
            catching_up = Driver(discord, bot).measure("just restarted", asyncio.sleep(self._seconds), commands)
            rows.append((await catching_up).row(self._folder))
        _print(f"{self._servers:,} small servers, which get the commands, and the large one", rows)

    def _unread_channel(self, name: str) -> Channel:
        channel = self._discord.add_channel(self._server.guild, name, only=[])
        self._discord.fill(channel, BACKFILL_MESSAGES, lambda number: self._talk[number % len(self._talk)][1:])
        return channel

    def _small_server(self, number: int) -> Channel:
        guild = self._discord.add_guild(f"Small {number}")
        channel = self._discord.add_channel(guild, "general")
        first = self._rng.randrange(len(self._talk) - SMALL_SERVER_MESSAGES)
        self._discord.fill(channel, SMALL_SERVER_MESSAGES, lambda at: (guild.owner, self._talk[first + at][2]))
        return channel

    def _spread_over(self, small: Sequence[Channel]) -> Speech:
        """Evenly, which is the worst case for a bounded pool of open archives."""
        for channel, user, text in cycle(self._talk):
            other = self._rng.choice(small)
            yield (
                (channel, user, text) if self._rng.random() < _LARGE_SERVERS_SHARE else (other, other.guild.owner, text)
            )

    async def _learn_all(self, channels: Sequence[Channel]) -> None:
        async def in_turn(share: Sequence[Channel]) -> None:
            for channel in share:
                await learn(self._discord, channel, channel.guild.owner, "here")

        await asyncio.gather(*(in_turn(channels[first::_LEARNING_AT_ONCE]) for first in range(_LEARNING_AT_ONCE)))

    async def _backfill(self, channel: Channel) -> None:
        await ask(self._discord, channel, self._server.asker, "!learn here")
        await asyncio.sleep(self._seconds)
        await ask(self._discord, channel, self._server.asker, "!pause here")


def _print(title: str, rows: Sequence[Sequence[object]]) -> None:
    print_table(f"{title} ({COMMANDS_A_SECOND} commands a second)", HEADER, rows)


def run(options: Namespace) -> None:
    with temporary_folder(options.scratch) as folder:
        asyncio.run(_measure(folder, options))


async def _measure(folder: Path, options: Namespace) -> None:
    async with Discord() as discord:
        server = LargeServer(discord, random.Random(options.seed))
        server.grow_archive(options.messages, folder, options)
        scenarios = Scenarios(server, folder, options)
        await scenarios.one_server()
        await scenarios.many_servers()
