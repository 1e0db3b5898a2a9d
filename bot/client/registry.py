"""All the servers that this process serves, and the work that goes round them."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import discord

from bot.archive.archive import Archive, Archives
from bot.archive.write import erasure
from bot.client.context import ChannelContext
from bot.client.history.sync import HistorySync
from bot.client.outpost import Outpost
from bot.client.output.delivery import Delivery
from bot.client.session import Station
from bot.client.spoilers import SpoilerChannels
from bot.commands.catalogue import COMMANDS
from bot.errors import Refusal
from bot.framework.context import Context
from bot.framework.reply import Reply
from bot.framework.request import Server
from bot.jobs import maintenance
from bot.jobs.scheduler import Scheduler

SWEEP_EVERY_SECONDS = 5
_PAGES_AT_ONCE = 4


class GuildRegistry:
    def __init__(self, client: discord.Client, archives: Archives, delivery: Delivery) -> None:
        self._client, self.archives, self._delivery = client, archives, delivery
        self.scheduler = Scheduler(self)
        self._servers: dict[int, Server] = {}
        self._outposts: dict[int, Outpost] = {}
        self._unlisted: set[int] = set()  # removed from while no session was open
        self._turn = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._spoilers = SpoilerChannels(client, self.layout_changed)

    def guild_ids(self) -> list[int]:
        return list(self._outposts)

    def is_in(self, guild_id: int) -> bool:
        """A server that is merely unavailable is still listed, and so counts."""
        return self._client.get_guild(guild_id) is not None and guild_id not in self._unlisted

    def stored_archive(self, guild_id: int | None) -> Archive | None:
        """None for a server with no file, which an event should not create."""
        archive = self.archives[guild_id] if guild_id else None
        return archive if archive and archive.path.exists() else None

    async def enter(self, guild_id: int) -> Outpost:
        """The server's outpost. Events wait here, in order, until its settings are loaded."""
        if guild_id not in self._outposts:
            server = self._servers.setdefault(guild_id, Server(self.archives[guild_id], COMMANDS, self.scheduler))
            station = Station(self._client, server, self._spoilers.ids)
            self._outposts[guild_id] = Outpost(station, HistorySync(station, self._turn, self._load))
            self._outposts[guild_id].history.start()
            server.archive.on_settings_loaded = partial(self.layout_changed, guild_id)
            self._unlisted.discard(guild_id)
        outpost = self._outposts[guild_id]
        await outpost.history.has_tried_loading.wait()
        return outpost

    async def leave(self, guild_ids: Iterable[int]) -> None:
        left = [self._outposts.pop(guild_id) for guild_id in guild_ids if guild_id in self._outposts]
        for outpost in left:
            outpost.station.is_current = False
            # A new session replaces each server that it lists, but discord.py keeps the others too.
            guild = self._client.get_guild(outpost.station.id)
            if guild and guild is outpost.guild and not guild.unavailable:
                self._unlisted.add(guild.id)
        await asyncio.gather(*(outpost.history.stop() for outpost in left))

    async def erase_channel(self, guild_id: int, channel_id: int) -> None:
        if archive := self.stored_archive(guild_id):
            erased = await archive.write(erasure.erase_deleted_channel, channel_id)
            if erased:
                await archive.scrub()

    def layout_changed(self, guild_id: int) -> None:
        if outpost := self._outposts.get(guild_id):
            outpost.station.forget_layout()
            outpost.history.review()
            outpost.history.start()

    async def tend(self) -> None:
        for guild_id in filter(self.archives.config.owns, self.archives.stored()):
            archive = self.archives[guild_id]
            await maintenance.tend(archive, self.is_in(guild_id))
            if guild_id in self._outposts:
                with suppress(Exception):  # reported just above
                    await self.scheduler.load(archive)  # the terminal may have changed them

    async def sweep(self) -> None:
        """One page, from the next server that has one to check."""
        for guild_id in self.guild_ids():
            if (outpost := self._outposts.get(guild_id)) and await outpost.history.sweep():
                if guild_id in self._outposts:
                    self._outposts[guild_id] = self._outposts.pop(guild_id)
                return

    async def pause(self) -> None:
        if self.scheduler.jobs.running:
            self.scheduler.jobs.pause()
        await asyncio.gather(*(outpost.history.stop() for outpost in self._outposts.values()))

    async def close(self) -> None:
        if self.scheduler.jobs.running:
            self.scheduler.jobs.shutdown()
        await self.leave(self.guild_ids())
        await self.archives.close()

    async def scene_for(self, guild_id: int, channel_id: int | None) -> tuple[Server, Context]:
        if guild_id not in self._outposts or channel_id is None:
            raise Refusal("The server was out of my reach." if channel_id else "It has no Discord channel.")
        outpost = self._outposts[guild_id]
        try:
            return outpost.station.server, outpost.scene(await outpost.station.channel(channel_id))
        except discord.HTTPException:
            raise Refusal("Its channel is deleted or hidden from me.") from None

    async def post(self, scene: Context, reply: Reply, number: int, creator_id: int) -> None:
        assert isinstance(scene, ChannelContext)
        await self._delivery.post(scene, reply, creator_id, f"schedule {number}")

    async def _load(self, archive: Archive) -> None:
        await maintenance.note_presence(archive, present=True)
        if archive.path.exists():
            await self.scheduler.load(archive)
