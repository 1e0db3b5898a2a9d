"""An archive that is too large to wipe while someone waits."""

import asyncio

import pytest

from tests.archive.on_disk import all_bytes


@pytest.mark.parametrize("line", ["!forget me confirm", "!unlearn here confirm", "/optout"])
async def test_text_is_out_of_use_at_once_and_called_erased_only_when_it_is(rig, discord, monkeypatch, line):
    monkeypatch.setattr("bot.archive.wiper._SMALL_ARCHIVE_ROWS", 0)
    monkeypatch.setattr("bot.archive.wiper._GATHER_SECONDS", 0)
    owner, may_wipe = rig.guild.owner, asyncio.Event()
    await discord.say(rig.general, owner, "zebrafish swim in the pond")
    async with rig.bot() as registry:
        await rig.learn()
        wiper = registry.archives[rig.guild.id]._wiper
        wipe = wiper._wipe

        async def wipe_later():
            await may_wipe.wait()
            await wipe()

        wiper._wipe = wipe_later
        assert "swim" in await rig.command("!odds zebrafish")
        if line.startswith("/"):
            question = await (await discord.slash(rig.general, owner, line[1:])).next_reply()
            next_reply = (await discord.click(question, owner, "Erase")).next_reply
            await next_reply()  # the question loses its button
            first = (await next_reply()).content
        else:
            first, next_reply = await rig.command(line), lambda: discord.next_post(rig.general)
        assert "out of use" in first and "erased" not in first
        assert "swim" not in await rig.command("!odds zebrafish")
        assert b"zebrafish" in all_bytes(rig.path)
        may_wipe.set()
        assert "erased" in (await next_reply()).content
        assert b"zebrafish" not in all_bytes(rig.path)
