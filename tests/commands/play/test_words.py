import pytest

from tests.client.simulated import sentences

PNG = b"\x89PNG"


@pytest.fixture
async def pair(operator):
    """They talk alike, but ada of the kettle in #kitchen, and bob of the ladder in #shed."""
    await operator.add(*(f"{line} 🫖" for line in sentences("kettle", 60)), author="ada", channel="kitchen")
    await operator.add(*sentences("ladder", 60), author="bob", channel="shed")
    return operator


async def test_only_what_sets_someone_apart_is_listed_and_drawn(pair):
    reply = await pair.say("!words ada")
    assert reply.text.splitlines() == ["kettle", "🫖"] and "**ada**" in reply.label
    assert (await pair.say("!words bob")).files[0].render().startswith(PNG)
    await pair.terminal.speak_as("bob")
    assert await pair.ask("!words") == "ladder"


async def test_a_channel_is_compared_with_the_others(pair):
    reply = await pair.say("!words #shed")
    assert (reply.text, "#shed" in reply.label) == ("ladder", True)
    assert "nothing from that channel" in await pair.refused("!words #attic")
    assert "nothing else" in await pair.refused("!words ada in:#kitchen")


async def test_one_paste_is_no_habit(pair):
    await pair.add("spam " * 200, author="bob")
    assert await pair.ask("!words bob") == "ladder"


async def test_mimic_off_blocks_and_secrets_are_honoured(pair):
    await pair.add(*(f"see ||walrus|| at https://example.com/otter number {n}" for n in range(9)), author="bob")
    await pair.ask("!block ladder")
    assert not {"ladder", "walrus", "otter", "example.com"} & set((await pair.ask("!words bob")).split(", "))
    await pair.terminal.speak_as("bob")
    await pair.ask("!mimic off")
    assert "not to be imitated" in await pair.refused("!words bob")


async def test_a_script_without_spaces_gives_whole_words(pair):
    lines = ["今日はコーヒーを飲みます", "昨日もコーヒーが欲しかった", "このコーヒーは苦い"]
    await pair.add(*lines, author="yuki")
    assert await pair.ask("!words yuki") == "コーヒー"
