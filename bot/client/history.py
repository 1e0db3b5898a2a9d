"""Brings one server's archive level with Discord: backfill, catching up, and finding missed edits and deletes."""

import asyncio
import logging
from collections.abc import AsyncIterator

import aiohttp
import discord

from bot.archive import cursors, erasure
from bot.archive.channels import all_channels
from bot.archive.cursors import Cursor
from bot.audience import PlaceKind
from bot.client.bans import catch_up_on_bans
from bot.client.pages import Page, Unreadable, read_page
from bot.client.progress import Progress
from bot.client.station import Station
from bot.client.translate import AnyChannel
from bot.commands.dispatch import log_fault
from bot.errors import ArchiveError, Refusal

RECONCILED_AT_START = 1000
_UNKNOWN_CHANNEL = 10003
_TRY_LATER = (discord.HTTPException, aiohttp.ClientError, OSError, Unreadable)

log = logging.getLogger(__name__)


class History:
    """Lasts for one gateway session, since only within one can events be trusted to be complete."""

    def __init__(self, station: Station, turn: asyncio.Semaphore) -> None:
        self._station, self._archive, self._turn = station, station.archive, turn
        self._progress = Progress(station)
        self._task: asyncio.Task[None] | None = None
        self._wanted = False
        self._report_in: int | None = None
        self._level: dict[int, AnyChannel] = {}  # read to the end, and watched ever since
        self._threads_listed: set[int] = set()
        self._accounted_for: set[int] = set()  # stored channels that Discord has answered about
        self._sweeps: dict[int, tuple[AnyChannel, int]] = {}  # and how many passes each still needs
        self._paused: set[int] = set()
        self._bans_checked = False
        self.incomplete = False

    def is_level(self, channel_id: int) -> bool:
        return channel_id in self._level and channel_id not in self._paused

    def start(self, report_in: int | None = None) -> None:
        self._wanted, self._report_in = True, report_in or self._report_in
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())

    def review(self) -> None:
        """After a change of permissions or of what is logged: forget the channels that are no longer watched."""
        for channel in list(self._level.values()):
            place = self._station.place_of(channel)
            if place.bot_lacks or self._station.logs(place) == (channel.id in self._paused):
                del self._level[channel.id]
                self._threads_listed.discard(channel.id)

    async def stop(self) -> None:
        self._level.clear()
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def sweep(self) -> bool:
        """Check one more page of old messages. False if there is none to check now."""
        if not self._sweeps or (self._task and not self._task.done()):
            return False
        channel, passes = self._sweeps.pop(next(iter(self._sweeps)))
        try:
            if (cursor := await self._archive.read(cursors.cursor_for, channel.id)) is None:
                return True  # unlearned since
            page = await read_page(self._station, channel, cursor.sweep_before, self._turn)
            await self._archive.write(cursors.set_sweep, channel.id, None if page.is_last else page.ids[-1])
            passes -= page.is_last
        except (discord.NotFound, discord.Forbidden, Unreadable):
            passes = 0  # reading it again, once that is possible, starts another sweep
        except (*_TRY_LATER, ArchiveError, Refusal):
            pass
        if passes:
            self._sweeps[channel.id] = (channel, passes)
        return True

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = self.incomplete = False
                self._progress.failed.clear()
                await self._begin_report()
                await self._read_everything()
                if not self._wanted:
                    await self._progress.finish()
        except Refusal:
            pass  # the server has gone; its return starts a new History
        except Exception as error:
            self.incomplete = True
            if isinstance(error, ArchiveError):
                log.error("%s", error)
            else:
                log_fault("backfill", error)

    async def _begin_report(self) -> None:
        if channel_id := self._report_in:
            self._report_in = None
            await self._progress.start_in(channel_id)

    async def _read_everything(self) -> None:
        if not self._archive.path.exists():
            return
        if not self._bans_checked:
            await catch_up_on_bans(self._station)
            self._bans_checked = True
        stored = {c.discord_id for c in await self._archive.read(all_channels) if c.live and c.discord_id}
        async for channel in self._channels(stored):
            place = self._station.place_of(channel)
            if channel.id in self._level or not (self._station.logs(place) or channel.id in stored):
                continue
            try:
                if place.bot_lacks:
                    raise Unreadable
                await self._read_channel(channel)
            except _TRY_LATER as error:
                self._failed(channel.id, error, retry=not place.bot_lacks)

    async def _channels(self, stored: set[int]) -> AsyncIterator[AnyChannel]:
        """Open channels first, then archived threads, then what is stored or named but was not among them."""
        guild = self._station.guild
        current: list[AnyChannel] = [*guild.channels, *guild.threads]
        for channel in current:
            self._accounted_for.add(channel.id)
            yield channel
        for channel in current:
            for thread in await self._archived_threads(channel):
                self._accounted_for.add(thread.id)
                yield thread
        for channel_id in (stored | self._archive.settings.learned) - self._accounted_for:
            try:
                yield await self._station.channel(channel_id)
            except discord.HTTPException as error:
                # Absence is not deletion: a hidden channel is absent too.
                if error.code == _UNKNOWN_CHANNEL:
                    await self._archive.write(erasure.erase_channels, [channel_id], keep_imported=True)
                    await self._archive.scrub()
                elif error.status >= 500:
                    self.incomplete = True
                    continue
            self._accounted_for.add(channel_id)

    async def _archived_threads(self, channel: AnyChannel) -> list[discord.Thread]:
        place = self._station.place_of(channel)
        if channel.id in self._threads_listed or place.bot_lacks or not self._station.logs(place):
            return []
        if not isinstance(channel, discord.TextChannel | discord.ForumChannel):
            return []
        try:
            threads = [thread async for thread in channel.archived_threads(limit=None)]
        except _TRY_LATER as error:
            self._failed(channel.id, error, retry=True)
            return []
        self._threads_listed.add(channel.id)
        return threads

    async def _read_channel(self, channel: AnyChannel) -> None:
        """Newest first: what is new, the latest thousand in any case, then what an earlier pass left."""
        place = self._station.place_of(channel)
        logged = self._station.logs(place)
        fresh = Cursor(channel.id, place.parent_id if place.is_thread else None)
        cursor = await self._archive.read(cursors.cursor_for, channel.id) or fresh
        floor, resume = cursor.pass_top or cursor.complete_to, cursor.pass_before
        page = await self._page(channel, None, logged)
        top, read = max([floor, *page.ids]), len(page.ids)
        while not page.is_last:
            before = page.ids[-1]
            if read >= RECONCILED_AT_START and (before <= floor or not logged):
                if not (resume and logged):
                    break
                before, floor, resume = min(before, resume), cursor.complete_to, None
            if logged and not resume and before > floor:
                self._archive.submit(cursor._replace(pass_top=top, pass_before=before))
            page = await self._page(channel, before, logged)
            read += len(page.ids)
        if logged and place.kind is not PlaceKind.FORUM:
            self._archive.submit(cursor._replace(complete_to=top, pass_top=None, pass_before=None))
            self._progress.channels += 1
        if (cursor.complete_to or cursor.pass_top) and read >= RECONCILED_AT_START:
            # An unfinished sweep goes on first; what it had already passed needs another.
            self._sweeps[channel.id] = (channel, 2 if cursor.sweep_before else 1)
        self._level[channel.id] = channel
        (self._paused.discard if logged else self._paused.add)(channel.id)

    async def _page(self, channel: AnyChannel, before: int | None, logged: bool) -> Page:
        page = await read_page(self._station, channel, before, self._turn)
        await self._begin_report()
        self._progress.messages += len(page.ids) * logged
        await self._progress.tick()
        # Last, so that no cursor is saved for a channel that has been paused or unlearned meanwhile.
        if self._station.logs(self._station.place_of(channel)) != logged:
            raise _Changed
        return page

    def _failed(self, channel_id: int, error: Exception, retry: bool) -> None:
        if not isinstance(error, _Changed):
            self._progress.failed.add(channel_id)
        if retry:
            self.incomplete = True
            self._threads_listed.clear()


class _Changed(Unreadable):
    """Whether the channel is logged has changed while it was being read."""
