import pytest

from tests.commands.reading import behind, stored, words


async def test_a_topic_is_in_the_reply_however_it_is_asked_for(demo):
    spellings = ["!tellme about goose", "!TELLME   Goose?", "!tell me about “goose”", "@bot tell me about goose"]
    for line in [*spellings, "/tellme goose", "!ramble about goose"]:
        assert "goose" in words(await demo.ask(line)), line


async def test_a_remix_is_never_just_a_message(demo):
    said = {tuple(words(message.content)) for message in await stored(demo)}
    for line in ("!tellme about printer", "!mimic otto", "!ramble"):
        assert not said & {tuple(words(text)) for text in await demo.many(line, 6)}


async def test_an_unknown_topic_gets_a_near_spelling(demo):
    assert "printer" in await demo.refused("!tellme about pritner")


async def test_a_mimic_is_labelled_and_has_only_their_words(demo):
    own = {word for message in await stored(demo) if message.author == "otto" for word in words(message.content)}
    for line in ("!mimic otto", "!mimic @Otto about goose", "!mimic from:otto"):
        reply, sources = await behind(demo, line + " seed:1")
        assert "imitation of **otto**" in reply.label
        assert {message.author for message in sources} == {"otto"}
        assert set(words(reply.text)) <= own
        assert "goose" not in line or "goose" in words(reply.text)


async def test_each_voice_of_a_blend_is_heard(demo):
    for names in ("mabel dex", "otto, wren and priya", "@mabel @dex @otto @wren"):
        for seed in range(3):
            _, sources = await behind(demo, f"!mimic {names} seed:{seed}")
            assert {message.author for message in sources} == set(words(names)) - {"and"}


async def test_me_is_the_asker(demo):
    assert "from you" in await demo.refused("!mimic me")
    await demo.terminal.speak_as("wren")
    for line in ("!mimic me", "!mimic"):
        assert {message.author for message in (await behind(demo, line))[1]} == {"wren"}


async def test_a_wrong_name_is_refused_with_advice(demo):
    assert "Check it" in await demo.refused("!mimic nobody")
    assert "`about`" in await demo.refused("!mimic otto goose")


async def test_a_name_with_spaces_needs_no_quotes_alone(operator):
    await operator.add("the kettle is on the stove again", author="Ada King")
    await operator.add("the cat is on the mat again today", author="Ada King")
    assert "Ada King" in (await operator.say("!mimic ada king")).label


async def test_one_seed_gives_one_reply(demo):
    lines = ["!tellme goose", "!mimic otto dex", "!ramble", "!process wren", "!convo otto dex", "!poem", "!quiz"]
    for line in [*lines, "!names from [potions]", "!ramble unit:subword"]:
        first = await demo.ask(f"{line} seed:5")
        await demo.say(line)
        assert await demo.ask(f"{line} seed:5") == first, line
    assert len(set(await demo.many("!ramble", 5))) > 1


@pytest.mark.parametrize("line", ["!ramble", "!tellme about tea", "!poem", "!quiz", "!odds the", "@bot hello"])
async def test_an_empty_archive_says_how_to_fill_it(operator, line):
    assert "ramblebot import" in await operator.refused(line)


async def test_one_short_message_is_too_little(operator):
    await operator.add("well hi :)")
    assert "too little text" in await operator.refused("!ramble")


async def test_the_servers_chaos_holds_unless_the_command_gives_its_own(demo):
    careful, wild = [await demo.ask(f"!ramble seed:1 chaos:{level}") for level in (1, 4)]
    await demo.ask("!set chaos 4")
    assert await demo.ask("!ramble seed:1") == wild != careful
    assert await demo.ask("!ramble seed:1 chaos:1") == careful
