"""Slash commands, the context menu and buttons."""

import threading

import discord
import pytest

from bot.client.slash import MIMIC_MENU
from bot.commands.catalogue import COMMANDS
from bot.framework.declaration import Access, list_top_level
from tests.client.simulated import sentences
from tests.support.loopback import until


def syncs(env):
    return [request.json for request in env.http_requests if request.method == "PUT" and "commands" in request.path]


async def test_slash_commands_are_synced_only_when_they_change(env, new_bot, monkeypatch):
    async def restart():
        await env.bot.registry.close()
        await env.restart_bot(new_bot())

    await restart()
    assert len(syncs(env)) == 1
    monkeypatch.delitem(COMMANDS, list(COMMANDS)[-1])
    await restart()
    assert len(syncs(env)) == 2


async def test_slash_commands_keep_to_discords_limits(env):
    (synced,) = syncs(env)
    for command in synced:
        assert (command["contexts"], command["integration_types"]) == ([0], [0])
        options = command.get("options", [])
        required = [bool(option.get("required")) for option in options]
        assert required == sorted(required, reverse=True)
        assert len({option["name"] for option in options}) == len(options) <= 25
        assert all(1 <= len(one["description"]) <= 100 for one in [command, *options] if "description" in one)


async def test_managers_commands_are_offered_to_managers_alone(fresh):
    assert set(fresh.manager.available_commands(fresh.general)) == {one.name for one in list_top_level(COMMANDS)}
    for_members = {
        one.name for one in list_top_level(COMMANDS) if one.access is not Access.MANAGER or one.for_moderators
    }
    assert set(fresh.ada.available_commands(fresh.general)) == for_members


async def test_opening_a_slash_command_in_discords_settings_does_not_make_a_manager(fresh):
    for command in fresh.backend.commands[None].values():
        command["default_member_permissions"] = None
    answer = await fresh.slash(fresh.ada, "learn", channels="here")
    assert answer.is_private
    assert "Manage Server" in answer.text


async def test_slash_options_mean_what_typed_ones_do(server):
    answer = await server.slash(server.ada, "ramble", start="honestly", words="8-20", **{"from": server.bob.mention})
    assert answer.is_remix, answer.text
    label, words = answer.text.splitlines()
    assert "**bob**" in label
    assert words.startswith("Honestly")
    assert len(words.split()) <= 20


async def test_autocomplete_offers_people_titles_and_commands(server):
    server.fill(server.thread(server.general, "The Goose"), server.ada, sentences("goose"), live=True)
    assert await server.suggestions(server.ada, "mimic", "user", "b") == ["bob"]
    assert "[The Goose]" in await server.suggestions(server.ada, "tellme", "about", "goo")
    assert await server.suggestions(server.manager, "set", "name", "pre") == ["prefix"]
    await server.say(server.bob, "!mimic off")
    assert await server.suggestions(server.ada, "mimic", "user", "b") == []


async def test_the_context_menu_mimics_a_member(server):
    answer = await server.posted(server.ada.context_menu(server.general, MIMIC_MENU, server.bob))
    assert "imitation of **bob**" in answer.text


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr("bot.client.output.responder.DEFER_AFTER_SECONDS", 0)


@pytest.mark.parametrize(
    ("command", "fields", "private", "telling"),
    [
        ("mimic", {"user": "ada"}, False, "imitation"),
        ("mydata", {}, True, "I hold"),
        ("block", {}, True, "list is empty"),
        ("mimic", {"user": "off"}, True, "won't imitate"),
        ("unlearn", {"channels": "here"}, True, "confirm"),
    ],
)
async def test_a_slow_command_is_deferred_and_keeps_its_privacy(server, slow, command, fields, private, telling):
    result = await server.manager.slash(server.general, command, **fields)
    (first,) = [request.json for request in server.env.http_requests if request.path.endswith("/callback")]
    assert first["type"] == discord.InteractionResponseType.deferred_channel_message.value
    assert [one.ephemeral for one in (result.response, *result.followups) if telling in one.content] == [private]


async def test_a_slow_plot_is_deferred_too(stage, monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr("bot.client.output.responder.DEFER_AFTER_SECONDS", 0.2)
    monkeypatch.setattr("bot.commands.play.whonext.draw_heat_map", lambda *_: b"%d" % may_finish.wait(5))
    interaction = await stage.world.slash(stage.general, stage.subject, "whonext")
    await until(lambda: interaction.callback)
    may_finish.set()
    assert (await interaction.next_reply()).files == {"whonext.png": b"1"}


async def test_the_asker_the_subject_or_a_moderator_removes_a_remix(server):
    moderator, stranger = server.member("mod", server.role("Mods", manage_messages=True)), server.member("eve")
    for remover in (server.ada, server.bob, moderator, server.manager):
        remix = await server.say(server.ada, "!mimic bob")
        assert (await server.press(stranger, remix, "Remove")).is_private
        assert server.is_showing(remix)
        await server.press(remover, remix, "Remove")
        assert not server.is_showing(remix)


async def test_sources_does_not_repeat_a_removed_remix(server):
    await server.press(server.bob, await server.slash(server.ada, "mimic", user="bob"), "Remove")
    assert "no sources" in (await server.say(server.ada, "!sources")).text


async def test_after_a_restart_remove_works_and_other_buttons_say_they_have_expired(server, new_bot):
    remix, question = await server.say(server.ada, "!ramble"), await server.say(server.ada, "!forget me")
    await server.env.bot.registry.close()
    await server.env.restart_bot(new_bot())
    await server.press(server.ada, remix, "Remove")
    assert not server.is_showing(remix)
    assert "expired" in (await server.press(server.ada, question, "Erase")).text


async def test_a_quiz_takes_one_guess_each_and_reveals(server):
    quiz = await server.say(server.manager, "!quiz who")
    assert sorted(quiz.buttons) == ["Remove", "Reveal", "ada", "bob"]
    right, wrong = ("ada", "bob") if "kettle" in quiz.text else ("bob", "ada")
    assert "Only its starter" in (await server.press(server.ada, quiz, "Reveal")).text
    assert (await server.press(server.ada, quiz, right)).is_private
    await server.press(server.bob, quiz, wrong)
    assert "had your guess" in (await server.press(server.bob, quiz, right)).text
    reveal = await server.manage("!quiz reveal")
    assert f"**{right}**. 1 of 2 got it: ada." in reveal.text
    assert "over" in (await server.manage("!quiz 1")).text


@pytest.mark.parametrize("when", ["every 6h on weekdays", "daily 09:00 and 21:00", "daily at 5 in the evening"])
async def test_a_time_that_is_understood_only_in_part_is_refused(server, when):
    assert "only as far as" in (await server.slash(server.manager, "schedule", when=when, command="quiz")).text
    assert "I understood the time as" in (await server.manage(f"!schedule {when} quiz")).text
    assert "no schedules" in (await server.manage("!schedules")).text
