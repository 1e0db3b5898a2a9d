import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from bot.archive.tables import schedules
from bot.archive.tables.schedules import Schedule
from bot.errors import Refusal
from bot.jobs.scheduler import Scheduler
from bot.terminal import TerminalContext
from bot.timing import parse_timing

START = datetime(2026, 3, 1, tzinfo=UTC)


class Studio:
    """A scheduler that posts into a list, in a channel where nobody talks."""

    def __init__(self, operator):
        self.operator, self.archive = operator, operator.archive
        self.scheduler = Scheduler(self)
        self.posts = asyncio.Queue()
        self.problem = None
        self._hours = self._spoken = 0

    async def open_channel(self, guild_id, channel_id):
        return self.operator.terminal.guild, TerminalContext("rambles")

    async def post(self, context, reply, number, creator_id):
        if self.problem:
            raise Refusal(self.problem)
        self.posts.put_nowait(reply)

    async def schedule(self, when="every 1h", command="ramble", created=START):
        timing, _ = parse_timing(when, "UTC", created, 0)
        return await self.archive.write(schedules.add, Schedule(timing, 12, command, 5))

    async def speak(self, channel="general"):
        self._spoken += 1
        lines = [
            f"Every morning my neighbour carries the old kettle down to river {self._spoken}.",
            f"On day {self._spoken} a stranger left the old kettle under our apple tree.",
        ]
        await self.operator.add(*lines, channel=channel)

    async def posts_at(self, moment):
        before = self.posts.qsize()
        await self.scheduler.fire(self.archive, 1, moment)
        return self.posts.qsize() > before

    async def posts_next_hour(self):
        self._hours += 1
        return await self.posts_at(START + timedelta(hours=self._hours))

    async def listed(self):
        return await self.operator.ask("!schedules")


@pytest.fixture
async def studio(operator):
    studio = Studio(operator)
    await studio.speak()
    return studio


async def test_a_dedicated_channel_gets_a_post_only_after_someone_has_spoken_elsewhere(studio):
    await studio.schedule()
    assert await studio.posts_next_hour()
    assert "kettle" in studio.posts.get_nowait().text
    assert not await studio.posts_next_hour()
    assert "Nobody had spoken" in await studio.listed()
    await studio.speak()
    assert await studio.posts_next_hour()
    assert "skipped" not in await studio.listed()


async def test_only_talk_in_a_channel_that_it_draws_on_counts(studio):
    await studio.schedule(command="ramble in:general")
    assert await studio.posts_next_hour()
    await studio.speak("garden")
    assert not await studio.posts_next_hour()
    await studio.speak("general")
    assert await studio.posts_next_hour()


async def test_quiet_holds_a_post_back(studio):
    await studio.schedule()
    await studio.operator.ask("!quiet 8h")
    assert not await studio.posts_next_hour()
    assert "quiet" in await studio.listed()
    await studio.operator.ask("!quiet off")
    assert await studio.posts_next_hour()


async def test_a_firing_is_claimed_once_whoever_tries(studio):
    await studio.schedule()
    due = START + timedelta(hours=1)
    assert not await studio.posts_at(due - timedelta(seconds=1))
    await asyncio.gather(*(Scheduler(studio).fire(studio.archive, 1, due) for _ in range(3)))
    assert studio.posts.qsize() == 1
    await studio.speak()
    assert not await studio.posts_at(due + timedelta(minutes=59))
    assert not await studio.posts_at(due - timedelta(hours=5))  # the machine's clock was set back


async def test_a_failed_post_is_explained_and_the_next_one_goes_out(studio):
    await studio.schedule()
    studio.problem = "I need Send Messages there."
    assert not await studio.posts_next_hour()
    assert studio.problem in await studio.listed()
    studio.problem = None
    assert await studio.posts_next_hour()


async def test_a_refused_command_is_not_posted_and_its_suggestions_are_not_listed(studio):
    await studio.schedule(command="tellme about kettel")
    assert not await studio.posts_next_hour()
    listed = await studio.listed()
    assert "skipped: I haven't heard" in listed and "kettle" not in listed


@pytest.mark.parametrize(
    ("day", "expected_hours"),
    [(datetime(2026, 3, 28, tzinfo=UTC), [1.5, 25, 48.5]), (datetime(2026, 10, 24, tzinfo=UTC), [0.5, 24.5, 49.5])],
)
async def test_a_time_that_the_clocks_skip_or_repeat_posts_once(studio, day, expected_hours):
    await studio.schedule("daily 02:30 Europe/Berlin", created=day)
    posted = []
    for hours in (24 * days + halves / 2 for days in range(3) for halves in range(7)):
        if await studio.posts_at(day + timedelta(hours=hours)):
            posted.append(hours)
            await studio.speak()
    assert posted == expected_hours


async def test_a_restart_sends_no_backlog_and_follows_the_archive(studio):
    await studio.schedule(created=datetime.now(UTC) - timedelta(days=3, minutes=1))
    jobs = studio.scheduler.jobs
    jobs.start()
    await studio.scheduler.load(studio.archive)
    await studio.scheduler.load(studio.archive)
    (job,) = jobs.get_jobs()
    assert job.next_run_time > datetime.now(UTC) + timedelta(minutes=50)
    await studio.operator.ask("!unschedule 1")
    await studio.scheduler.load(studio.archive)
    assert not jobs.get_jobs() and studio.posts.empty()
    jobs.shutdown()


async def test_mimic_me_is_labelled_with_its_creator_and_stops_once_they_have_left(studio, monkeypatch):
    async def nobody(context, user_id):
        return False

    lines = ["My neighbour carries the old kettle down to the river.", "A stranger left the old kettle under our tree."]
    await studio.operator.add(*lines, author="mabel", author_id=5)
    await studio.schedule(command="mimic me")
    assert await studio.posts_next_hour()
    assert "mabel" in studio.posts.get_nowait().label
    monkeypatch.setattr(TerminalContext, "is_member", nobody)
    await studio.speak()
    assert not await studio.posts_next_hour()
    assert "left the server" in await studio.listed()


@pytest.mark.parametrize("made_by_the_wrong_clock", [False, True])
async def test_a_run_with_the_clock_a_month_ahead_stalls_nothing(studio, made_by_the_wrong_clock):
    ahead = datetime.now(UTC) + timedelta(days=30)
    await studio.schedule(created=ahead if made_by_the_wrong_clock else START)
    assert await studio.posts_at(ahead + timedelta(hours=1))
    await studio.archive.write(schedules.update, 1, heard_up_to=int(ahead.timestamp() * 1000))
    assert await studio.posts_at(datetime.now(UTC))
    await studio.scheduler.load(studio.archive)
    (job,) = studio.scheduler.jobs.get_jobs()
    job.modify(next_run_time=ahead)
    await studio.scheduler.load(studio.archive)
    assert job.next_run_time <= datetime.now(UTC) + timedelta(hours=1)


async def test_a_post_that_falls_due_before_its_server_is_loaded_is_sent_once(studio):
    due = datetime.now(UTC) + timedelta(seconds=0.2)
    studio.scheduler.expect(studio.archive.guild_id)
    await studio.schedule(created=due - timedelta(hours=1))
    await asyncio.sleep(0.3)
    studio.scheduler.jobs.start()
    await studio.scheduler.load(studio.archive)
    assert "kettle" in (await asyncio.wait_for(studio.posts.get(), 10)).text
    (job,) = studio.scheduler.jobs.get_jobs()
    assert job.next_run_time > due + timedelta(minutes=59)
    studio.scheduler.jobs.shutdown()
