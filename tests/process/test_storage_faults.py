"""A running bot whose files are locked, damaged, full or shared with an import."""

import asyncio
import json
import resource

import pytest

from tests.archive.on_disk import assert_whole, locked, query
from tests.process.rig import Rig
from tests.support.loopback import until


async def test_after_a_lock_at_start_up_the_server_has_its_settings_and_misses_nothing(rig, discord, caplog):
    async with rig.bot():
        await rig.learn()
        deleted = await rig.say("deleted during the lock")
        await rig.command("!schedule every 6h")
        await rig.command("!set prefix $")
    await discord.delete(*(m for m in rig.general.history.page() if m.author is rig.guild.owner))
    lock = locked(rig.path)
    lock.__enter__()
    async with rig.bot(settled=False) as registry:
        await rig.say("said during the lock")
        await discord.delete(deleted)
        await until(lambda: "locked by another program" in caplog.text)
        lock.__exit__(None, None, None)
        await rig.is_caught_up()
        assert len(registry.scheduler.jobs.get_jobs()) == 1
        assert "6" in await rig.command("$schedules")


@pytest.mark.parametrize("advice", ["corrupt", "newer version"])
async def test_one_unusable_archive_leaves_the_other_servers_alone(rig, discord, advice):
    other = Rig(discord, rig.folder)
    async with rig.bot():
        await rig.learn()
        await other.command("!learn here")
    if advice == "corrupt":
        rig.path.write_bytes(b"damaged " * 1000)
    else:
        query(rig.path, "PRAGMA user_version = 999")
    before = rig.path.read_bytes()
    async with rig.bot() as registry:
        await rig.say("lost on it")
        await other.say("still logged")
        assert advice in await rig.command("!status")
        await registry.maintain()
        await other.is_caught_up()
    assert rig.path.read_bytes() == before


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_is_reported_and_nothing_is_lost(rig):
    async with rig.process() as bot:
        await rig.learn()
        usual = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
        for number in range(300):
            await rig.say(f"telltale {number}")
        assert "disk is full" in await rig.command("!ramble")
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, usual)
        await rig.is_caught_up()
    assert_whole(rig.path)
    assert "disk is full" in bot.output
    assert "Traceback" not in bot.output and "telltale" not in bot.output


async def test_an_import_beside_a_running_bot(rig, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("bot.archive.db.connection._LOCK_WAIT_SECONDS", 5)
    imported = [f"the heron number {n} stood in pond {n % 50} all day" for n in range(17_000)]
    file = tmp_path / "old.jsonl"
    file.write_text("\n".join(json.dumps({"channel": "old", "author": "bo", "content": text}) for text in imported))
    async with rig.bot() as registry:
        await rig.learn()
        importing = asyncio.create_task(rig.cli("import", file, "--public"))
        while not importing.done():
            await rig.say("said during the import")
            await registry.maintain()  # which must not take a running import for a killed one
            await asyncio.sleep(0.05)
        assert importing.result()[0] == 0, importing.result()
        assert "heron" in await rig.command("!tellme about heron")
    assert rig.stored() == sorted([*imported, *rig.said()])
    assert "locked" not in caplog.text
