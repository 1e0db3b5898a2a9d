from tests.commands.reading import stored


async def test_learn_takes_here_a_channel_or_a_category(guild):
    assert not guild.logged()
    assert "`!forget me`" in (await guild.say("learn here")).text
    assert guild.logged() == {"general"}
    assert "<#11> and <#12>" in (await guild.say("learn town")).text
    await guild.say("learn <#13>")
    assert guild.logged() == {"general", "rambles", "staff"}


async def test_all_is_what_everyone_can_read_and_a_pause_outranks_it(guild):
    await guild.say("pause #rambles")
    assert "Read Message History in <#14>" in (await guild.say("learn all")).text
    assert guild.logged() == {"general", "rules"}
    await guild.say("learn all @Staff")
    await guild.say("learn #rambles")
    assert guild.logged() == {"general", "rambles", "rules", "staff"}
    await guild.say("pause all")
    assert not guild.logged()


async def test_a_manager_cannot_name_what_they_cannot_read(guild):
    for line in ("learn #staff", "learn <#13>", "learn all Staff", "share #staff confirm", "unlearn #staff confirm"):
        assert not (await guild.say(line, staff=False)).ok, line
    assert not guild.logged()


async def test_unlearn_asks_then_stops_and_erases(operator, guild):
    await operator.add("kept", channel="rambles", channel_id=12)
    await operator.add("erased", channel_id=11)
    await guild.say("learn town")
    question = await guild.say("unlearn #general")
    assert "press Erase" in question.text and len(await stored(operator)) == 2
    await guild.say(question.buttons[0].invocation)
    assert [message.content for message in await stored(operator)] == ["kept"]
    assert guild.logged() == {"rambles"}


async def test_in_the_terminal_unlearn_erases_and_learn_points_to_discord(operator):
    await operator.add("kept", channel="rambles")
    await operator.add("erased")
    assert "2 messages" in await operator.ask("!status")
    assert "(1 message)" in await operator.ask("!unlearn #general")
    await operator.ask("!unlearn #general confirm")
    assert await operator.ask("!status") == "I can remix 1 message here, from #rambles (1)."
    assert "on Discord" in await operator.refused("!learn here")


async def test_a_share_opens_a_channel_to_just_its_target_until_it_ends(operator, guild):
    await operator.add("telltale word", channel="staff", channel_id=13)

    async def quoted_in():
        return [channel for channel in (11, 12) if (await guild.say("odds telltale", channel)).ok]

    assert "#staff" in (await guild.say("status")).aside
    assert not (await guild.say("status", manager=False)).aside
    await guild.say("share #staff with #rambles")
    assert await quoted_in() == []
    await guild.say("share #staff with #rambles confirm")
    assert await quoted_in() == [12]
    await guild.say("share #staff confirm")
    assert await quoted_in() == [11, 12]
    await guild.say("unshare #staff")
    assert await quoted_in() == []


async def test_unlearn_all_says_that_imports_stay(operator, guild):
    await operator.add("imported")
    for line in ("unlearn all", "unlearn all confirm"):
        assert "Imported text" in (await guild.say(line)).text
    assert len(await stored(operator)) == 1
