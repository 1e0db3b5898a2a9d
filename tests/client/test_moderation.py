"""Where and for whom the bot works, and whose words it uses."""

import pytest

from bot.client.slash import MIMIC_MENU


async def ways_served(server, member):
    """Which ways of asking for a remix in #general get one."""
    answers = {
        "prefix": await server.say(member, "!mimic bob"),
        "mention": await server.say(member, f"{server.mention} mimic bob"),
        "slash": await server.slash(member, "mimic", user="bob"),
        "menu": await server.posted(member.context_menu(server.general, MIMIC_MENU, server.bob)),
        "talk": await server.say(member, f"{server.mention} how is the ladder"),
        "chatter": await server.say(member, "how is the ladder"),
    }
    suggested = await server.suggestions(member, "mimic", "user", "b")
    return {way for way, answer in answers.items() if answer.is_remix} | ({"autocomplete"} if suggested else set())


@pytest.mark.parametrize("setting", ["channels #bots", "roles Regulars", "commands poem"])
async def test_confinement_holds_however_the_bot_is_asked(server, setting):
    bots, regular = server.channel("bots"), server.member("reg", server.role("Regulars"))
    await server.manage("!chatter 100%")
    assert len(await ways_served(server, server.ada)) == 7
    quiz = await server.say(server.ada, "!quiz who")
    await server.manage(f"!set {setting}")
    assert await ways_served(server, server.ada) == set()
    assert "Your guess" not in (await server.press(server.ada, quiz, "bob")).text
    assert (await server.say(regular, "!poem", server.thread(bots, "verse"))).is_remix
    assert "won't imitate" in (await server.say(server.ada, "!mimic off")).text
    assert "Erase" in (await server.say(server.ada, "!forget me")).buttons


async def test_someone_who_has_left_is_imitated_only_if_the_server_allows_it(server):
    assert (await server.say(server.ada, f"!mimic {server.bob.mention}")).is_remix
    server.guild.remove_member(server.bob)
    for text in ("!mimic bob", f"!mimic {server.bob.mention}", "!ramble from:bob", "!convo ada bob"):
        assert "left the server" in (await server.say(server.ada, text)).text
    await server.manage("!set departed on")
    assert (await server.say(server.ada, "!mimic bob")).is_remix


async def test_a_banned_members_text_is_left_out_until_the_ban_is_lifted(server):
    server.backend.apply_ban(server.guild.id, server.bob.id, None)
    await server.env.settle()
    assert not (await server.say(server.ada, "!tellme about ladder")).is_remix
    server.backend.remove_ban(server.guild.id, server.bob.id)
    await server.env.settle()
    assert (await server.say(server.ada, "!tellme about ladder")).is_remix


async def test_mimic_off_and_on(server):
    await server.say(server.bob, "!mimic off")
    assert "not to be imitated" in (await server.say(server.ada, "!mimic bob")).text
    assert (await server.say(server.ada, "!tellme about ladder")).is_remix
    await server.slash(server.bob, "mimic", user="on")
    assert (await server.say(server.ada, "!mimic bob")).is_remix


async def test_a_confirm_button_works_once_and_for_the_asker_alone(server):
    question = await server.say(server.bob, "!forget me")
    assert "person who asked" in (await server.press(server.manager, question, "Erase")).text
    assert len(await server.stored()) == 48
    assert "erased" in (await server.press(server.bob, question, "Erase")).text
    assert len(await server.stored()) == 24
    assert not question.buttons


async def test_an_opt_out_holds_against_new_messages_edits_and_backfill(server, new_bot):
    old = await server.bob.send(server.general, "an old ladder")
    await server.say(server.bob, "!forget me confirm")
    await server.say(server.bob, "a new ladder")
    await server.bob.edit(old, "an edited ladder")
    await server.env.bot.registry.close()
    await server.env.restart_bot(new_bot())
    await server.manage("!learn here")
    assert not any("ladder" in text for text in await server.stored())
    await server.say(server.bob, "!optin")
    await server.say(server.bob, "I am back")
    assert "I am back" in await server.stored()


async def test_only_a_manager_erases_someone_else(server):
    assert "Manage Server" in (await server.say(server.ada, f"!forget {server.bob.mention} confirm")).text
    assert len(await server.stored()) == 48
    await server.press(server.manager, await server.slash(server.manager, "forget", user=server.bob.mention), "Erase")
    assert not any("ladder" in text for text in await server.stored())


async def test_an_opt_in_server_uses_only_those_who_agree(server):
    await server.manage("!set consent opt-in")
    await server.say(server.ada, "!optin")
    for member in (server.ada, server.bob):
        await server.say(member, f"this is {member.name}")
    assert [text for text in await server.stored() if text.startswith("this is")] == ["this is ada"]
    assert (await server.say(server.bob, "!mimic ada")).is_remix
    assert "!optin" in (await server.say(server.ada, f"!mimic {server.bob.mention}")).text
    assert not (await server.say(server.ada, "!tellme about ladder")).is_remix


async def test_a_blocked_word_leaves_old_text_at_once(server):
    assert (await server.slash(server.manager, "block", words="ladd*")).is_private
    assert "ladder" not in (await server.say(server.ada, "!mimic bob paragraphs:3")).text
    assert "ladd" not in (await server.manage("!block")).text
    assert "ladd" in server.dms(server.manager).text
