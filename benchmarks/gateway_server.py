"""A large server on the loopback Discord, with a grown history in its archive, and the bot that serves it."""

import gc
import random
import re
import time
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.command_lines import choose_cast
from benchmarks.errors import BenchmarkError
from benchmarks.grow import AUTHORS, CHANNELS, Grower
from benchmarks.report import progress
from benchmarks.scale import OPENING_MESSAGES
from benchmarks.terminal import run_bot
from tests.loopback import BotProcess, Channel, Discord, Message, User, until

ROLES = 250
PATIENCE_SECONDS = 120
_MEMBERS_CHANNELS = 300
_ROLES_A_CHANNEL = 8


class PlacedMessage(corpus.Message, frozen=True, gc=False):
    channel_id: str
    author_id: str


class Timed(NamedTuple):
    reply: Message
    seconds: float


class LargeServer:
    """The busiest 300 channels are for members, and each channel lets in eight more roles.

    `hall` is for members alone, so it may quote all 300. `lobby` is open to everyone, so it may quote only itself.
    """

    def __init__(self, discord: Discord, rng: random.Random) -> None:
        self.discord, self._rng = discord, rng
        self.guild = guild = discord.add_guild("Large")
        self.member = discord.add_role(guild, "member")
        others = [discord.add_role(guild, f"role{number}") for number in range(ROLES - len(guild.roles) - 1)]
        self._admin = discord.add_role(guild, "admin", administrator=True)
        self.hall = discord.add_channel(guild, "channel1", only=[self.member])
        for rank in range(2, CHANNELS):
            viewers = rng.sample(others, _ROLES_A_CHANNEL) + [self.member] * (rank <= _MEMBERS_CHANNELS)
            discord.add_channel(guild, f"channel{rank}", only=viewers)
        self.lobby = discord.add_channel(guild, f"channel{CHANNELS}")
        self.channels = {channel.name: channel for channel in guild.channels}
        names = (f"user{rank}" for rank in range(1, AUTHORS + 1))
        self.users = {name: discord.add_member(guild, name, self.member, *rng.sample(others, 3)) for name in names}

    def grow_archive(self, size: int, folder: Path, options: Namespace) -> None:
        """Imports a history into `folder`/data, and chooses the cast from what `hall` may quote of its opening."""
        progress(f"growing and importing {size:,} messages")
        texts = (message.content for path in options.corpora for message in corpus.read_messages(path))
        grown, history = Grower(texts, options.seed).messages(), folder / "history.jsonl"
        corpus.write_messages(history, map(self._placed, islice(grown, size)))
        run_bot(folder / "data", "import", str(history.resolve()), "--guild", str(self.guild.id), "--json")
        opening = islice(corpus.read_messages(history), OPENING_MESSAGES)
        self.opening = [message for message in opening if self.member in self.channels[message.channel].overwrites]
        self.cast = choose_cast(self.opening, self._rng)
        self.asker = self.discord.add_member(self.guild, self.users[self.cast.asker], self._admin)

    def line(self, template: str) -> str:
        """With channels as mentions, which is how Discord sends them."""
        return re.sub(r"#(channel\d+)", lambda found: self.channels[found[1]].mention, self.cast.fill(template))

    async def ask(self, template: str, channel: Channel | None = None) -> Timed:
        return await ask(self.discord, channel or self.hall, self.asker, self.line(template))

    async def start_logging(self) -> None:
        await learn(self.discord, self.hall, self.asker, f"all {self.member.mention}")
        await self.ask("!mimic {second} in:#{small_channel}")  # Loads the engine's libraries.

    def _placed(self, message: corpus.Message) -> PlacedMessage:
        ids = str(self.channels[message.channel].id), str(self.users[message.author].id)
        return PlacedMessage(message.id, message.channel, message.author, message.timestamp, message.content, *ids)


async def ask(discord: Discord, channel: Channel, user: User, line: str) -> Timed:
    """From the command's leaving the gateway to the arrival of the post that replies to it."""
    started = time.perf_counter()
    try:
        reply = await discord.reply_to(channel, user, line, PATIENCE_SECONDS)
    except TimeoutError:
        raise BenchmarkError(f"the bot did not answer {line!r} in {PATIENCE_SECONDS} s") from None
    return Timed(reply, time.perf_counter() - started)


async def learn(discord: Discord, channel: Channel, manager: User, what: str) -> None:
    """Returns once the history has been read."""
    await ask(discord, channel, manager, f"!learn {what}")
    while (report := await discord.next_post(channel, PATIENCE_SECONDS)).reply_to:
        pass
    await until(lambda: report.content.startswith("Done"), PATIENCE_SECONDS)


@asynccontextmanager
async def running_bot(discord: Discord, folder: Path) -> AsyncIterator[BotProcess]:
    """Figures from a bot that logged an error would mean nothing, so that ends the benchmark."""
    gc.freeze()  # or this process's own collections would show in the reply times
    arguments = ("-m", "benchmarks.gateway_bot", "run")
    async with BotProcess(discord, folder / "data", arguments=arguments, cooldown_seconds=0) as bot:
        await until(lambda: "is ready" in bot.output, PATIENCE_SECONDS)
        yield bot
    if errors := re.findall(r".* ERROR .*", bot.output):
        raise BenchmarkError(f"the bot logged {len(errors)} errors, the first being: {errors[0]}")
