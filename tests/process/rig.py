"""One server on the loopback Discord, and a data folder that a bot can be started on again and again."""

import asyncio
from contextlib import asynccontextmanager

from bot.client.bot import Ramblebot
from bot.client.login import point_at
from bot.config import Config
from tests.archive import on_disk
from tests.support.loopback import BotProcess, until


class Rig:
    def __init__(self, discord, folder):
        self.discord, self.folder = discord, folder
        self.guild = discord.add_guild()
        self.general = discord.add_channel(self.guild, "general")
        self.ada = discord.add_member(self.guild, "ada")
        self.client = None

    @property
    def path(self):
        return self.folder / f"{self.guild.id}.db"

    @property
    def pages(self):
        """The requests for a page of #general, as a pattern for `traffic`."""
        return f"GET /channels/{self.general.id}/messages$"

    def fill(self, count, channel=None):
        channel = channel or self.general
        self.discord.fill(channel, count, lambda n: (self.ada, f"old message {n} in {channel.name}"))

    async def say(self, text, channel=None):
        return await self.discord.say(channel or self.general, self.ada, text)

    async def command(self, text):
        """The reply to the owner."""
        while not self.general.unread_posts.empty():
            self.general.unread_posts.get_nowait()
        return (await self.discord.ask(self.general, self.guild.owner, text)).content

    async def learn(self):
        await self.command("!learn all")
        await self.learned()

    async def learned(self):
        await until(lambda: any(post.content.startswith("Done") for post in self.discord.posts))

    def messages(self, channel=None):
        """What Discord holds, newest first."""
        return [m for m in (channel or self.general).history.page(10**6) if m.author is self.ada]

    def said(self):
        return sorted(message.content for channel in self.guild.channels for message in self.messages(channel))

    def stored(self):
        return on_disk.texts(self.path)

    async def is_caught_up(self):
        """Wait for the archive to hold what Discord holds, each message once."""
        said = self.said()
        try:
            await until(lambda: self.stored() == said)
        except TimeoutError:
            assert self.stored() == said

    def process(self, **settings):
        return BotProcess(self.discord, self.folder, cooldown_seconds=0, **settings)

    async def cli(self, *arguments, module="bot"):
        """The exit code and output of a subcommand on this server's archive."""
        command = self.process(arguments=("-m", module, *map(str, arguments), "--guild", str(self.guild.id)))
        await command.launch()
        return await command.wait(120), command.output

    @asynccontextmanager
    async def bot(self, *, settled=True, **settings):
        """The real client inside this process, which starts in a fraction of the time."""
        urls = {"api_url": self.discord.api_url, "gateway_url": self.discord.gateway_url}
        config = Config(data_dir=str(self.folder), cooldown_seconds=0, **urls, **settings)
        point_at(config)
        async with Ramblebot(config) as self.client:
            running = asyncio.create_task(self.client.start(self.discord.token))
            await until(self._has_every_event)
            if settled:
                await self.settle()
            yield self.client.registry
        await running

    async def settle(self):
        """Wait until that client has dealt with every event, finished reading and written it all."""
        registry = self.client.registry
        await until(self._has_every_event)
        await until(lambda: not any(task.get_name().startswith("discord.py: on_") for task in asyncio.all_tasks()))
        histories = [(await registry.enter(guild_id)).history for guild_id in registry.guild_ids()]
        await until(lambda: not any(history.is_reading for history in histories))
        await registry.archives[self.guild.id].flush()

    def _has_every_event(self):
        sessions, shard = self.discord.gateway.live, self.client.get_shard(0)
        available = {guild.id for guild in self.discord.guilds.values() if guild.available}
        socket = shard and shard._parent.ws
        current = any(socket and (socket.session_id, socket.sequence) == (s.id, s.sequence) for s in sessions)
        return current and available == set(self.client.registry.guild_ids())
