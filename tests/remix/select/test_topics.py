import pytest

LIST = " ".join(["quokka" if number == 20 else f"nick{number}" for number in range(40)])
RARE = "Yesterday a {} wandered into the middle of the kitchen and ate my notes."


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("Quokka", "qUOKKA"),
        ("quokka", '"quokka"'),
        ("very small quokka", "very small quokka"),
        ("🦘", "🦘"),
        ("<:quokka:123456789012345678>", "<:quokka:123456789012345678>"),
        (":P", ":P"),
        ("<:quokka:123456789012345678>", ":quokka:"),
        ("👍🏽", "👍"),
        ("İstanbul", "istanbul"),
        ("c++", "C++"),
        ("quokka_case", "quokka_case"),
        ("quokka's", "quokka"),
        ("half-quokka", "quokka"),
        ("quokkas", "quokka"),
        ("galloping", "gallops"),
        ("v1.2.3", "v1.2.3"),
    ],
)
async def test_a_topic_said_once_mid_sentence_is_found_and_contained(demo, stored, asked):
    await demo.add(RARE.format(stored))
    for reply in await demo.many(f"!tellme about {asked}", 5):
        assert stored.removesuffix("'s") in reply and reply != RARE.format(stored)


@pytest.mark.parametrize(
    "message",
    ["I have decided to ask the quokka", "Quokka is the only word I know.", "quokka", "quokka_: the moon is out", LIST],
)
async def test_a_topic_may_stand_last_first_alone_or_in_a_list(demo, message):
    await demo.add(message)
    for reply in await demo.many("!tellme about quokka", 5):
        assert "quokka" in reply.lower() and len(reply.split()) >= 6 and reply != message


async def test_the_exact_form_comes_first(demo):
    await demo.add(
        RARE.format("quokka"), *[f"All of the quokkas are in the {room} today." for room in ("shed", "bath", "loft")]
    )
    assert all("quokka " in reply for reply in await demo.many("!tellme about quokka", 10))


async def test_several_words_are_found_apart_or_in_different_messages(demo):
    await demo.add(RARE.format("quokka with a wombat"), "I have decided to send the narwhal to the moon.")
    for topic in ("wombat quokka", "quokka and narwhal"):
        reply = await demo.ask(f"!tellme about {topic}")
        assert topic.split()[0] in reply and topic.split()[-1] in reply


async def test_an_unknown_topic_gets_near_spellings_but_no_blocked_one(demo):
    assert "**sourdough**" in await demo.refused("!tellme about sourdugh")
    await demo.ask("!block sourdough")
    assert await demo.refused("!tellme about sourdugh") == await demo.refused("!tellme about qqqqzz")


@pytest.mark.parametrize("topic", ['"', "AND", "a OR", "NEAR(", "*", "x:y", "'; DROP TABLE messages; --", "\0", "^a"])
async def test_search_syntax_is_only_text(demo, topic):
    assert "went wrong" not in (await demo.say(f"!tellme about {topic}")).text
    assert await demo.ask("!tellme about goose")


async def test_mentions_show_as_names(demo):
    await demo.add("hello there", author="Grace", author_id=123456789012345678)
    await demo.add(RARE.format("<@123456789012345678> quokka <@&5> <#6>"))
    replies = " ".join(await demo.many("!tellme about quokka"))
    assert "@Grace" in replies and "<" not in replies


async def test_words_that_are_never_together_work_with_options_and_other_commands(demo):
    await demo.add(RARE.format("quokka"), "I have decided to send the narwhal to the moon.")
    reply = await demo.ask("!tellme about quokka narwhal goose printer paragraphs:2")
    assert "quokka" in reply and "narwhal" in reply and reply.count("\n\n") == 1
    assert "narwhal" in await demo.ask("!poem about quokka and narwhal")


async def test_a_far_commoner_spelling_outranks_a_chance_inflection(demo):
    await demo.add(RARE.format("moon-mins"), *[f"We went mining for {n} days." for n in range(20)])
    assert "**mining**" in await demo.refused("!tellme about minning")


async def test_a_title_narrows_any_command_and_its_punctuation_may_differ(demo):
    for line in ("!poem about [the-goose]", "!mimic priya about [The Goose]", "!tellme about [the goose] about pond"):
        assert all(source.startswith("The Goose") for source in (await demo.say(line)).sources)
        assert await demo.ask(line)
    assert "no writeup or channel" in await demo.refused("!poem about [printer]")
