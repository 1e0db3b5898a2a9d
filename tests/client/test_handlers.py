"""Typed commands: how they are recognised, throttled and answered."""

from dataclasses import replace

import pytest

from bot.commands.catalogue import COMMANDS
from bot.framework.declaration import Access, list_top_level
from bot.framework.dispatch import MAX_IN_FLIGHT
from bot.framework.reply import Reply
from tests.client.simulated import as_typed, sentences

FIELDS = {
    "about": "kettle",
    "user": "me",
    "users": "ada bob",
    "message": "is the kettle on",
    "words": "kettle",
    "channels": "here",
    "channel": "here",
    "when": "every 6h",
    "id": "1",
}


@pytest.mark.parametrize("command", list_top_level(COMMANDS), ids=lambda command: command.name)
async def test_every_command_answers_by_prefix_mention_and_slash(server, command):
    asker = server.manager if command.access is Access.MANAGER else server.ada
    fields = {
        parameter.name: FIELDS.get(parameter.name, "kettle") for parameter in command.parameters if parameter.required
    }
    answers = [
        await server.say(asker, f"!{as_typed(command, fields)}"),
        await server.say(asker, f"{server.mention} {as_typed(command, fields)}"),
        await server.slash(asker, command.name, **fields),
    ]
    assert all(answer.text for answer in answers)
    if command.access is Access.REMIX and command.name != "names":  # two members' names are too few
        assert all(answer.is_remix for answer in answers), [answer.text for answer in answers]
    elif command.private:
        assert answers[-1].is_private


async def test_spelling_makes_no_difference(server):
    for text in ("!TellMe   about Kettle?", "!tell me about “kettle”", f"{server.mention}, tell me about kettle"):
        answer = await server.say(server.ada, text)
        assert answer.is_remix
        assert "kettle" in answer.text


async def test_another_bots_command_gets_no_reply(server):
    remix = await server.say(server.ada, "!ramble")
    await server.manage("!chatter 100%")
    assert not await server.say(server.ada, "!play kettle")
    assert not await server.say(server.ada, "!star", reply_to=server.shown(remix))


async def test_the_prefix_can_be_changed_or_dropped(server):
    await server.manage("!set prefix ?")
    assert not await server.say(server.ada, "!ramble")
    assert (await server.say(server.ada, "?ramble")).is_remix
    await server.manage("?set prefix none")
    assert not await server.say(server.ada, "ramble")
    assert (await server.say(server.ada, f"{server.mention} ramble")).is_remix


async def test_a_mimic_is_labelled_and_replies_to_whoever_asked(server):
    (post,) = await server.say(server.bob, f"!mimic {server.ada.mention}")
    label, *words = post.content.splitlines()
    assert "imitation of **ada**" in label
    assert words
    assert "ladder" not in " ".join(words)
    assert post.reference and "asked by" not in post.content


async def test_mentions_in_the_history_ping_nobody(server):
    role = server.role("Crew")
    server.fill(server.general, server.ada, sentences(f"gong @everyone {server.bob.mention} {role.mention}"), live=True)
    for answer in (
        await server.say(server.ada, "!tellme about gong"),
        await server.slash(server.ada, "tellme", about="gong"),
    ):
        assert "@bob" in answer.text
        assert "@everyone" not in answer.text
        assert not any(one.mention_everyone or one.ping_user_ids or one.ping_role_ids for one in answer)


async def test_long_output_is_split_or_attached(fresh, monkeypatch):
    async def at_length(request):
        return Reply("\n".join(lines[: int(request.get("message"))]), label="The label", remixed=True)

    lines = sentences("🫖 teapot", 96) * 2
    monkeypatch.setitem(COMMANDS, "talk", replace(COMMANDS["talk"], run=at_length))
    for split in (await fresh.say(fresh.ada, "!talk 60"), await fresh.slash(fresh.ada, "talk", message="60")):
        assert split.buttons == ["Remove"] * 3
        assert all(message.content.startswith("The label") for message in split)
        assert [line for message in split for line in message.content.splitlines()[1:]] == lines[:60]
    attached = await fresh.say(fresh.ada, "!talk 192")
    assert len(attached) == 1
    assert fresh.files(attached)["in-full.txt"].decode().splitlines() == lines


async def test_without_attach_files_the_text_still_arrives(server):
    server.overwrite(server.general, server.bot, attach_files=False)
    answer = await server.say(server.ada, "!whonext")
    assert "%" in answer.text
    assert "Attach Files" in answer.text


@pytest.mark.parametrize("cooldown", [600])
async def test_the_cooldown_warns_once_and_holds_up_nobody_else(server):
    first, second, third = [await server.say(server.ada, "!ramble") for _ in range(3)]
    assert first.is_remix
    assert "Slow down" in second.text
    assert not third
    assert not await server.say(server.ada, f"{server.mention} hello")
    assert (await server.slash(server.ada, "ramble")).is_private
    assert (await server.say(server.bob, "!ramble")).is_remix
    assert "Erase" in (await server.say(server.ada, "!forget me")).buttons


@pytest.mark.parametrize("cooldown", [600])
async def test_a_confirm_button_outlasts_a_press_that_was_told_to_wait(server):
    questions = [await server.say(server.ada, "!forget me") for _ in range(6)]
    for _ in range(2):
        assert "Slow down" in (await server.press(server.ada, questions[0], "Erase")).text


@pytest.mark.parametrize("cooldown", [600])
async def test_a_crowd_past_the_limit_is_refused(server):
    async def crowd():
        for number in range(MAX_IN_FLIGHT + 4):
            server.fill(server.general, server.member(f"fan{number}"), ["!ramble"], live=True)

    answer = await server.posted(crowd())
    assert answer.buttons.count("Remove") == MAX_IN_FLIGHT
    assert answer.text.count("already working") == 4
    assert (await server.say(server.ada, "!ramble")).is_remix


async def test_missing_permissions_are_named(server):
    attic = server.channel("attic")
    server.overwrite(attic, server.bot, read_message_history=False)
    assert f"Read Message History in {attic.mention}" in (await server.manage(f"!learn {attic.mention}")).text
    assert (await server.say(server.ada, "!ramble", attic)).is_remix
    thread = server.thread(server.general, "aside")
    server.overwrite(server.general, server.bot, send_messages=False, send_messages_in_threads=False)
    assert not await server.say(server.ada, "!ramble")
    assert not await server.say(server.bob, "!ramble", thread)
    assert "Send Messages there" in server.dms(server.ada).text
    assert "Send Messages in Threads" in server.dms(server.bob).text


async def test_a_reply_blocked_by_automod_is_explained(server):
    server.env.inject_error("POST", f"/channels/{server.general.id}/messages", status=400, code=200000)
    assert not await server.say(server.ada, "!ramble")
    assert "AutoMod" in server.dms(server.ada).text


async def test_a_command_deleted_before_the_reply_is_still_answered(server):
    async def say_and_delete():
        (command,) = server.fill(server.general, server.ada, ["!ramble"], live=True)
        server.backend.delete_message(server.general.id, command.id)

    assert (await server.posted(say_and_delete())).is_remix


async def test_what_is_private_goes_by_dm(server):
    answer = await server.say(server.ada, "!mydata")
    assert "DM" in answer.text
    assert not server.files(answer)
    (data,) = server.files(server.dms(server.ada)).values()
    assert data.count(b"kettle") == 24
    assert b"ladder" not in data


async def test_closed_dms_point_to_the_slash_command(server):
    server.close_dms()
    answer = await server.say(server.ada, "!mydata")
    assert "`/mydata`" in answer.text
    assert not server.files(answer)
    answer = await server.slash(server.ada, "mydata")
    assert answer.is_private
    assert server.files(answer)


async def test_tts_needs_the_askers_permission_and_the_bots(server):
    (refusal,) = await server.say(server.ada, "!ramble tts:yes")
    assert "Text-to-Speech" in refusal.content
    assert not refusal.tts
    server.overwrite(server.general, server.ada, send_tts_messages=True)
    assert (await server.say(server.ada, "!ramble tts:yes"))[0].tts
    assert (await server.slash(server.ada, "ramble", tts="yes"))[0].tts
    assert not (await server.say(server.ada, "!ramble"))[0].tts
    server.overwrite(server.general, server.bot, send_tts_messages=False)
    answer = await server.say(server.ada, "!ramble tts:yes")
    assert answer.is_remix
    assert "I need Send Text-to-Speech Messages" in answer.text


async def test_sources_link_to_the_messages_behind_the_remix_replied_to(server):
    earlier = await server.say(server.ada, "!mimic ada")
    await server.slash(server.ada, "mimic", user="bob")
    history = server.backend.messages[server.general.id]
    for author, fields in ((server.bob, {}), (server.ada, {"reply_to": server.shown(earlier)})):
        *lines, _ = (await server.say(server.ada, "!sources", **fields)).text.splitlines()
        links = [line.split(f"https://discord.com/channels/{server.guild.id}/{server.general.id}/") for line in lines]
        assert {history[int(message_id)].author_id for _, message_id in links} == {author.id}
