import codecs

from bot.framework.reply import Visibility
from tests.commands.reading import words


async def test_a_word_already_logged_is_never_said_again(demo):
    assert "goose" not in await demo.ask("!block GOOSE")
    for line in ("!mimic juniper paragraphs:3", '!ramble start:"The"', "!poem from:juniper", "!convo juniper priya"):
        assert not any("goose" in text.lower() for text in await demo.many(line, 3)), line
    assert await demo.refused("!tellme about goose") == await demo.refused("!tellme about zzyzxqq")
    await demo.ask("!unblock goose")
    assert "goose" in words(await demo.ask("!tellme about goose"))


async def test_a_wildcard_covers_every_form(demo):
    await demo.ask("!block print* *ough")
    for text in await demo.many("!mimic dex otto paragraphs:4", 4):
        assert not [word for word in words(text) if word.startswith("print") or word.endswith("ough")]
    await demo.refused("!tellme about printer")


async def test_a_phrase_that_only_a_join_would_make_is_blocked(operator):
    await operator.add(
        "Every morning my neighbour polishes the old kettle down by the river.",
        "Last winter a stranger buried the old kettle under our apple tree.",
    )
    phrase = "polishes the old kettle under"
    assert any(phrase in text for text in await operator.many("!ramble", 12))
    await operator.ask(f'!block "{phrase}"')
    assert not any(phrase in text for text in await operator.many("!ramble", 12))


async def test_the_list_is_private_and_counted(operator):
    assert "has 1 entry." in await operator.ask("!block heck")
    assert "has 3 entries." in await operator.ask("!block darn*, “oh bother”")
    listed = await operator.say("!block")
    assert listed.visibility is Visibility.PRIVATE
    assert {"heck", "darn", "bother"} <= set(words(listed.text))
    assert "on the list" in await operator.refused("!unblock drat")
    for nothing in ("*", ","):
        await operator.refused(f"!block {nothing}")


async def test_slurs_are_blocked_until_a_manager_allows_them(operator):
    slur = codecs.decode("snttbg", "rot13")
    await operator.add(f"you utter {slur}", "you utter bastard")
    assert await operator.ask("!odds utter") == "bastard 50%"
    assert "AutoMod" in (await operator.say("!set slurs allow")).note
    assert slur in await operator.ask("!odds utter")
    await operator.ask("!set slurs block")
    assert slur not in await operator.ask("!odds utter")


async def test_managers_are_told_that_automod_does_not_screen_bots(operator):
    for line in ("!block", "!block heck", "!set slurs"):
        assert "AutoMod does not screen bots" in (await operator.say(line)).note
