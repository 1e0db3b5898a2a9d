import json
import time

import pytest

from bot.archive.tables import consents
from bot.archive.write import erasure
from bot.framework.reply import Visibility
from tests.commands.reading import stored


async def authors(operator):
    return {message.author for message in await stored(operator)}


async def test_forget_me_asks_then_erases_and_holds_until_optin(demo):
    await demo.terminal.speak_as("otto")
    question = await demo.say("!forget me")
    assert "confirm" in question.text and "press" not in question.text
    assert "otto" in await authors(demo)
    assert (await demo.press(question.buttons[0])).ok
    await demo.add("I am back with more to say.", author="otto", sent_at=4_000_000_000_000)
    assert "otto" not in await authors(demo)
    assert "`!optin`" in await demo.refused("!mimic me")
    await demo.ask("!optin")
    await demo.add("I am back with still more to say.", author="otto", sent_at=4_000_000_000_000)
    assert "otto" in await authors(demo)


async def test_a_manager_erases_one_author_and_is_told_whom(operator):
    await operator.add("one thing", author="ada")
    await operator.add("another thing", author="bob")
    assert "ada" in await operator.ask("!forget @ada")
    assert "one person" in await operator.refused("!forget <@5> <@6> confirm")
    await operator.ask("!forget @ada confirm")
    assert await authors(operator) == {"bob"}


async def test_a_member_can_erase_only_their_own(operator, guild):
    await operator.add("one thing", author="ada", author_id=5)
    assert "Manage Server" in (await guild.say("forget <@5> confirm", manager=False)).text
    assert await authors(operator) == {"ada"}
    assert (await guild.say("forget <@5> confirm", manager=False, user=5)).ok
    assert not await authors(operator)


async def test_mimic_off_covers_every_kind_of_imitation_and_erases_nothing(demo):
    await demo.terminal.speak_as("otto")
    await demo.ask("!mimic OFF")
    assert "`!mimic on`" in await demo.refused("!mimic me")
    await demo.terminal.speak_as("dex")
    for line in (
        "mimic otto",
        "mimic dex otto",
        "ramble from:otto",
        "process otto",
        "convo dex otto",
        "odds a from:otto",
    ):
        assert "not to be imitated" in await demo.refused(f"!{line}"), line
    for seed in range(5):
        assert "otto" not in (await demo.say(f"!quiz who seed:{seed}")).note
    await demo.terminal.speak_as("otto")
    await demo.ask("!mimic on")
    await demo.ask("!mimic me")


async def test_an_opt_in_server_uses_only_those_who_agreed(demo):
    await demo.terminal.speak_as("otto")
    await demo.ask("!set consent opt-in")
    await demo.refused("!ramble")
    await demo.ask("!optin")
    await demo.refused("!mimic dex")
    await demo.ask("!ramble paragraphs:2")
    assert all("— otto," in line for line in (await demo.ask("!sources")).splitlines())
    assert "`!optin`" in await demo.ask("!privacy")


async def test_mydata_is_ones_own_and_private(operator):
    await operator.add("mine", "also mine", author="ada")
    await operator.add("not mine", author="bob")
    await operator.terminal.speak_as("ada")
    reply = await operator.say("!mydata")
    assert reply.visibility is Visibility.PRIVATE and "2 of your messages" in reply.text
    assert [json.loads(line)["content"] for line in reply.files[0].render().splitlines()] == ["mine", "also mine"]


async def test_someone_who_has_left_is_imitated_only_if_the_server_allows(operator, guild):
    lines = ["My neighbour carries the old kettle down to the river.", "A stranger left the old kettle under our tree."]
    await operator.add(*lines, author_id=guild.DEPARTED, channel_id=11)
    assert "left the server" in (await guild.say("mimic ada")).text
    await guild.say("set departed on")
    assert (await guild.say("mimic ada")).ok


@pytest.mark.parametrize("where", [{"channel_id": 11}, {"channel_id": 13}, {}], ids=["banned", "hidden", "unpublished"])
async def test_a_name_is_erased_wherever_it_wrote_and_the_replies_do_not_tell(operator, guild, where):
    async def replies():
        return [(await guild.say(line)).text for line in ("forget bob", "forget bob confirm")]

    unknown = await replies()
    await operator.add("nasty words", author="bob", author_id=5, **where)
    await operator.archive.write(consents.set_banned, {5: where.get("channel_id") == 11})
    assert await replies() == unknown
    assert not await authors(operator)


@pytest.mark.parametrize(("name", "kept"), [("nick:Ada", "as a member"), ("<@5>", "as a nick")])
async def test_namesakes_must_be_told_apart(operator, guild, name, kept):
    await operator.add("as a member", author_id=5, channel_id=11)
    await operator.add("as a nick")
    reply = await guild.say("forget ada confirm")
    assert not reply.ok and "`nick:NAME`" in reply.text
    await guild.say((await guild.say(f"forget {name}")).buttons[0].invocation)
    assert [message.content for message in await stored(operator)] == [kept]


async def test_the_terminal_can_speak_as_a_banned_author(operator):
    await operator.add("one thing", author_id=5)
    await operator.archive.write(consents.set_banned, {5: True})
    await operator.terminal.speak_as("ada")
    await operator.ask("!forget me confirm")
    assert not await authors(operator)


async def test_what_was_said_while_opted_out_is_never_added(operator):
    now = int(time.time() * 1000)
    await operator.archive.write(erasure.erase_person, 5, now - 9000, opt_out=True)
    await operator.terminal.speak_as("<@5>")
    await operator.ask("!optin")
    await operator.add("while out", author_id=5, sent_at=now - 5000)
    assert not await authors(operator)


async def test_opting_in_keeps_what_is_stored_and_adds_nothing_older(operator):
    await operator.add("stored before", author_id=5)
    await operator.ask("!set consent opt-in")
    await operator.terminal.speak_as("ada")
    await operator.ask("!optin")
    await operator.add("found later", author_id=5)
    await operator.archive.write(erasure.erase_refused)
    assert [message.content for message in await stored(operator)] == ["stored before"]
    await operator.ask("!odds stored")


async def test_a_needless_optin_shuts_out_nothing(operator):
    await operator.terminal.speak_as("ada")
    await operator.ask("!optin")
    await operator.add("undated", sent_at=0)
    assert await authors(operator) == {"ada"}


@pytest.mark.parametrize("line", ["mimic off.", "mimic off please", "mimic me off", "mimic Off, thanks!"])
async def test_mimic_off_as_people_type_it(guild, line):
    assert "won't imitate you" in (await guild.say(line, manager=False)).text


@pytest.mark.parametrize("line", ["forget me.", "forget me please", "optout", "opt out", "opt-out"])
async def test_forget_me_as_people_type_it(operator, guild, line):
    await operator.add("one thing", author_id=7)
    assert "of yours" in (await guild.say(line, manager=False)).text and await authors(operator)
    await guild.say(f"{line} confirm.", manager=False)
    assert not await authors(operator)


@pytest.mark.parametrize("author_id", [5, None])
async def test_a_first_name_erases_whom_it_would_imitate_and_the_question_names_them(operator, guild, author_id):
    await operator.add("one thing", author="Ada Lovelace", author_id=author_id, channel_id=11)
    question = await guild.say("forget Ada")
    assert "**Ada Lovelace**" in question.text
    assert "**Ada Lovelace**" in (await guild.say(question.buttons[0].invocation)).text
    assert not await authors(operator)


async def test_a_hidden_author_is_erased_by_first_name_without_being_named(operator, guild):
    await operator.add("one thing", author="Ada Lovelace", author_id=5, channel_id=13)
    question = await guild.say("forget Ada")
    done = await guild.say(question.buttons[0].invocation)
    assert not any(telltale in question.text + done.text for telltale in ("Lovelace", "<@5>"))
    assert not await authors(operator)


async def test_a_name_that_means_one_person_here_and_another_in_a_hidden_channel_erases_neither(operator, guild):
    await operator.add("one thing", author="Ada Lovelace", author_id=5, channel_id=11)
    await operator.add("another thing", author="Ada", author_id=6, channel_id=13)
    assert not (await guild.say("forget Ada confirm")).ok
    assert len(await authors(operator)) == 2


async def test_the_terminal_says_how_much_it_erased(operator):
    await operator.add("one thing", "another")
    assert (await operator.say("!forget bob confirm")).failed
    assert "erased 2 messages" in await operator.ask("!forget ada confirm")


@pytest.mark.parametrize("refusal", ["mimic off", "forget me confirm"])
@pytest.mark.parametrize("nick", ["user7", "Old Name", "ACCOUNT"])
async def test_a_members_refusal_covers_imported_nicks_of_their_names_until_they_agree(operator, guild, refusal, nick):
    lines = ["My neighbour carries the old kettle down to the river.", "A stranger left the old kettle under our tree."]
    await operator.add("hello", author="Old Name", author_id=7, handle="account", channel_id=13)
    await guild.say(refusal)
    await operator.add(*lines, author=nick, channel_id=11)
    assert "not to be imitated" in (await guild.say(f"mimic {nick}", user=8)).text
    await guild.say("optin" if "forget" in refusal else "mimic on")
    assert (await guild.say(f"mimic {nick}", user=8)).ok


async def test_a_message_dated_ahead_stays_erased_and_does_not_stop_logging(operator, guild):
    ahead = {"author_id": 7, "sent_at": 4_000_000_000_000}
    await operator.add("dated ahead", **ahead)
    await guild.say("forget me confirm")
    await guild.say("optin")
    await operator.add("dated ahead", **ahead)
    await operator.add("said since", author_id=7, sent_at=int(time.time() * 1000) + 1)
    assert [message.content for message in await stored(operator)] == ["said since"]


async def test_status_does_not_count_the_text_of_a_banned_author(operator):
    await operator.add("one", "two", author_id=5)
    await operator.add("three", author="bob", author_id=6)
    await operator.add("four", author_id=5, channel="aside")
    await operator.archive.write(consents.set_banned, {5: True})
    assert await operator.ask("!status") == "I can remix 1 message here, from #general (1)."
