"""A large server on the loopback Discord, with a grown history in its archive, and the bot that serves it."""

import gc
import os
import random
import re
import shutil
import time
from argparse import Namespace
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.scale.command_lines import choose_subjects
from benchmarks.scale.commands import OPENING_MESSAGES
from benchmarks.scale.grow import AUTHORS, CHANNELS, HistoryGrower
from benchmarks.support import corpus
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.report import print_progress
from benchmarks.support.terminal import run_bot
from benchmarks.support.workspace import build_whole
from tests.support.loopback import BotProcess, Channel, Discord, Message, User, until
from tests.support.loopback.model import restart_ids

ROLES = 250
TIMEOUT_SECONDS = 120
_ERASURE_TIMEOUT_SECONDS = 600
_MEMBERS_CHANNELS = 300
_ROLES_A_CHANNEL = 8


class PlacedMessage(corpus.Message, frozen=True, gc=False):
    """A message with the IDs that its channel and author have on the loopback Discord."""

    channel_id: str
    author_id: str


class TimedReply(NamedTuple):
    """The bot's post, and how long it took to come."""

    reply: Message
    seconds: float


class Erasure(NamedTuple):
    """How long the bot took to answer a command that erases, and to say that the text is erased."""

    first_answer_seconds: float
    erased_seconds: float


class LargeServer:
    """A server of 500 channels. The busiest 300 are for members, and each channel lets in eight more roles.

    `members_channel` is for members alone, so it may quote all 300. `public_channel` may quote only itself.
    """

    def __init__(self, discord: Discord, rng: random.Random) -> None:
        self.discord, self._rng = discord, rng
        self.guild = guild = discord.add_guild("Large")
        self.member = discord.add_role(guild, "member")
        others = [discord.add_role(guild, f"role{number}") for number in range(ROLES - len(guild.roles) - 1)]
        self._admin = discord.add_role(guild, "admin", administrator=True)
        self.members_channel = discord.add_channel(guild, "channel1", only=[self.member])
        for rank in range(2, CHANNELS):
            viewers = rng.sample(others, _ROLES_A_CHANNEL) + [self.member] * (rank <= _MEMBERS_CHANNELS)
            discord.add_channel(guild, f"channel{rank}", only=viewers)
        self.public_channel = discord.add_channel(guild, f"channel{CHANNELS}")
        self.channels = {channel.name: channel for channel in guild.channels}
        names = (f"user{rank}" for rank in range(1, AUTHORS + 1))
        self.users = {name: discord.add_member(guild, name, self.member, *rng.sample(others, 3)) for name in names}

    def grow_archive(self, size: int, folder: Path, options: Namespace) -> None:
        """Put an archive in `folder`/data, and choose subjects that `members_channel` may quote."""

        def grow() -> Iterator[corpus.Message]:
            texts = (message.content for path in options.corpora for message in corpus.read_messages(path))
            return islice(HistoryGrower(texts, options.seed).generate(), size)

        def build(data_dir: Path) -> None:
            print_progress(f"growing and importing {size:,} messages")
            history = folder.resolve() / "history.jsonl"
            corpus.write_messages(history, map(self._add_ids, grow()))
            run_bot(data_dir, "import", str(history), "--guild", str(self.guild.id), "--json")
            history.unlink()

        if options.keep:
            kept = options.keep / "-".join([*map(corpus.get_corpus_name, options.corpora), f"{size}-{options.seed}"])
            if not (kept / f"{self.guild.id}.db").exists():
                build_whole(kept, build)
            shutil.copytree(kept, folder / "data")
        else:
            build(folder / "data")
        os.sync()  # or else the bot's first write would wait for the whole archive to reach the disk
        opening = islice(grow(), OPENING_MESSAGES)
        self.opening = [message for message in opening if self.member in self.channels[message.channel].overwrites]
        self.subjects = choose_subjects(self.opening, self._rng)
        self.asker = self.discord.add_member(self.guild, self.users[self.subjects.asker], self._admin)

    def fill_line(self, template: str) -> str:
        """Fill in a line's subjects, with channels as mentions, which is how Discord sends them."""
        return re.sub(r"#(channel\d+)", lambda found: self.channels[found[1]].mention, self.subjects.fill(template))

    async def ask(self, template: str, channel: Channel | None = None) -> TimedReply:
        """Send a command, and time it from the gateway to the post that replies to it."""
        return await ask(self.discord, channel or self.members_channel, self.asker, self.fill_line(template))

    async def erase(self, template: str) -> Erasure:
        """Send a command that erases, and wait for both of its answers."""
        started, seen = time.perf_counter(), len(self.discord.posts)
        first = await self.ask(template)
        if not re.search("out of use|erased", first.reply.content):
            raise BenchmarkError(f"{template!r} got {first.reply.content!r}")

        def is_erased() -> bool:
            answers = (post for post in self.discord.posts[seen:] if post.reply_to is first.reply.reply_to)
            return any("erased" in post.content for post in answers)

        await until(is_erased, _ERASURE_TIMEOUT_SECONDS)
        return Erasure(first.seconds, time.perf_counter() - started)

    def list_talk(self) -> list[corpus.Message]:
        """List real lines that the bot must keep: no command, and nothing by the user who is erased."""
        return [one for one in self.opening if one.content[:1].isalnum() and one.author != self.subjects.busiest]

    async def start_logging(self) -> None:
        """Have the bot learn every channel that members can read, and warm it up."""
        await learn(self.discord, self.members_channel, self.asker, f"all {self.member.mention}")
        await self.ask("!mimic {second} in:#{small_channel}")  # Loads the engine's libraries.

    def _add_ids(self, message: corpus.Message) -> PlacedMessage:
        ids = str(self.channels[message.channel].id), str(self.users[message.author].id)
        return PlacedMessage(message.id, message.channel, message.author, message.timestamp, message.content, *ids)


async def ask(discord: Discord, channel: Channel, user: User, line: str) -> TimedReply:
    """Send a command, and time it from the gateway to the post that replies to it."""
    started = time.perf_counter()
    try:
        reply = await discord.reply_to(channel, user, line, TIMEOUT_SECONDS)
    except TimeoutError:
        raise BenchmarkError(f"the bot did not answer {line!r} in {TIMEOUT_SECONDS} s") from None
    return TimedReply(reply, time.perf_counter() - started)


async def learn(discord: Discord, channel: Channel, manager: User, what: str) -> None:
    """Send `!learn`, and wait until the history has been read."""
    await ask(discord, channel, manager, f"!learn {what}")
    while (report := await discord.next_post(channel, TIMEOUT_SECONDS)).reply_to:
        pass
    await until(lambda: report.content.startswith("Done"), TIMEOUT_SECONDS)


@asynccontextmanager
async def start_bot(discord: Discord, folder: Path) -> AsyncIterator[BotProcess]:
    """Run the bot for the length of the block. Fail if it logs an error, as its figures would mean nothing."""
    gc.freeze()  # or this process's own collections would show in the reply times
    arguments = ("-m", "benchmarks.scale.stalls", "run")
    async with BotProcess(discord, folder / "data", arguments=arguments, cooldown_seconds=0, critic="off") as bot:
        await until(lambda: "is ready" in bot.output, TIMEOUT_SECONDS)
        yield bot
    if errors := re.findall(r".* ERROR .*", bot.output):
        raise BenchmarkError(f"the bot logged {len(errors)} errors, the first being: {errors[0]}")


@asynccontextmanager
async def open_large_server(messages: int, folder: Path, options: Namespace) -> AsyncIterator[LargeServer]:
    """Start a loopback Discord with the large server on it, and grow that server's archive in the folder."""
    restart_ids()  # a kept archive holds them
    async with Discord() as discord:
        server = LargeServer(discord, random.Random(options.seed))
        server.grow_archive(messages, folder, options)
        yield server
