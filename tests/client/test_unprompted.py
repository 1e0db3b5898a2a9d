"""Talking back, chiming in and scheduled posts."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from bot.client.handlers import Handlers


async def test_a_mention_or_a_reply_is_answered_around_its_telling_word(server):
    first = await server.say(server.ada, f"what about that ladder, {server.mention}?")
    assert "ladder" in first.text
    assert "kettle" in (await server.say(server.bob, "and the kettle?", reply_to=server.shown(first))).text
    assert (await server.say(server.ada, server.mention)).is_remix


async def test_a_bot_is_never_answered(server):
    await server.manage("!chatter 100%")
    robot = server.guild.add_member(server.env.create_user("robot", bot=True))
    webhook = server.guild.create_webhook(server.general)
    for text in ("!ramble", f"{server.mention} hello", "the kettle"):
        assert not await server.say(robot, text)
        assert not await server.posted(webhook.send(text))


async def test_chatter_is_per_channel_off_by_default_and_silenced_by_quiet(server):
    assert not await server.say(server.ada, "the kettle")
    await server.manage("!chatter 100%")
    assert "chiming in" in (await server.say(server.ada, "the kettle")).text
    assert not await server.say(server.ada, "the kettle", server.channel("other"))
    await server.manage("!quiet 8h")
    assert not await server.say(server.ada, "the kettle")
    assert (await server.say(server.ada, f"{server.mention} the kettle")).is_remix
    await server.manage("!quiet off")
    assert (await server.say(server.ada, "the kettle")).is_remix


async def test_chatter_ignores_commands_links_and_what_it_has_nothing_apt_for(server):
    await server.manage("!chatter 100%")
    for text in ("?play the kettle", "https://example.com/kettle", f"<@{server.bob.id}> the kettle", "zzyzx qwfp"):
        assert not await server.say(server.ada, text)


async def test_half_a_percent_of_ten_thousand_messages_is_about_fifty(fresh):
    await fresh.manage("!chatter 0.5%")
    chance, handlers = fresh.archive.settings.chatter[fresh.general.id], Handlers(random.Random(1))
    assert 35 <= sum(handlers.decide_to_chime_in(chance) for _ in range(10_000)) <= 65


async def test_chatter_with_nothing_to_say_stays_silent(fresh):
    await fresh.manage("!chatter 100%")
    assert not await fresh.say(fresh.ada, "anyone here?")


@pytest.fixture
def fire(server):
    """Fires a schedule, a day later each time, and returns what it posts."""
    days = count(1)

    async def fire(number=1, channel=None):
        now = datetime.now(UTC) + timedelta(days=next(days))
        return await server.posted(server.env.bot.registry.scheduler.fire(server.archive, number, now), channel)

    return fire


async def test_a_dedicated_channel_gets_a_post_only_after_someone_has_spoken(server, fire):
    rambles = server.channel("rambles")
    await server.manage(f"!schedule every 6h {rambles.mention} tellme about kettle")
    post = await fire(channel=rambles)
    assert "kettle" in post.text
    assert post.text.endswith("-# schedule 1")
    assert not await fire(channel=rambles)
    assert "Nobody had spoken" in (await server.manage("!schedules")).text
    await server.env.advance_time(1)
    await server.say(server.ada, "Good morning.")
    assert (await fire(channel=rambles)).is_remix


async def test_quiet_and_unschedule_stop_the_posts(server, fire):
    await server.manage("!schedule every 6h")
    await server.manage("!quiet 8h")
    assert not await fire()
    await server.manage("!quiet off")
    await server.manage("!unschedule 1")
    assert not await fire()


async def test_a_deleted_or_closed_channel_is_reported_and_other_schedules_go_on(server, fire):
    doomed, closed = server.channel("doomed"), server.channel("closed")
    for channel in (doomed, closed, server.general):
        await server.manage(f"!schedule every 6h {channel.mention}")
    server.backend.delete_channel(doomed.id)
    server.overwrite(closed, server.bot, send_messages=False)
    await server.env.settle()
    assert [(await fire(number)).is_remix for number in (1, 2, 3)] == [False, False, True]
    first, second, third = (await server.manage("!schedules")).text.splitlines()
    assert "deleted" in first
    assert "Send Messages" in second
    assert "skipped" not in third
