import asyncio
import logging
import random
from itertools import count
from types import SimpleNamespace

import discord
import numpy as np
import pytest

from bot.client.bot import Ramblebot
from bot.client.login import point_at
from bot.config import Config
from tests.client.simulated import Server, sentences
from tests.support.loopback import Discord, until


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    """A command without `seed:` gets the next of a fixed series."""
    seeds, generator = count(), np.random.default_rng
    monkeypatch.setattr(np.random, "default_rng", lambda seed=None: generator(next(seeds) if seed is None else seed))


@pytest.fixture
def cooldown():
    return 0


@pytest.fixture
def new_bot(tmp_path, cooldown):
    config = Config(data_dir=str(tmp_path / "data"), cooldown_seconds=cooldown)
    return lambda: Ramblebot(config, random.Random(1))


@pytest.fixture
def simcord_bot(new_bot):
    return new_bot()


@pytest.fixture
async def env(simcord_env, caplog):
    """Whatever the test does, nothing that the bot sends may ping or be too long, and it may log no fault."""
    env = simcord_env
    env.settle_timeout = 30
    yield env
    await env.bot.registry.close()
    for request in env.http_requests:
        body = request.json.get("data") or request.json if isinstance(request.json, dict) else {}
        if body.get("content"):
            assert len(body["content"]) <= 2000
            assert body["allowed_mentions"] == {"parse": []}
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
async def fresh(env):
    server = Server(env)
    await env.settle()
    return server


@pytest.fixture
async def server(fresh):
    """In #general, which is learned, ada has spoken of the kettle and bob of the ladder."""
    fresh.fill(fresh.general, fresh.ada, sentences("kettle"))
    fresh.fill(fresh.general, fresh.bob, sentences("ladder"))
    await fresh.manage("!learn here")
    return fresh


@pytest.fixture
async def stage(tmp_path, monkeypatch):
    """For what simcord cannot do: the client on loopback, in a learned channel, with persona on."""
    for owner, name in ((discord.http.Route, "BASE"), (discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY")):
        monkeypatch.setattr(owner, name, getattr(owner, name))  # restored afterwards
    async with Discord() as world:
        guild = world.add_guild()
        general, subject = world.add_channel(guild, "general"), world.add_member(guild, "discordia")
        world.edit_role(guild, guild.bot_role, manage_webhooks=True)
        lines = sentences("kettle")
        world.fill(general, len(lines), lambda number: (subject, lines[number]))
        config = Config(str(tmp_path), cooldown_seconds=0, api_url=world.api_url, gateway_url=world.gateway_url)
        point_at(config)
        async with Ramblebot(config) as client:
            await client.login(world.token)
            running = asyncio.create_task(client.connect())
            await client.wait_until_ready()
            await world.ask(general, guild.owner, "!set persona on")
            await world.ask(general, guild.owner, "!learn here")
            progress = await world.next_post(general)
            await until(lambda: progress.content.startswith("Done"))
            yield SimpleNamespace(world=world, guild=guild, general=general, subject=subject, client=client)
        await running
