import pytest

from tests.client.simulated import sentences

_LINES = ["My neighbour carries the old kettle down to the river.", "A stranger left the old kettle under our tree."]


@pytest.fixture
async def pair(operator):
    await operator.add(*_LINES, author="Bob Smith")
    await operator.add("Somebody put the old kettle back on the stove.", author="Ann")
    return operator


async def subjects(operator, line):
    return [person.name for person in (await operator.say(line)).subjects]


async def test_a_first_name_will_do_while_only_one_person_has_it(pair):
    assert await subjects(pair, "!mimic bob") == ["Bob Smith"]
    await pair.add("hello", author="Bob Jones")
    assert "More than one" in await pair.refused("!mimic bob")


@pytest.mark.parametrize("names", ["@Ann @Bob Smith", "@Bob Smith, @Ann", "@Bob Smith and @Ann", 'Ann "Bob Smith"'])
async def test_names_are_split_at_their_at_signs(pair, names):
    assert sorted(await subjects(pair, f"!mimic {names}")) == ["Ann", "Bob Smith"]


@pytest.fixture
async def crowd(operator):
    for name in ("Zoë Müller", "Mary Ann Evans", "goose_whisperer", "Marvin"):
        await operator.add(*sentences(name.split()[0].lower()), author=name)
    return operator


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("zoe muller", ["Zoë Müller"]),
        ("evans", ["Mary Ann Evans"]),
        ("whisp", ["goose_whisperer"]),
        ("marv", ["Marvin"]),
        ("Mary Ann Evans Zoë Müller", ["Mary Ann Evans", "Zoë Müller"]),
        ("mary ann and goose", ["Mary Ann Evans", "goose_whisperer"]),
    ],
)
async def test_people_are_found_by_any_word_or_start_and_without_accents(crowd, typed, meant):
    assert await subjects(crowd, f"!mimic {typed}") == meant


async def test_a_slip_or_a_tie_gets_a_question(crowd):
    assert "Did you mean **Marvin**?" in await crowd.refused("!mimic marvni")
    assert "**Mary Ann Evans** or **Marvin**" in await crowd.refused("!mimic mar")


async def test_a_loose_name_erases_nobody_and_says_whom_it_may_mean(crowd):
    assert "**Marvin**" in await crowd.refused("!forget marv confirm")
    await crowd.ask("!mimic Marvin")


async def test_a_hidden_author_is_neither_found_nor_suggested(operator, guild):
    await operator.add(*sentences("kettle"), channel_id=11)
    await operator.add(*sentences("ladder"), author="Zebedee Smith", channel="staff", channel_id=13)
    assert len({(await guild.say(f"mimic {name}")).text for name in ("smith", "zebed", "zebedea", "nobody")}) == 1
    assert (await guild.say("mimic smith", channel=13)).ok


async def test_what_is_said_about_someone_or_else_an_offer(operator, guild):
    await operator.add(*sentences("kettle"), author="Quentin", author_id=7, channel_id=11)
    offer = await guild.say("tellme about me")
    assert not offer.ok and (await guild.say(offer.buttons[0].invocation, user=8)).subjects[0].id == 7
    await operator.add(*sentences("hat of Quentin"), channel_id=11)
    assert "Quentin" in (await guild.say("tellme about <@7>", user=8)).text
    await operator.add(*sentences("coat of <@9>"), channel_id=11)
    assert "coat of @" in (await guild.say("tellme about <@9>")).text
