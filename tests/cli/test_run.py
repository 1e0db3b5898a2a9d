"""How `ramblebot run` keeps out of a restart loop."""

import os
import signal
from asyncio import to_thread

from tests.cli.command import imported, jsonl, refused, row
from tests.support.loopback import BotProcess, until

WAITING = ("-m", "bot", "run", "--wait-on-fault")


async def test_a_missing_token_or_key_exits_78_before_any_login(discord, monkeypatch):
    hosts = {"api_url": discord.api_url, "gateway_url": discord.gateway_url}
    assert "Set DISCORD_TOKEN" in refused("run", code=78, **hosts)
    monkeypatch.setenv("DISCORD_TOKEN", discord.token)
    await to_thread(imported, jsonl("a.jsonl", row(1, "hello")), encryption_key="right")
    assert "set RAMBLEBOT_ENCRYPTION_KEY" in refused("run", code=78, **hosts)
    assert not discord.traffic.log


async def test_wait_on_fault_idles_until_it_is_stopped(discord):
    bot = BotProcess(discord, "data", token="", arguments=WAITING)
    await bot.launch()
    try:
        await until(lambda: "Waiting to be restarted" in bot.output)
    finally:
        code = await bot.stop()
    assert code == 0


async def test_only_a_start_soon_after_a_crash_is_held_back(discord, tmp_path):
    bot, marker = BotProcess(discord, "data", arguments=WAITING), tmp_path / "data" / "shard-0.started"
    await bot.start()
    await bot.stop(signal.SIGKILL)
    requests = len(discord.traffic.log)
    await bot.launch()
    try:
        await until(lambda: "The last run failed" in bot.output)
    finally:
        await bot.stop()
    assert len(discord.traffic.log) == requests
    os.utime(marker, (0, 0))
    await bot.start()
    assert await bot.stop() == 0
    assert not marker.exists()
