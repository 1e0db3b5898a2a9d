"""`kill -9` at random points. Each test takes a quarter of KILL_POINTS."""

import asyncio
import json
import os
import random
import shutil
import signal

import pytest

from bot.archive.archive import Archives
from bot.archive.db.replacing import remove_database
from bot.archive.importing import import_messages
from bot.config import Config
from bot.jobs.maintenance import maintain
from bot.records import Message
from tests.archive.on_disk import all_bytes, assert_whole, query
from tests.support.loopback import until

POINTS = range(int(os.environ.get("KILL_POINTS", "4")) // 4)
DYING = "tests.process.dying"


@pytest.fixture
def export(tmp_path):
    lines = ({"channel": "old", "author": f"nick{n % 9}", "content": f"line {n}"} for n in range(17_000))
    path = tmp_path / "old.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


async def steps_of(rig, *command):
    code, output = await rig.cli(0, *command, module=DYING)
    assert code == 0, output
    return int(output.split()[-1])


@pytest.mark.parametrize("seed", POINTS)
async def test_during_logging(rig, discord, seed):
    rng = random.Random(seed)
    async with rig.process() as bot:
        await rig.learn()
        fatal = rng.randrange(100, 900)
        for number in range(fatal + 1100):  # more follow than a start would read in any case
            message = await rig.say(f"message {number}")
            if rng.random() < 0.05:
                await (discord.delete(message) if rng.random() < 0.5 else discord.edit(message, f"edited {number}"))
            if number < fatal and number % 10 == 0:
                await asyncio.sleep(0.005)
            if number == fatal:
                await bot.stop(signal.SIGKILL)
    assert_whole(rig.path)
    async with rig.bot() as registry:
        while await (await registry.enter(rig.guild.id)).history.sweep():
            pass
    assert rig.stored() == rig.said()


@pytest.mark.parametrize("seed", POINTS)
async def test_during_a_backfill(rig, discord, seed):
    rng = random.Random(seed)
    rig.fill(2050)
    rig.fill(350, discord.add_thread(rig.general, "archived", archived=True))
    async with rig.process() as bot:
        # The last pages are held back, or on a busy machine the backfill could finish before the kill.
        with discord.traffic.holding("GET .*/messages$", skip=23):
            await rig.command("!learn all")
            fatal = rng.randrange(1, 23)
            await until(lambda: len(discord.traffic.calls("GET .*/messages$")) >= fatal)
            await asyncio.sleep(rng.uniform(0, 0.02))
            await bot.stop(signal.SIGKILL)
    assert_whole(rig.path)
    assert len(rig.stored()) < 2400
    async with rig.bot():
        assert rig.stored() == rig.said()


async def test_during_an_import(rig, export):
    steps = await steps_of(rig, "import", export)
    whole, rng = rig.stored(), random.Random(1)
    for point in POINTS:
        shutil.rmtree(rig.folder)
        async with rig.bot():
            await rig.command("!learn all")
        code, _ = await rig.cli(rng.randrange(1, steps * 19 // 20), "import", export, module=DYING)
        assert code == -signal.SIGKILL
        assert_whole(rig.path)
        if point % 2:  # the bot takes the half out, or else the next import does
            async with rig.bot() as registry:
                await registry.maintain()
            assert rig.stored() == []
        assert (await rig.cli("import", export))[0] == 0
        assert rig.stored() == whole


async def test_during_a_migration(rig, export):
    """Deriving everything again is the longest thing that the upgrade's one transaction does."""

    def state():
        return query(rig.path, "SELECT value, (SELECT total(length(tokens)) FROM messages) FROM meta" + of_rules)

    def make_outdated():
        query(rig.path, "UPDATE meta SET value = 'older'" + of_rules)
        query(rig.path, "UPDATE messages SET tokens = x'00000000' WHERE tokens IS NOT NULL")
        query(rig.path, "UPDATE channels SET tokens = messages")

    of_rules = " WHERE name = 'text rules'"
    await rig.cli("import", export)
    whole, current, rng = rig.stored(), state(), random.Random(1)
    make_outdated()
    steps = await steps_of(rig, "imports")
    for _ in POINTS:
        make_outdated()
        outdated = state()
        code, _ = await rig.cli(rng.randrange(1, steps * 19 // 20), "imports", module=DYING)
        assert code == -signal.SIGKILL
        assert state() == outdated
        assert_whole(rig.path)
        async with rig.bot():
            assert (rig.stored(), state()) == (whole, current)


async def test_during_an_erasure(rig):
    lines = [
        Message(channel="c", author=f"u{n % 2}", content=f"zebrafish {n}" if n % 2 else f"otter {n}")
        for n in range(3000)
    ]
    async with Archives(Config(data_dir=str(rig.folder))) as archives:
        await import_messages(archives[rig.guild.id], lines, "log")
    untouched, rng, command = rig.path.read_bytes(), random.Random(1), ("chat", "!forget u1 confirm")
    steps, kept = await steps_of(rig, *command), sorted(one.content for one in lines[::2])
    for _ in POINTS:
        remove_database(rig.path)
        rig.path.write_bytes(untouched)
        code, _ = await rig.cli(rng.randrange(steps // 4, steps * 19 // 20), *command, module=DYING)
        assert code == -signal.SIGKILL
        async with Archives(Config(data_dir=str(rig.folder))) as archives:
            await maintain(archives[rig.guild.id], present=True)
            assert rig.stored() == kept and b"zebrafish" not in all_bytes(rig.path)
        assert_whole(rig.path)
