import asyncio

import discord as dpy
import pytest

from tests.process.rig import Rig
from tests.support.loopback import Discord


@pytest.fixture
async def discord(monkeypatch):
    async with Discord() as discord:
        # The first two are put back afterwards. The rest only shorten waits, in this process.
        monkeypatch.setattr(dpy.http.Route, "BASE", discord.api_url)
        monkeypatch.setattr(dpy.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", discord.gateway_url)
        monkeypatch.setattr(dpy.Client, "before_identify_hook", lambda *_, **__: asyncio.sleep(0))
        monkeypatch.setattr("bot.client.history.sync._FIRST_RETRY_SECONDS", 0.05)
        monkeypatch.setattr("bot.archive.db.connection._LOCK_WAIT_SECONDS", 0.2)
        yield discord


@pytest.fixture
def rig(discord, tmp_path, caplog):
    yield Rig(discord, tmp_path / "data")
    crashes = [record.getMessage() for record in caplog.get_records("call") if 'File "' in record.getMessage()]
    assert not crashes
