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
