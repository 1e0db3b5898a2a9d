"""Discord's less obvious behaviours, on the loopback server."""

import asyncio
from datetime import UTC, datetime

from tests.client.simulated import sentences
from tests.loopback import until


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
    assert stage.client.fleet.archives[stage.guild.id].settings.learned == {stage.general.id, joined.id}


async def test_commands_installed_without_the_bot_answer_with_the_invite(stage):
    world, owner = stage.world, stage.guild.owner
    world.kick_bot(stage.guild)
    reply = await (await world.slash(stage.general, owner, "ramble")).next_reply()
    assert reply.ephemeral
    assert stage.client.invite_url in reply.content
    assert await world.autocomplete(stage.general, owner, "mimic", user="d") == []
    assert stage.client.fleet.guild_ids() == []
