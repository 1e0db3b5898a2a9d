from tests.client.simulated import sentences
from tests.commands.reading import stored


async def test_an_ignored_member_is_left_out_but_not_erased(operator):
    await operator.add(*sentences("kettle"))
    await operator.add(*sentences("ladder"), author="bob")
    assert "**bob**" in await operator.ask("!ignore bob")
    assert "1 imported nick" in await operator.ask("!ignore")
    for line in ("!mimic bob", "!tellme about ladder", "!odds ladder"):
        await operator.refused(line)
    assert "24 messages" in await operator.ask("!status")
    assert len(await stored(operator)) == 48
    await operator.ask("!unignore bob")
    await operator.ask("!mimic bob")
    assert "not ignoring" in await operator.refused("!unignore bob")


async def test_messages_that_start_a_certain_way_are_left_out_whenever_they_come(operator):
    await operator.add("pls rob the ladder", "ＰＬＳ ROB a ladder", "please keep the kettle")
    await operator.ask('!ignore "Pls rob"')
    await operator.add("  pls robbing ladder", "no pls rob here", author="bob")
    await operator.refused("!odds ladder")
    assert "2 messages" in await operator.ask("!status")
    await operator.ask('!unignore "pls rob"')
    assert "5 messages" in await operator.ask("!status")
