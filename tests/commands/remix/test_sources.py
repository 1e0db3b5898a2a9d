import re

import pytest

from bot.archive.write.changes import Delete, Save
from bot.records import Message
from tests.commands.reading import behind, words

_ADAS, _BOBS = 1_200_000_000_000_000_001, 1_200_000_000_000_000_002
_LINES = {
    _ADAS: ("ada", "Every morning my neighbour carries the old kettle down to the river."),
    _BOBS: ("bob", "Last winter a stranger left the old kettle under our apple tree."),
}


def message(number, content=None, edited_at=0):
    author, said = _LINES[number]
    ids = {"id": str(number), "channel_id": 11, "author_id": number}
    return Message(channel="general", author=author, content=content or said, edited_at=edited_at, **ids)


@pytest.fixture
async def remixed(operator):
    for number in _LINES:
        operator.archive.submit(Save(message(number)))
    assert sorted((await operator.say("!tellme about kettle seed:1")).sources) == [str(_ADAS), str(_BOBS)]
    return operator


async def test_the_stretches_spell_the_remix_and_come_from_their_messages(demo):
    reply, sources = await behind(demo, "!mimic otto dex seed:2")
    shown = re.findall(r"^“(.*)” — (\w+), in #\w+$", await demo.ask("!sources"), re.MULTILINE)
    assert words(" ".join(stretch for stretch, _ in shown)) == words(reply.text)
    for stretch, author in shown:
        assert any(" ".join(words(stretch)) in " ".join(words(m.content)) for m in sources if m.author == author)


async def test_a_discord_message_has_a_jump_link_and_asking_twice_is_the_same(remixed):
    shown = await remixed.ask("!sources")
    assert f"https://discord.com/channels/1/11/{_ADAS}" in shown
    await remixed.ask("!status")
    assert await remixed.ask("!sources") == shown


@pytest.mark.parametrize("change", ["erase", "edit", "delete"])
async def test_what_has_changed_since_is_left_out(remixed, change):
    if change == "erase":
        await remixed.ask("!forget ada confirm")
    else:
        edit = Save(message(_ADAS, "Never mind what I said about that thing.", edited_at=5))
        remixed.archive.submit(edit if change == "edit" else Delete(11, (_ADAS,)))
    reply = await remixed.say("!sources")
    assert reply.sources == (str(_BOBS),) and "ada" not in reply.text
    assert "no longer" in reply.note


async def test_a_word_blocked_since_is_left_out(remixed):
    await remixed.ask("!block kettle")
    assert "kettle" not in (await remixed.say("!sources")).text


async def test_with_every_source_erased_it_says_so(remixed):
    await remixed.ask("!unlearn all confirm")
    assert "no longer" in await remixed.refused("!sources")


async def test_an_older_remix_does_not_pass_for_the_last_reply(remixed):
    await remixed.ask("!odds the old")
    assert "no sources" in await remixed.refused("!sources")


async def test_those_quoted_are_its_subjects(remixed):
    assert {person.id for person in (await remixed.say("!sources")).subjects} == {_ADAS, _BOBS}
