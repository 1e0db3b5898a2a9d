import pytest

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
    await pair.refused("!mimic bo")
    await pair.add("hello", author="Bob Jones")
    assert "More than one" in await pair.refused("!mimic bob")


@pytest.mark.parametrize("names", ["@Ann @Bob Smith", "@Bob Smith, @Ann", "@Bob Smith and @Ann", 'Ann "Bob Smith"'])
async def test_names_are_split_at_their_at_signs(pair, names):
    assert sorted(await subjects(pair, f"!mimic {names}")) == ["Ann", "Bob Smith"]
