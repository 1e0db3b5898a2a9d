"""Again and Sources, and buttons that no longer work."""

import pytest

from bot.client.slash import SOURCES_MENU
from tests.client.simulated import sentences


async def restart(server, new_bot):
    await server.env.bot.registry.close()
    await server.env.restart_bot(new_bot())


async def test_anyone_can_press_again_after_a_restart_and_gets_the_same_person(server, new_bot):
    first = await server.say(server.ada, "!mimic me seed:999")
    assert first.buttons == ["Again", "Sources", "Remove"]
    await restart(server, new_bot)
    second = await server.press(server.bob, first, "Again")
    assert "imitation of **ada**" in second.text and "asked by bob" in second.text
    assert second.text.splitlines()[1] != first.text.splitlines()[1]


async def test_again_is_under_the_rules_of_its_command(server):
    first = await server.say(server.bob, "!mimic ada")
    await server.say(server.ada, "!mimic off")
    assert "asked not to be" in (await server.press(server.bob, first, "Again")).text
    await server.manage("!set commands ramble")
    assert "switched off" in (await server.press(server.bob, first, "Again")).text
    assert "switched off" in (await server.say(server.bob, "!again")).text


@pytest.mark.parametrize("cooldown", [60])
async def test_again_shares_the_cooldown_which_a_refusal_does_not_spend(server):
    assert not (await server.say(server.bob, "!tellme about zeppelins")).is_remix
    first = await server.say(server.bob, "!ramble")
    assert "Slow down" in (await server.press(server.bob, first, "Again")).text
    await server.manage("!set cooldown 0")
    assert (await server.press(server.bob, first, "Again")).is_remix


async def test_again_on_talk_reads_the_message_again_and_runs_nothing_but_a_remix(server, new_bot):
    sent = []

    async def talk():
        sent.append(await server.ada.send(server.general, f"{server.mention} how is the telltale kettle"))

    answer = await server.posted(talk())
    assert "telltale" not in str(answer[-1].components)
    await restart(server, new_bot)
    assert (await server.press(server.bob, answer, "Again")).is_remix
    await server.ada.edit(sent[0], "!forget me confirm")
    assert "is gone" in (await server.press(server.bob, answer, "Again")).text
    assert answer.buttons == ["Sources", "Remove"]
    assert len(await server.stored()) == 48


async def test_sources_are_private_outlast_a_restart_and_go_with_the_message(server, new_bot):
    remix = await server.say(server.ada, "!tellme about ladder")
    await restart(server, new_bot)
    by_button = await server.press(server.ada, remix, "Sources")
    by_menu = await server.posted(server.ada.context_menu(server.general, SOURCES_MENU, server.shown(remix)))
    assert by_button.is_private and by_menu.is_private and not by_button.buttons
    assert "— bob" in by_button.text and by_button.text == by_menu.text
    await server.say(server.bob, "!forget me confirm")
    assert "no longer be shown" in (await server.press(server.ada, remix, "Sources")).text
    assert "— bob" not in (await server.press(server.ada, remix, "Sources")).text


async def test_sources_do_not_show_a_channel_that_has_been_locked_since(server):
    attic = server.channel("attic")
    server.fill(attic, server.ada, sentences("walrus"))
    await server.manage(f"!learn {attic.mention}")
    remix = await server.say(server.bob, "!tellme about walrus in:attic")
    server.restrict(attic, server.role("Staff"))
    await server.env.settle()
    assert "no longer be shown" in (await server.press(server.bob, remix, "Sources")).text


async def test_an_expired_button_is_taken_away(server, new_bot):
    question = await server.say(server.bob, "!forget me")
    await restart(server, new_bot)
    assert "expired" in (await server.press(server.bob, question, "Erase")).text
    assert not question.buttons


async def test_again_on_a_long_command_still_means_its_first_asker(server):
    first = await server.say(server.ada, "!mimic me after:2020-01-01 before:2999-01-01 words:10-20 in:general")
    assert "imitation of **ada**" in (await server.press(server.bob, first, "Again")).text


async def test_the_again_command_takes_changes_and_the_post_that_it_replies_to(server):
    first = await server.say(server.ada, "!mimic me")
    await server.say(server.ada, f"{server.mention} how is the kettle")
    repeated_talk = await server.say(server.ada, "!again")
    await server.say(server.ada, "!mimic bob")
    assert "imitation" not in (await server.press(server.bob, repeated_talk, "Again")).text
    assert "imitation of **ada**" in (await server.say(server.bob, "!again", reply_to=server.shown(first))).text
    label, words = (await server.say(server.bob, "!again start:Honestly")).text.splitlines()
    assert "**ada**" in label and words.startswith("Honestly")


async def test_names_offer_again(server):
    first = await server.say(server.bob, "!names from:ada")
    assert (await server.press(server.bob, first, "Again")).is_remix


async def test_after_a_crash_one_press_clears_a_rounds_dead_buttons(server, new_bot):
    question = await server.say(server.ada, "!quiz quote")
    await restart(server, new_bot)
    assert "expired" in (await server.press(server.bob, question, "ada")).text
    assert question.buttons == ["Remove"]


@pytest.mark.parametrize("options", ["", "in:general " * 4 + "after:2001-01-01 before:2999-01-01 seconds:600"])
async def test_stopping_reveals_an_open_round_whose_next_outlasts_the_restart(server, new_bot, options):
    question = await server.say(server.ada, f"!quiz quote {options}")
    await server.say(server.bob, f"!quiz {'ada' if 'kettle' in question.text else 'bob'}")
    await server.env.bot.registry.pause()
    await restart(server, new_bot)
    assert "1 of 1 got it: bob" in question.text
    assert "Who really said this?" in (await server.press(server.bob, question, "Next")).text
    assert "1 point" in (await server.say(server.bob, "!quiz scores")).text


async def test_a_round_whose_source_is_locked_meanwhile_is_called_off_at_its_end(server):
    attic = server.channel("attic")
    server.fill(attic, server.ada, sentences("otter"))
    server.fill(attic, server.bob, sentences("badger"))
    await server.manage(f"!learn {attic.mention}")
    question = await server.say(server.bob, "!quiz quote in:attic")
    server.restrict(attic, server.role("Staff"))
    await server.env.settle()
    await server.env.bot.registry.pause()
    assert "no longer use" in question.text and not question.buttons
