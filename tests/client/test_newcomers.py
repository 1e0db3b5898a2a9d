"""The first five minutes, and what people type before they have read anything."""

from tests.client.simulated import sentences


async def test_the_first_backfill_alone_ends_with_a_ramble(fresh):
    fresh.fill(fresh.general, fresh.ada, sentences("kettle"))
    *_, ramble = await fresh.manage("!learn here")
    assert "`!mimic me`" in ramble.content and "`!chatter" in ramble.content and ramble.components
    assert "first ramble" not in (await fresh.manage(f"!learn {fresh.channel('other').mention}")).text


async def test_a_quiet_server_gets_no_first_ramble(fresh):
    fresh.fill(fresh.general, fresh.ada, sentences("kettle"))
    await fresh.manage("!quiet")
    assert not (await fresh.manage("!learn here")).is_remix


async def test_a_dm_gets_one_line(server):
    for text in ("!mimic me", "hello?"):
        await server.posted(server.ada.send_dm(text))
    (line,) = [message for message in server.dms(server.ada) if message.author_id == server.bot.id]
    assert "/help" in line.content


async def test_help_shows_each_person_what_they_may_do(server):
    moderator = server.member("mo", server.role("Mods", manage_messages=True))
    shown = [(await server.say(one, "!help")).text for one in (server.ada, moderator, server.manager)]
    assert [("`!quiet`" in text, "`!learn`" in text) for text in shown] == [(False, False), (True, False), (True, True)]


async def test_manage_messages_is_enough_to_silence_and_block_but_not_from_one_channel(server):
    moderator = server.member("mo", server.role("Mods", manage_messages=True))
    server.overwrite(server.general, server.bob, manage_messages=True)
    for line in ("!quiet", "!block heck", "!unblock heck"):
        assert "permission" in (await server.say(server.bob, line)).text
        assert "permission" not in (await server.say(moderator, line)).text
    assert "Manage Server permission" in (await server.say(moderator, "!learn here")).text


async def test_persona_says_at_once_what_it_lacks(server):
    server.overwrite(server.general, server.bot, manage_webhooks=False)
    assert f"guild_id={server.guild.id}" in (await server.manage("!set persona on")).text


async def test_mimic_as_a_reply_means_the_author_and_a_reply_to_it_gets_that_voice(server):
    said = await server.bob.send(server.general, "mind the ladder")
    imitation = await server.say(server.ada, "!imitate", reply_to=said)
    assert "imitation of **bob**" in imitation.text
    assert "imitation of **bob**" in (await server.say(server.ada, "really?", reply_to=server.shown(imitation))).text
    await server.say(server.bob, "!mimic off")
    answer = await server.say(server.ada, "really?", reply_to=server.shown(imitation))
    assert answer.is_remix and "imitation" not in answer.text


async def test_a_nickname_that_history_does_not_carry_is_found_unless_its_owner_is_hidden(fresh):
    staff = fresh.channel("staff", only=fresh.role("Staff"))
    fresh.fill(fresh.general, fresh.ada, sentences("kettle"))
    fresh.fill(staff, fresh.bob, sentences("ladder"))
    await fresh.manage("!learn here")
    for member, nick in ((fresh.ada, "Lady Lovelace"), (fresh.bob, "The Builder")):
        fresh.backend.guilds[fresh.guild.id].members[member.id].nick = nick
    assert "imitation of **Lady Lovelace**" in (await fresh.manage("!mimic lovelace")).text
    assert await fresh.suggestions(fresh.manager, "mimic", "user", "love") == ["Lady Lovelace"]
    assert (await fresh.manage("!mimic The Builder")).text == (await fresh.manage("!mimic The Nobody")).text


async def test_a_managers_chat_blocks_nothing_until_they_say_so(server):
    assert (await server.manage(f"{server.mention} block party tonight?")).is_remix
    assert (await server.say(server.ada, f"{server.mention} block party")).is_remix
    question = await server.manage(f"{server.mention} block party")
    assert not server.archive.settings.blocked and "party" not in question.text
    await server.press(server.manager, question, "Run")
    assert server.archive.settings.blocked == {"party"}


async def test_a_hidden_members_refusal_shows_in_no_reply(server):
    ann, staff = server.member("ann"), server.channel("staff", only=server.role("Staff"))
    server.overwrite(staff, server.manager, view_channel=True)
    server.fill(staff, ann, sentences("walrus"))
    await server.manage(f"!learn {staff.mention}")
    before = (await server.say(server.bob, "!mimic ann")).text
    await server.say(ann, "!mimic off")
    assert (await server.say(server.bob, "!mimic ann")).text == before
    assert (await server.manage("!unignore ann")).text == (await server.manage("!unignore zed")).text


async def test_a_whole_nickname_outranks_a_first_name_and_can_be_ignored(server):
    server.fill(server.general, server.member("sam jones"), sentences("walrus"), live=True)
    server.backend.guilds[server.guild.id].members[server.bob.id].nick = "Sam"
    assert "imitation of **Sam**" in (await server.say(server.ada, "!mimic Sam")).text
    await server.manage("!ignore Sam")
    await server.manage(f"!ignore {server.ada.mention} {server.manager.mention}")
    await server.manage("!ignore ada")
    await server.manage("!unignore ada")
    settings = server.archive.settings
    assert (settings.ignored_people, settings.ignored_starts) == ({server.bob.id, server.manager.id}, set())
    assert "moderator" in (await server.say(server.bob, "!mimic me")).text


async def test_autocomplete_offers_the_switch_and_a_second_name(server):
    assert (await server.suggestions(server.ada, "mimic", "user", "off"))[0] == "off"
    assert await server.suggestions(server.ada, "convo", "users", "ada b") == ["ada bob"]
