"""What is posted is allowed, and not erased, at the moment it is posted."""

import asyncio
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.commands.catalogue import COMMANDS
from tests.client.simulated import sentences
from tests.support.loopback import until

SENDS = r"POST /channels/\d+/messages$|POST /webhooks/|PATCH /webhooks/|/callback$"


@pytest.fixture
async def stage(stage):
    """Also #attic, where zelda has spoken of the walrus."""
    world = stage.world
    stage.owner, stage.attic = stage.guild.owner, world.add_channel(stage.guild, "attic")
    stage.zelda = world.add_member(stage.guild, "zelda")
    await world.ask(stage.general, stage.owner, f"!learn {stage.attic.mention}")
    progress = await world.next_post(stage.general)
    await until(lambda: progress.content.startswith("Done"))
    stage.said = [await world.say(stage.attic, stage.zelda, line) for line in sentences("walrus")]
    return stage


async def lock(stage):
    stage.world.overwrite(stage.attic, stage.guild.bot_role, view_channel=True)
    stage.world.overwrite(stage.attic, stage.guild.everyone, view_channel=False)


async def make_spoiler(stage):
    stage.world.edit_channel(stage.attic, spoiler=True)


async def delete(stage):
    await stage.world.delete(*stage.said)


async def edit(stage):
    for message in stage.said:
        await stage.world.edit(message, "never mind")


async def ban(stage):
    stage.world.edit_role(stage.guild, stage.guild.bot_role, view_audit_log=True)
    stage.world.ban(stage.guild, stage.zelda)


async def forget(stage):
    await stage.world.ask(stage.attic, stage.zelda, "!forget me confirm")


async def refuse_imitation(stage):
    await stage.world.ask(stage.attic, stage.zelda, "!mimic off")


async def block(stage):
    await stage.world.ask(stage.attic, stage.owner, "!block walrus")


async def limited(stage, asking, change, sends=SENDS, status=429):
    """Ask, and make a change while the send waits to be tried again. Returns the send that failed."""
    traffic = stage.world.traffic
    traffic.log.clear()
    traffic.fail(sends, status, retry_after=0.4)
    asked = asyncio.ensure_future(asking)
    failed = await until(lambda: next((call for call in traffic.calls(sends) if call.status == status), None))
    await change(stage)
    await asked
    return str(failed.body)


@pytest.mark.parametrize("change", [lock, make_spoiler, delete, edit, ban, forget, refuse_imitation, block])
async def test_each_change_stops_a_rate_limited_imitation(stage, change):
    asking = stage.world.say(stage.general, stage.owner, "!mimic zelda about walrus")
    assert "walrus" in await limited(stage, asking, change)
    assert not (await stage.world.next_post(stage.general)).buttons


@pytest.mark.parametrize(
    ("command", "telling"),
    [
        ("!tellme about walrus", "walrus"),
        ("{bot} and the walrus?", "walrus"),
        ("!odds the in:attic", "walrus"),
        ("!whonext in:attic", "zelda"),
        ("!status", "attic"),
    ],
)
async def test_a_typed_command_is_stopped(stage, command, telling):
    asking = stage.world.say(stage.general, stage.subject, command.format(bot=stage.world.bot.mention))
    assert telling in await limited(stage, asking, lock)
    post = await stage.world.next_post(stage.general)
    assert telling not in post.content
    assert not post.files


async def test_a_retry_after_a_server_error_is_stopped(stage):
    asking = stage.world.say(stage.general, stage.owner, "!tellme about walrus")
    assert "walrus" in await limited(stage, asking, lock, status=502)
    assert not (await stage.world.next_post(stage.general)).buttons


@pytest.mark.parametrize(("defer_after", "sends"), [(1.5, "/callback$"), (0, "PATCH /webhooks/")])
async def test_a_slash_command_is_stopped(stage, monkeypatch, defer_after, sends):
    monkeypatch.setattr("bot.client.output.responder.DEFER_AFTER_SECONDS", defer_after)
    asking = asyncio.create_task(stage.world.slash(stage.general, stage.owner, "tellme", about="walrus"))
    assert "walrus" in await limited(stage, asking, lock, sends)
    assert not (await asking.result().next_reply()).buttons


async def test_autocomplete_is_stopped(stage):
    asking = asyncio.create_task(stage.world.autocomplete(stage.general, stage.owner, "mimic", user="z"))
    assert "zelda" in await limited(stage, asking, lock)
    assert asking.result() == []


async def test_chatter_and_a_schedule_are_stopped(stage):
    world, registry = stage.world, stage.client.registry
    await world.ask(stage.general, stage.owner, "!chatter 100%")
    assert "walrus" in await limited(stage, world.say(stage.general, stage.owner, "walrus"), lock)

    await world.ask(stage.general, stage.owner, "!schedule every 1h")
    firing = registry.scheduler.fire(registry.archives[stage.guild.id], 1, datetime.now(UTC) + timedelta(days=1))
    await limited(stage, firing, lambda stage: world.ask(stage.attic, stage.owner, "!quiet"))
    assert stage.general.unread_posts.empty()


async def test_sources_and_a_reveal_button_are_stopped(stage):
    world = stage.world
    await world.ask(stage.general, stage.owner, "!tellme about walrus")
    assert "zelda" in await limited(stage, world.say(stage.general, stage.owner, "!sources"), make_spoiler)
    assert "held it back" in (await world.next_post(stage.general)).content

    world.edit_channel(stage.attic, spoiler=False)
    quiz = await world.ask(stage.general, stage.owner, "!quiz who")
    pressing = asyncio.create_task(world.click(quiz, stage.owner, "Reveal"))
    assert "The answer is" in await limited(stage, pressing, lock)
    assert "held it back" in (await pressing.result().next_reply()).content


@pytest.mark.parametrize("change", [lock, refuse_imitation])
async def test_a_quiz_is_not_revealed_once_it_could_not_be_set(stage, change):
    await stage.world.ask(stage.general, stage.owner, "!quiz who")
    await change(stage)
    assert "no longer use" in (await stage.world.ask(stage.general, stage.owner, "!quiz reveal")).content


async def test_a_long_reply_stops_between_its_messages(stage, monkeypatch):
    world = stage.world
    monkeypatch.setattr("bot.client.output.posts.MESSAGE_CHARS", 120)
    monkeypatch.setattr("bot.client.output.posts._MOST_MESSAGES", 100)
    with world.traffic.holding(SENDS) as first:
        await world.say(stage.general, stage.owner, "!ramble in:attic words:100 paragraphs:5")
        await until(lambda: first.reached)
        await lock(stage)
        await until(lambda: stage.client.get_channel(stage.attic.id).overwrites)
    assert "walrus" in (await world.next_post(stage.general)).content
    assert "held it back" in (await world.next_post(stage.general)).content


async def test_a_request_that_waited_its_turn_has_the_permissions_of_now(stage, monkeypatch):
    async def queued(request):
        waiting.set()
        await asyncio.to_thread(may_run.wait, 5)
        return await tellme.run(request)

    tellme, waiting, may_run = COMMANDS["tellme"], asyncio.Event(), threading.Event()
    monkeypatch.setitem(COMMANDS, "tellme", replace(tellme, run=queued))
    await stage.world.say(stage.general, stage.owner, "!tellme about walrus")
    await waiting.wait()
    await lock(stage)
    await until(lambda: stage.client.get_channel(stage.attic.id).overwrites)
    may_run.set()
    assert not (await stage.world.next_post(stage.general)).buttons


async def test_unrelated_traffic_leaves_a_reply_as_it_was(stage):
    async def bustle(stage):
        await stage.world.say(stage.attic, stage.zelda, "another word on the walrus")
        await delete(stage)
        stage.world.add_channel(stage.guild, "new")

    first = await limited(stage, stage.world.say(stage.general, stage.owner, "!ramble from:discordia"), bustle)
    assert repr((await stage.world.next_post(stage.general)).content) in first
