from datetime import UTC, datetime

import pytest

from tests.support.loopback import until


@pytest.mark.parametrize("target", ["thread", "parent"])
async def test_an_archived_private_thread_stays_unlearned(rig, discord, target):
    thread = discord.add_thread(rig.general, "ticket", private=True)
    await rig.say("thread words", thread)
    async with rig.bot():
        await discord.ask(thread, rig.guild.owner, "!learn here")
        await rig.learned()
        assert rig.stored() == ["thread words"]
        discord.edit_channel(thread, archived_at=datetime.now(UTC))
        await rig.settle()
        await rig.command(f"!unlearn <#{(thread if target == 'thread' else rig.general).id}> confirm")
    async with rig.bot():
        assert not rig.stored()


async def test_a_channel_hidden_from_the_bot_can_be_paused_and_unlearned(rig, discord):
    vent = discord.add_channel(rig.guild, "vent")
    await rig.say("vent words", vent)
    async with rig.bot():
        await rig.learn()
        discord.overwrite(vent, rig.guild.bot_role, view_channel=False)
        await rig.settle()
        assert f"stopped logging <#{vent.id}> and <#{rig.general.id}>" in await rig.command(f"!pause <#{vent.id}> here")
        await rig.command(f"!unlearn <#{vent.id}> confirm")
        assert not rig.stored()


@pytest.mark.parametrize("name", ["general", "all"])
async def test_unlearning_in_the_terminal_outlasts_a_start_and_can_be_learned_again(rig, discord, name):
    await rig.say("general words")
    await rig.say("thread words", discord.add_thread(rig.general, "aside"))
    async with rig.bot():
        await rig.learn()
    await rig.cli("chat", f"!unlearn {name} confirm")
    async with rig.bot():
        assert not rig.stored()
        await rig.command("!learn here")
        await until(lambda: rig.stored() == ["general words", "thread words"])


@pytest.mark.parametrize("name", ["general", "all"])
async def test_unlearning_in_the_terminal_stops_a_running_bot_at_once(rig, name):
    await rig.say("before")
    async with rig.bot():
        await rig.learn()
        await rig.cli("chat", f"!unlearn {name} confirm")
        for text in ("just after", "later"):
            await rig.say(text)
            await rig.settle()
        assert not rig.stored()
        await rig.command("!learn here")
        await until(lambda: rig.stored() == ["before", "just after", "later"])
