import pytest

from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import parse_line
from tests.commands.reading import words
from tests.support.exchanges import add_exchange


@pytest.mark.parametrize(
    ("lines", "linked"),
    [
        (["bob> glowing like a volcano"], True),
        (["bob> glowing like a volcano"], False),
        (["cy> brb", "bob> ada: glowing like a volcano"], False),
    ],
)
async def test_a_short_answer_to_a_like_message_comes_whole_with_its_source(demo, lines, linked):
    *_, source = await add_exchange(demo, "ada> is the kiln hot yet?", *lines, linked=linked)
    reply = await demo.say("@bot Is the kiln hot yet")
    assert (reply.text, reply.sources, reply.remixed) == ("glowing like a volcano", (source,), True)
    assert "“glowing like a volcano” — bob" in await demo.ask("!sources")


async def test_an_answer_is_found_in_a_history_too_large_to_read_whole(demo, monkeypatch):
    monkeypatch.setattr("bot.remix.answer.pool._SAMPLE_TOKENS", 2000)
    await add_exchange(demo, "ada> is the kiln hot yet?", "bob> glowing like a volcano", linked=True)
    await add_exchange(demo, "bob> no worries")
    assert await demo.ask("!talk is the kiln hot yet? seed:1") == "glowing like a volcano"
    assert await demo.ask("!talk thx seed:1") == "no worries"


async def test_a_long_answer_is_remixed(demo):
    said = "The kiln has been cold since the goose moved into the chimney last week."
    await add_exchange(demo, "ada> is the kiln hot yet?", f"bob> ada, {said}", linked=True)
    for text in await demo.many("!talk is the kiln hot yet?", 4):
        assert text.startswith("The kiln has been cold since") and "chimney last week" not in text


async def test_an_answer_that_recurs_wins_in_any_language(operator):
    for answer in ("on jo kuuma", "ostin maitoa", "on jo kuuma", "bussi meni", "on jo kuuma"):
        await add_exchange(operator, "ada> onko sauna valmis?", f"bob> {answer}")
    assert set(await operator.many("!talk onko sauna jo valmis?", 5)) == {"on jo kuuma"}


async def test_an_answer_is_not_given_twice_running_though_it_has_many_copies(operator):
    for answer in ("on jo kuuma", "kohta on", "on jo kuuma", "kohta on"):
        await add_exchange(operator, "ada> onko sauna valmis?", f"bob> {answer}")
    assert {await operator.ask("@bot onko sauna valmis?") for _ in range(2)} == {"on jo kuuma", "kohta on"}


@pytest.mark.parametrize(
    ("asked", "answer", "hidden"),
    [
        ("is the kiln hot yet?", "hot as heck", "heck"),
        ("is the kiln hot yet?", "||it exploded||", "exploded"),
        ("is the kiln hot yet?", "ring 020 7946 0958", "7946"),
        ("is the kiln hot yet?", "scorching, Bartholomew", "bartholomew"),
        ("what is the wifi password?", "sunflower", "sunflower"),
        ("what is the door code?", "4821", "4821"),
    ],
)
async def test_a_whole_answer_passes_every_filter(demo, asked, answer, hidden):
    await demo.ask("!block heck")
    await add_exchange(demo, "Bartholomew> tea")
    await add_exchange(demo, f"ada> {asked}", f"bob> {answer}", linked=True)
    assert not any(hidden in text.lower() for text in await demo.many(f"!talk {asked}", 3))


async def test_the_message_itself_is_no_part_of_its_answer(demo):
    said = "Yes. Is the zeppelin going to be in the garden with the goose?"
    (own,) = await add_exchange(demo, f"ada> {said}")
    for seed in range(8):
        reply = await demo.say(f"!talk {said} seed:{seed}")
        assert reply.ok and own not in reply.sources


async def test_a_small_history_answers_with_what_suits_the_kind_of_message(operator):
    for line in ("anytime", "hey!", "nope", "the bus is late"):
        await add_exchange(operator, f"bob> {line}")
    answers = [await operator.ask(f"@bot {line}") for line in ("thank you!", "hello", "are you asleep?")]
    assert answers == ["anytime", "hey!", "nope"]


async def test_without_an_answer_it_remarks_on_the_subject_or_else_rambles(demo):
    for line in ("@bot so what is up with the sourdough?", "!talk is it the sourdough"):
        assert "sourdough" in words(await demo.ask(line))
    assert await demo.ask("@bot zzyzx qwfp")


async def test_from_answers_in_one_voice_as_an_imitation(demo):
    await add_exchange(demo, "ada> is the kiln hot yet?", "bob> glowing nicely", "cy> stone cold", linked=True)
    for name, answer in (("bob", "glowing nicely"), ("cy", "stone cold")):
        reply = await demo.say(f"!talk from:{name} is the kiln hot yet?")
        assert reply.text == answer and name in reply.label and not reply.persona
    await demo.ask("!set persona on")
    assert (await demo.say("!talk from:bob is the kiln hot yet?")).persona
    await demo.terminal.speak_as("bob")
    await demo.ask("!mimic off")
    assert "not to be imitated" in await demo.refused("!talk from:bob is the kiln hot yet?")


@pytest.mark.parametrize(
    ("typed", "message", "people", "seed"),
    [
        ("from:bob seed:3 you up?", "you up?", ("bob",), 3),
        ('you up? FROM:"Mary Ann" seed:3', "you up?", ("Mary Ann",), 3),
        ("from: <@12> you up?", "you up?", ("<@12>",), None),
        ("a parcel from:mum came in: ten minutes", "a parcel from:mum came in: ten minutes", (), None),
        ("from: the desk of the mayor", "from: the desk of the mayor", (), None),
        ("guess where I am from: Leeds", "guess where I am from: Leeds", (), None),
        ('in:general words:"few', 'in:general words:"few', (), None),
    ],
)
def test_chat_is_not_taken_for_options(typed, message, people, seed):
    found = parse_line(f"talk {typed}", COMMANDS)
    assert (found.values, found.options.people, found.options.seed) == ({"message": message}, people, seed)


async def test_chatter_speaks_only_when_it_has_something_apt(demo):
    await add_exchange(demo, "ada> is the kiln hot yet?", "bob> glowing like a volcano", linked=True)
    assert await demo.ask("zzyzx qwfp")
    await demo.ask("!chatter 100%")
    assert await demo.ask("is the kiln hot yet?") == "glowing like a volcano"
    for line in ("zzyzx qwfp", "is it though?", "?play goose", "https://example.com/goose"):
        assert "stays quiet" in await demo.refused(line)


async def test_a_tiny_history_makes_do_with_an_opening_or_a_laugh(operator):
    for line in ("thanks for the lift to the station", "lol"):
        await add_exchange(operator, f"bob> {line}")
    assert [await operator.ask(f"@bot {line}") for line in ("well done", "I'm exhausted")] == ["thanks", "lol"]
    assert (await operator.say("@bot my cat died")).text != "lol"


async def test_chatter_passes_over_what_the_server_ignores(demo):
    for line in ("!chatter 100%", '!ignore "pls "'):
        await demo.ask(line)
    assert await demo.ask("the goose") and "stays quiet" in await demo.refused("Pls goose")
