"""Discord's less obvious behaviours, on the loopback server."""

import asyncio
import gzip
import random
from datetime import UTC, datetime

import pytest

from tests.client.simulated import sentences
from tests.support.loopback import until


async def learn(stage, channel, topic):
    for line in sentences(topic):
        await stage.world.say(channel, stage.subject, line, at=datetime(2020, 1, 1, tzinfo=UTC))
    await stage.world.ask(stage.general, stage.guild.owner, f"!learn {channel.mention}")
    progress = await stage.world.next_post(stage.general)
    await until(lambda: progress.content.startswith("Done"))


async def is_quoted(stage, topic, channel):
    return bool((await stage.world.ask(channel, stage.guild.owner, f"!tellme about {topic}")).buttons)


async def test_a_spoiler_channel_is_quoted_only_in_spoiler_channels(stage):
    world, guild, general = stage.world, stage.guild, stage.general
    finale, films = (world.add_channel(guild, name, spoiler=True) for name in ("finale", "films"))
    await learn(stage, finale, "butler")
    await learn(stage, world.add_thread(finale, "theories"), "gardener")
    await world.ask(general, guild.owner, f"!share {finale.mention} confirm")
    for topic in ("butler", "gardener"):
        assert not await is_quoted(stage, topic, general)
        assert await is_quoted(stage, topic, films)
        assert await is_quoted(stage, topic, world.add_thread(films, topic))
    assert await is_quoted(stage, "kettle", films)

    world.edit_channel(finale, spoiler=False)
    assert await is_quoted(stage, "butler", general)
    world.start_outage(guild)
    world.edit_channel(finale, spoiler=True)  # so only the server's own payload tells
    world.end_outage(guild)
    assert not await is_quoted(stage, "butler", general)


async def test_the_bot_speaks_again_when_its_timeout_ends(stage):
    world, owner = stage.world, stage.guild.owner
    world.time_out_bot(stage.guild, seconds=1)
    await world.say(stage.general, owner, "!ramble")
    assert "Send Messages" in (await world.next_post(world.dm(owner))).content
    await asyncio.sleep(1)
    assert await is_quoted(stage, "kettle", stage.general)


async def test_a_private_thread_is_learned_only_while_the_bot_is_in_it(stage):
    world, owner = stage.world, stage.guild.owner
    never = world.add_thread(stage.general, "never", private=True, invited=[owner])
    left, joined = (world.add_thread(stage.general, name, private=True) for name in ("left", "joined"))
    world.remove_bot_from_thread(left)
    await until(lambda: stage.client.get_channel(joined.id) and not stage.client.get_channel(left.id))
    for thread, answer in ((never, "mention me"), (left, "mention me"), (joined, "I now log")):
        assert answer in (await (await world.slash(thread, owner, "learn", channels="here")).next_reply()).content
    assert stage.client.registry.archives[stage.guild.id].settings.learned == {stage.general.id, joined.id}


async def test_commands_installed_without_the_bot_answer_with_the_invite(stage):
    world, owner = stage.world, stage.guild.owner
    world.kick_bot(stage.guild)
    reply = await (await world.slash(stage.general, owner, "ramble")).next_reply()
    assert reply.ephemeral
    assert stage.client.invite_url in reply.content
    assert await world.autocomplete(stage.general, owner, "mimic", user="d") == []
    assert stage.client.registry.guild_ids() == []


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr("bot.client.output.responder.DEFER_AFTER_SECONDS", 0)


async def test_a_deferred_command_is_answered_by_an_edit(stage, slow):
    interaction = await stage.world.slash(stage.general, stage.subject, "ramble")
    reply = await interaction.next_reply()
    assert reply is interaction.original
    assert "Remove" in reply.buttons
    assert (reply.sent["allowed_mentions"], reply.flags) == ({"parse": []}, 4)  # no pings, no unfurling
    assert not stage.world.traffic.calls("POST /webhooks")


async def test_a_deferred_remix_is_still_read_aloud(stage, slow):
    stage.world.edit_role(stage.guild, stage.guild.bot_role, send_tts_messages=True)
    await stage.world.slash(stage.general, stage.guild.owner, "ramble", tts="yes")
    remix = await until(lambda: next((post for post in stage.world.posts if post.sent.get("tts")), None))
    assert "Remove" in remix.buttons


async def test_mydata_arrives_whole_in_parts_under_the_upload_limit(stage, monkeypatch):
    world, rng = stage.world, random.Random(1)
    monkeypatch.setattr("bot.framework.services.personal_files._PART_BYTES", 300_000)
    world.upload_limit = 300_000
    for number in range(300):  # the second half packs to nearly nothing
        await world.say(stage.general, stage.subject, rng.randbytes(1900).hex() if number < 150 else "ha " * 1300)
    interaction = await world.slash(stage.general, stage.subject, "mydata")
    parts = [await interaction.next_reply() for _ in range(2)]
    assert all(part.ephemeral for part in parts)
    assert sum(gzip.decompress(data).count(b"\n") for part in parts for data in part.files.values()) == 324


async def test_mydata_that_packs_well_is_not_sent_unpacked(stage, monkeypatch):
    monkeypatch.setattr("bot.framework.services.personal_files._PART_BYTES", 100_000)
    stage.world.upload_limit = 100_000
    for _ in range(30):
        await stage.world.say(stage.general, stage.subject, "ha " * 1300)
    reply = await (await stage.world.slash(stage.general, stage.subject, "mydata")).next_reply()
    assert list(reply.files) == ["messages-1.jsonl.gz"]


async def test_a_refused_upload_is_explained(stage):
    stage.world.upload_limit = 100
    reply = await (await stage.world.slash(stage.general, stage.subject, "mydata")).next_reply()
    assert reply.ephemeral
    assert "too large" in reply.content
