"""Brings one server's archive up to date with Discord: backfill, catching up, and finding missed edits and deletes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import discord

from bot.archive.archive import Archive
from bot.archive.tables import cursors
from bot.archive.tables.channels import list_channels
from bot.archive.tables.cursors import Cursor
from bot.archive.write import erasure
from bot.client.convert import AnyChannel
from bot.client.history.bans import catch_up_on_bans
from bot.client.history.pages import Page, PageTurns, Unreadable, read_page
from bot.client.history.progress import Progress
from bot.client.history.scan import scan_channel
from bot.client.history.source import HistorySource
from bot.client.login import REQUEST_FAILURES
from bot.errors import RamblebotError, Refusal, log_fault

_UNKNOWN_CHANNEL = 10003
_FIRST_RETRY_SECONDS = 2
_LONGEST_RETRY_SECONDS = 600
_RETRIES_BEFORE_REPORTING = 4

log = logging.getLogger(__name__)


@dataclass
class _Watch:
    """A channel whose events have all arrived since its reading began."""

    channel: AnyChannel
    logged: bool  # or else it is paused, and only edits and deletes are followed
    caught_up: bool = False  # its scan has ended
    sweeps: int = 0  # how often the slow sweep must still reach its oldest message


class _Interrupted(Exception):
    """The channel was paused, unlearned or hidden while it was being read."""


class HistorySync:
    """Scans one server's channels. It lasts for one gateway session, since only within one are events complete."""

    def __init__(self, session: HistorySource, turns: PageTurns, load: Callable[[Archive], Awaitable[None]]) -> None:
        self._session, self._archive, self._turns, self._load = session, session.archive, turns, load
        self._progress = Progress(session)
        self._watches: dict[int, _Watch] = {}
        self._uncached: dict[int, AnyChannel | None] = {}  # archived threads; None for what Discord withholds
        self._task: asyncio.Task[None] | None = None
        self._retry: asyncio.TimerHandle | None = None
        self._retries = 0
        self._report_in: int | None = None
        self._wanted = self._incomplete = self._stopped = self._loaded = self._bans_checked = False
        self._settings_needed, self._has_tried_loading = asyncio.Event(), asyncio.Event()
        self.on_backfill_reported: Callable[[int], Awaitable[None]] | None = None  # takes the report's channel

    @property
    def is_reading(self) -> bool:
        return self._task is not None and not self._task.done()

    def is_caught_up(self, channel_id: int) -> bool:
        watch = self._watches.get(channel_id)
        return watch is not None and watch.logged and watch.caught_up

    def start(self, report_in: int | None = None) -> None:
        """Scan whatever is not caught up, in the background, and report the progress in a channel if one is given."""
        self._wanted, self._report_in = True, report_in or self._report_in
        if not (self.is_reading or self._stopped):
            self._task = asyncio.create_task(self._run())

    async def wait_for_settings(self) -> None:
        """Have the server's settings loaded now, without waiting for its turn, and wait for that."""
        self._settings_needed.set()
        await self._has_tried_loading.wait()

    def review(self) -> None:
        """Forget the channels that are no longer watched, after a change of permissions or of what is logged."""
        for watch in list(self._watches.values()):
            info = self._session.describe_channel(watch.channel)
            if info.bot_lacks or self._session.logs(info) != watch.logged:
                del self._watches[info.id]

    async def stop(self) -> None:
        self._stopped = True
        self._watches.clear()
        self._has_tried_loading.set()
        if self._retry:
            self._retry.cancel()
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def sweep(self) -> bool:
        """Check one more page of old messages. False if there is none to check now."""
        watch = next((watch for watch in self._watches.values() if watch.sweeps), None)
        if watch is None or self.is_reading:
            return False
        channel = watch.channel
        self._watches[channel.id] = self._watches.pop(channel.id)  # channels take turns
        try:
            if (cursor := await self._archive.read(cursors.get_cursor, channel.id)) is None:
                watch.sweeps = 0  # unlearned since
                return True
            page = await read_page(self._session, channel, cursor.sweep_before, self._turns)
            await self._archive.write(cursors.set_sweep, channel.id, None if page.is_last else page.ids[-1])
            watch.sweeps -= page.is_last
        except (discord.NotFound, discord.Forbidden):
            watch.sweeps = 0  # reading it again, once that is possible, starts another sweep
        except (*REQUEST_FAILURES, Unreadable, RamblebotError):
            pass  # the same page is tried at its next turn
        return True

    async def _run(self) -> None:
        if self._retry:
            self._retry.cancel()
        try:
            while self._wanted:
                self._wanted = self._incomplete = False
                await self._run_round()
        except Refusal:
            return  # the server has gone; its return starts a new HistorySync
        except RamblebotError as error:
            self._incomplete = True
            log.error("%s", error)
        except Exception as error:
            self._incomplete = True
            log_fault("backfill", error)
        finally:
            self._has_tried_loading.set()
        if self._incomplete:
            delay = min(_FIRST_RETRY_SECONDS * 2**self._retries, _LONGEST_RETRY_SECONDS)
            self._retry = asyncio.get_running_loop().call_later(delay, self.start)
        self._retries = self._retries + 1 if self._incomplete else 0

    async def _run_round(self) -> None:
        if not self._loaded:  # nothing may be concluded from the default settings
            await self._load_in_turn()
        if not self._archive.path.exists():
            return
        self._progress.failed.clear()
        await self._begin_report()
        if not self._bans_checked:
            with self._tolerating():
                self._bans_checked = await catch_up_on_bans(self._session)
        await self._read_everything()
        if not (self._wanted or (self._incomplete and self._retries < _RETRIES_BEFORE_REPORTING)):
            report = self._archive.settings.progress
            await self._progress.finish()
            if report and self.on_backfill_reported:
                await self.on_backfill_reported(report[0])

    async def _load_in_turn(self) -> None:
        """Load the settings, and wait for a turn. Every server comes here at once on connecting."""
        turn = asyncio.create_task(self._turns.wait() if self._archive.path.exists() else asyncio.sleep(0))
        turn.add_done_callback(lambda _: self._settings_needed.set())
        try:
            await self._settings_needed.wait()
            await self._load(self._archive)
            self._loaded = True
            self._has_tried_loading.set()
            await turn
        finally:
            turn.cancel()

    async def _begin_report(self) -> None:
        if channel_id := self._report_in:
            self._report_in = None
            await self._progress.start_in(channel_id)

    async def _read_everything(self) -> None:
        """Scan open channels, then archived threads, and what is stored or learned but was not among them."""
        stored = {c.discord_id for c in await self._archive.read(list_channels) if c.live and c.discord_id}
        guild = self._session.guild
        cached: list[AnyChannel] = [*guild.channels, *guild.threads]
        for channel in cached:
            with self._tolerating(channel.id):
                await self._catch_up(channel, stored)
        others = {*self._uncached, *stored, *self._archive.settings.learned} - {channel.id for channel in cached}
        for channel_id in sorted(others, reverse=True):
            with self._tolerating(channel_id):
                if channel_id not in self._watches and (found := await self._look_up(channel_id)):
                    await self._catch_up(found, stored)

    async def _look_up(self, channel_id: int) -> AnyChannel | None:
        if channel_id not in self._uncached:
            try:
                self._uncached[channel_id] = await self._session.fetch_channel(channel_id)
            except (discord.NotFound, discord.Forbidden) as error:
                # Absence is not deletion: a hidden channel is absent too.
                if error.code == _UNKNOWN_CHANNEL:
                    await self._archive.write(erasure.erase_deleted_channel, channel_id, keep_imported=True)
                self._uncached[channel_id] = None
        return self._uncached[channel_id]

    async def _catch_up(self, channel: AnyChannel, stored: set[int]) -> None:
        info = self._session.describe_channel(channel)
        logged = self._session.logs(info)
        if channel.id in self._watches or not (logged or channel.id in stored):
            return
        if info.bot_lacks:
            self._progress.failed.add(channel.id)
            return
        watch = self._watches[channel.id] = _Watch(channel, logged)
        try:
            if logged and isinstance(channel, discord.TextChannel | discord.ForumChannel):
                self._uncached |= {thread.id: thread async for thread in channel.archived_threads(limit=None)}
            if isinstance(channel, discord.abc.Messageable):
                fresh = Cursor(channel.id, info.parent_id if info.is_thread else None)
                await self._archive.flush()
                cursor = await self._archive.read(cursors.get_cursor, channel.id) or fresh
                if await scan_channel(self._archive, cursor, logged, partial(self._read_page, watch)):
                    # An unfinished sweep goes on first; what it had already passed needs another.
                    watch.sweeps = 2 if cursor.sweep_before else 1
                if logged:
                    self._progress.finished.add(info)
            watch.caught_up = True
        finally:
            if not watch.caught_up:
                self._watches.pop(channel.id, None)

    async def _read_page(self, watch: _Watch, before: int | None) -> Page:
        page = await read_page(self._session, watch.channel, before, self._turns)
        await self._begin_report()
        if watch.logged:
            self._progress.messages[self._session.describe_channel(watch.channel)] += len(page.ids)
        await self._progress.tick()
        if watch.channel.id not in self._watches:  # checked last, just before a cursor is saved
            raise _Interrupted
        return page

    @contextmanager
    def _tolerating(self, channel_id: int | None = None) -> Iterator[None]:
        """Keep one failure from ending the round or the other channels."""
        try:
            yield
        except _Interrupted:
            self._wanted = True
        except discord.NotFound:
            pass  # deleted just now, and its event erases it
        except (*REQUEST_FAILURES, Unreadable) as error:
            # A change of permissions starts a round of its own, and many refusals earn a ban.
            self._incomplete |= not isinstance(error, discord.Forbidden)
            if channel_id:
                self._progress.failed.add(channel_id)
