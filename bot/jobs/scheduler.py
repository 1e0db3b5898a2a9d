"""Fires the schedules that the archives hold."""

import logging
import time
from dataclasses import replace
from datetime import UTC, datetime
from typing import Protocol

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

from bot.archive.archive import Archive
from bot.archive.read.selection import Selection
from bot.archive.tables import people, schedules
from bot.archive.tables.schedules import Schedule
from bot.commands.catalogue import COMMANDS
from bot.errors import ArchiveError, Refusal
from bot.framework.arguments.parsing import parse_line
from bot.framework.context import Context
from bot.framework.dispatch import dispatch
from bot.framework.reply import Reply
from bot.framework.request import Asker, GuildState, Request
from bot.framework.services.remixing import build_selection
from bot.timing import Timing

_LATE_BY_AT_MOST_SECONDS = 300
_CLOCK_SKEW_MS = 86_400_000  # a message dated later than this cannot count as having been spoken

log = logging.getLogger(__name__)


class PostTarget(Protocol):
    """Where scheduled posts go. Both methods raise a Refusal that says why they cannot."""

    async def open_channel(self, guild_id: int, channel_id: int | None) -> tuple[GuildState, Context]: ...

    async def post(self, context: Context, reply: Reply, number: int, creator_id: int) -> None: ...


class _Trigger(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own cron trigger differs from crontab in weekdays and at clock changes."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return self._timing.next_after(previous_fire_time or now)


class Scheduler:
    """Runs every server's schedules. Jobs live in memory, so a post that was missed while off is never sent."""

    def __init__(self, target: PostTarget) -> None:
        self._target = target
        self._loaded: dict[int, set[int]] = {}
        self._awaited_since: dict[int, datetime] = {}
        self.jobs = AsyncIOScheduler(
            timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": _LATE_BY_AT_MOST_SECONDS}
        )

    def expect(self, guild_id: int) -> None:
        """Note that a server is served from now on, so that a post which falls due before `load` is still sent."""
        self._awaited_since.setdefault(guild_id, datetime.now(UTC))

    async def load(self, archive: Archive) -> None:
        """Bring the jobs into line with an archive's schedules."""
        stored = await archive.read(schedules.list_schedules)
        loaded = self._loaded.get(archive.guild_id, set())
        now = datetime.now(UTC)
        since = self._awaited_since.pop(archive.guild_id, now)
        for number in loaded - stored.keys():
            self.jobs.remove_job(f"{archive.guild_id}/{number}")
        for number in stored.keys() - loaded:
            self.jobs.add_job(
                self.fire,
                _Trigger(stored[number].timing),
                (archive, number),
                id=f"{archive.guild_id}/{number}",
                next_run_time=max(stored[number].timing.next_after(min(since, now)), now),
            )
        for number in stored.keys() & loaded:
            job = self.jobs.get_job(f"{archive.guild_id}/{number}")
            coming = stored[number].timing.next_after(now)
            if getattr(job, "next_run_time", coming) > coming:  # the clock has been put back
                job.modify(next_run_time=coming)
        self._loaded[archive.guild_id] = set(stored)

    async def fire(self, archive: Archive, number: int, now: datetime | None = None) -> None:
        """Claim a firing and post it, or record why it was skipped."""
        try:
            if schedule := await archive.write(schedules.claim, number, now or datetime.now(UTC)):
                try:
                    heard = await self._post(archive, number, schedule)
                    await archive.write(schedules.update, number, heard_up_to=heard, skipped="")
                except Refusal as reason:
                    await archive.write(schedules.update, number, skipped=str(reason))
        except ArchiveError as error:
            log.error("%s", error)

    async def _post(self, archive: Archive, number: int, schedule: Schedule) -> int:
        """Post if someone has spoken since the last post. Return the time of the newest message."""
        guild, context = await self._target.open_channel(archive.guild_id, schedule.channel_id)
        if (await archive.load_settings()).is_quiet:
            raise Refusal("I had been told to be quiet.")
        if not (invocation := parse_line(schedule.command, COMMANDS)):
            raise Refusal("Its command no longer exists.")
        now = int(time.time() * 1000)
        creator = Asker(people.person_of(schedule.creator, ""), manager=True, present=False)
        request = Request(guild, context, creator, invocation, now)
        if named := await request.look_up(lambda view: view.person(schedule.creator)):
            request = replace(request, asker=creator._replace(person=named))
        heard = await request.look_up(
            lambda view: view.latest_time(Selection(build_selection(request, view).channels), now + _CLOCK_SKEW_MS)
        )
        if heard is None or heard <= schedule.heard_up_to <= now + _CLOCK_SKEW_MS:
            raise Refusal("Nobody had spoken, since its last post, in a channel that it draws on.")
        reply = await dispatch(request, COMMANDS)
        if not reply.ok:
            # Only the first sentence: the rest may suggest words from a channel that `!schedules` is not in.
            raise Refusal(reply.text.partition(". ")[0].rstrip(".") + ".")
        await self._target.post(context, reply, number, creator.person.id or 0)
        return heard
