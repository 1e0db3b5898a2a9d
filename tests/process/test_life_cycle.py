"""Starting and stopping `ramblebot run`."""

import asyncio
import signal
import socket
from datetime import UTC, datetime, timedelta

import pytest

from bot.archive.tables import schedules
from bot.timing import Timing
from tests.support.loopback import until

EXIT_SETUP = 78


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:  # bound but not listening, so connections are refused
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


async def complaint(bot, code=EXIT_SETUP):
    await bot.launch()
    assert await bot.wait() == code, bot.output
    (line,) = [line for line in bot.output.splitlines() if not line.startswith("Invite")]
    return line


@pytest.mark.parametrize(
    ("token", "advice"), [("", "Set DISCORD_TOKEN"), ("mistaken", "Reset Token"), ("mistaken\ntwice", "Reset Token")]
)
async def test_a_missing_or_wrong_token(rig, discord, token, advice):
    line = await complaint(rig.process(token=token))
    assert advice in line and "mistaken" not in line
    assert not discord.gateway.identifies


async def test_the_intent_left_off(rig, discord):
    discord.content_intent = False
    assert "Switch on Message Content Intent" in await complaint(rig.process())
    assert len(discord.gateway.identifies) <= 1


async def test_a_bad_config_file(rig):
    rig.folder.mkdir()
    (rig.folder / "config.toml").write_text("prefix = ")
    assert "config.toml is not valid TOML" in await complaint(rig.process())


async def test_an_unreachable_api(rig, discord, closed_port):
    discord.api_url = f"http://127.0.0.1:{closed_port}/api/v10"
    assert "Cannot reach Discord" in await complaint(rig.process(), code=1)


async def test_an_unreachable_gateway_is_tried_until_the_bot_is_stopped(rig, discord, closed_port):
    discord.gateway_url = f"ws://127.0.0.1:{closed_port}/"
    bot = rig.process()
    await bot.launch()
    try:
        await until(lambda: "Cannot reach Discord" in bot.output)
    finally:
        assert await bot.stop() == 0
    assert "Traceback" not in bot.output


async def test_ctrl_c_during_login(rig, discord):
    bot = rig.process()
    with discord.traffic.holding("GET /users/@me") as hold:
        await bot.launch()
        await until(lambda: hold.reached)
        assert await bot.stop(signal.SIGINT) == 0
    (line,) = bot.output.splitlines()
    assert line.endswith("Stopped.")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_stopping_during_a_backfill_and_commands_keeps_what_had_arrived(rig, discord, how):
    rig.fill(1000)
    with discord.traffic.holding(rig.pages, skip=3) as hold:
        async with rig.process() as bot:
            await rig.command("!learn here")
            await until(lambda: hold.reached)
            for _ in range(10):
                await discord.say(rig.general, rig.guild.owner, "!ramble")
            await until(lambda: len(discord.posts) > 2)
            assert await bot.stop(how) == 0
    assert bot.output.endswith("Stopped.\n") and "ERROR" not in bot.output, bot.output
    assert len(discord.posts) == 2 + 10  # the announcement, the report, and every reply under way
    assert [file.suffix for file in rig.folder.glob(f"{rig.path.name}*")] == [".db"]  # closed, so no WAL
    assert len(rig.stored()) == 297  # three pages, less the command and those two posts


async def test_after_a_restart_a_command_does_not_wait_for_its_servers_turn(rig, monkeypatch):
    async with rig.bot():
        await rig.command("!set prefix ?")
    monkeypatch.setattr("bot.client.history.pages.PageTurns.wait", lambda _: asyncio.Event().wait())
    async with rig.bot(settled=False):
        assert "?mimic" in await rig.command("?help")


async def test_a_post_that_falls_due_while_its_server_waits_for_a_turn_is_sent(rig, discord, monkeypatch):
    await rig.say("My neighbour carries the old kettle down to the river.")
    await rig.say("A stranger left the old kettle under our apple tree.")
    async with rig.bot():
        await rig.learn()
    turn = asyncio.Event()
    monkeypatch.setattr("bot.client.history.pages.PageTurns.wait", lambda _: turn.wait())
    async with rig.bot(settled=False) as registry:
        timing = Timing(datetime.now(UTC) - timedelta(hours=1), seconds=3600)
        await registry.archives[rig.guild.id].write(
            schedules.add, schedules.Schedule(timing, rig.general.id, "ramble", 5)
        )
        posted = len(discord.posts)
        turn.set()
        await until(lambda: len(discord.posts) > posted)
        assert "kettle" in discord.posts[-1].content
