"""All the servers that this process serves, and the work that goes round them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import discord

from bot.archive.archive import Archive, Archives
from bot.archive.read.withheld import Withheld
from bot.archive.write import erasure
from bot.client import welcome
from bot.client.context import ChannelContext
from bot.client.history.pages import PageTurns
from bot.client.output.delivery import Delivery
from bot.client.session import GuildSession
from bot.client.spoilers import SpoilerChannels
from bot.errors import Refusal
from bot.framework.context import Context
from bot.framework.memory import Memory
from bot.framework.reply import Reply
from bot.framework.request import GuildState
from bot.jobs import maintenance
from bot.jobs.scheduler import Scheduler

SWEEP_EVERY_SECONDS = 5
_REST_SECONDS = 0.05  # after the care of each archive, or a round of many would slow every reply


class GuildRegistry:
    """Holds each server's session, and is where scheduled posts go."""

    def __init__(self, client: discord.Client, archives: Archives, delivery: Delivery) -> None:
        self._client, self.archives, self._delivery = client, archives, delivery
        self.scheduler = Scheduler(self)
        delivery.live_posts.target = self
        self._memories: defaultdict[int, Memory] = defaultdict(Memory)  # they outlast sessions
        self._sessions: dict[int, GuildSession] = {}
        self._unlisted: set[int] = set()  # removed from while no session was open
        self._page_turns = PageTurns()
        self._spoilers = SpoilerChannels(client, self.permissions_changed)

    def guild_ids(self) -> list[int]:
        return list(self._sessions)

    def is_in(self, guild_id: int) -> bool:
        """Whether the bot is in a server. One that is merely unavailable counts."""
        return self._client.get_guild(guild_id) is not None and guild_id not in self._unlisted

    def get_stored_archive(self, guild_id: int | None) -> Archive | None:
        """Get a server's archive, unless it has no file, which an event should not create."""
        archive = self.archives[guild_id] if guild_id else None
        return archive if archive and archive.path.exists() else None

    def start_session(self, guild_id: int) -> GuildSession:
        """Get a server's session, or start one, which loads its settings and catches up in the background."""
        if guild_id not in self._sessions:
            archive, memory = self.archives[guild_id], self._memories[guild_id]
            session = self._sessions[guild_id] = GuildSession(
                self._client, archive, self.scheduler, memory, self._spoilers.ids, self._page_turns
            )
            session.history.on_backfill_reported = partial(welcome.post_first_ramble, session, self._delivery)
            self.scheduler.expect(guild_id)
            session.history.start()
            self._unlisted.discard(guild_id)
        return self._sessions[guild_id]

    async def enter(self, guild_id: int) -> GuildSession:
        """Get a server's session for an event. Events wait here, in order, until its settings are loaded."""
        session = self.start_session(guild_id)
        await session.history.wait_for_settings()
        return session

    async def leave(self, guild_ids: Iterable[int]) -> None:
        """End the sessions of servers whose events may be missed from now on."""
        left = [self._sessions.pop(guild_id) for guild_id in guild_ids if guild_id in self._sessions]
        for session in left:
            session.is_current = False
            session.archive.on_settings_loaded = lambda: None
            # A new gateway session replaces each server that it lists, but discord.py keeps the others too.
            guild = self._client.get_guild(session.id)
            if guild and guild is session.guild_at_start and not guild.unavailable:
                self._unlisted.add(guild.id)
        await asyncio.gather(*(session.history.stop() for session in left))

    async def erase_channel(self, guild_id: int, channel_id: int) -> None:
        if archive := self.get_stored_archive(guild_id):
            with archive.withholding(Withheld(channel_ids=frozenset([channel_id]))):
                await archive.write(erasure.erase_deleted_channel, channel_id)

    def permissions_changed(self, guild_id: int) -> None:
        if session := self._sessions.get(guild_id):
            session.permissions_changed()

    async def maintain(self) -> None:
        """Do the routine care of each archive that this process owns."""
        for guild_id in filter(self.archives.config.owns, self.archives.stored()):
            archive = self.archives[guild_id]
            await maintenance.maintain(archive, self.is_in(guild_id))
            if guild_id in self._sessions:
                with suppress(Exception):  # reported just above
                    await self.scheduler.load(archive)  # the terminal may have changed them
            await asyncio.sleep(_REST_SECONDS)

    async def sweep(self) -> None:
        """Check one page of old messages, from the next server that has one."""
        for guild_id in self.guild_ids():
            if (session := self._sessions.get(guild_id)) and await session.history.sweep():
                if guild_id in self._sessions:
                    self._sessions[guild_id] = self._sessions.pop(guild_id)
                return

    async def pause(self) -> None:
        """Start no more scheduled posts or scans, and reveal the quiz rounds, which would not outlast the process."""
        if self.scheduler.jobs.running:
            self.scheduler.jobs.pause()
        for memory in self._memories.values():
            memory.quizzes.end_early()
        scans = [session.history.stop() for session in self._sessions.values()]
        await asyncio.gather(*scans, self._delivery.live_posts.wait_for_edits())

    async def close(self) -> None:
        if self.scheduler.jobs.running:
            self.scheduler.jobs.shutdown()
        await self._delivery.live_posts.close()
        await self.leave(self.guild_ids())
        await self.archives.close()

    async def open_channel(self, guild_id: int, channel_id: int | None) -> tuple[GuildState, Context]:
        if guild_id not in self._sessions or channel_id is None:
            raise Refusal("The server was out of my reach." if channel_id else "It has no Discord channel.")
        session = self._sessions[guild_id]
        try:
            return session, ChannelContext(session, await session.fetch_channel(channel_id))
        except discord.HTTPException:
            raise Refusal("Its channel is deleted or hidden from me.") from None

    async def post(self, context: Context, reply: Reply, number: int, creator_id: int) -> None:
        assert isinstance(context, ChannelContext)
        await self._delivery.post(context, reply, creator_id, f"schedule {number}")
