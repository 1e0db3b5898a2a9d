from bot.archive.importing import import_messages
from bot.importers import Reading, ReadOptions
from tests.commands.reading import shares
from tests.support.shared_data import DATA, needs_shared_data


@needs_shared_data
async def test_genesis(operator):
    await import_messages(operator.archive, Reading([DATA / "text" / "genesis.txt"], ReadOptions()), "test")
    assert (await operator.ask("!odds and the")).splitlines()[0] == "earth 33%"


async def test_the_history_is_counted_as_it_is_likeliest_first(operator):
    await operator.add("red fox runs", "Red fox runs", "red fox sleeps", "red hen runs")
    assert await operator.ask("!odds RED") == "fox 75%\nhen 25%"
    assert await operator.ask("!odds red fox") == "runs 67%\nsleeps 33%"
    assert await operator.ask("!odds red steps:2") == "runs 75%\nsleeps 25%"
    assert await operator.ask("!odds red steps:3") == "(end) 100%"
    await operator.refused("!odds blue")


async def test_options_select_what_is_counted(operator):
    await operator.add("red fox", author="ada")
    await operator.add("red hen", author="bob", channel="farm")
    assert await operator.ask("!odds red from:ada") == "fox 100%"
    assert await operator.ask("!odds red in:farm") == "hen 100%"


async def test_no_blocked_or_secret_token_is_revealed(operator):
    hidden = ["heck", "||rosebud||", "https://example.org/x", "ada@example.org", "192.168.10.20", "tin pot"]
    await operator.add(*(f"it is {word}" for word in [*hidden, "fine"]))
    await operator.ask('!block heck "is tin"')
    assert shares(await operator.ask("!odds is")).keys() <= {"fine", "(end)"}
    assert shares(await operator.ask("!odds it steps:2")).keys() <= {"fine", "tin", "(end)"}
    for context in ("heck", "rosebud", "is https://example.org/x"):
        await operator.refused(f"!odds {context}")


async def test_a_seed_phrase_is_not_read_out(operator):
    await operator.add(
        "my seed phrase: walrus ripple orbit canyon velvet marble lunar pistol fabric oyster timber zebra"
    )
    await operator.add("my cat sleeps")
    for context in ("seed phrase:", "walrus", "timber"):
        await operator.refused(f"!odds {context}")
    assert "ripple" not in await operator.ask("!odds my steps:2")
