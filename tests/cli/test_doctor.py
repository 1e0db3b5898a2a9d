import shutil
import sqlite3
from asyncio import to_thread
from contextlib import closing
from pathlib import Path

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from tests.cli.command import attempt, imported, jsonl, row

ARCHIVE = Path("data/1.db")


@pytest.fixture
async def doctor(discord, monkeypatch):
    """The faults and notes that it prints, a line each."""
    monkeypatch.setattr(Route, "BASE", discord.api_url)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    monkeypatch.setenv("DISCORD_TOKEN", discord.token)
    await to_thread(imported, jsonl("a.jsonl", row(1, "hello")), "--guild", 1)

    async def faults(**settings):
        hosts = {"api_url": discord.api_url, "gateway_url": discord.gateway_url}
        outcome = await to_thread(attempt, "doctor", **hosts, **settings)
        found = [line for line in outcome.out.splitlines() if not line.startswith("ok ")]
        assert (outcome.code, outcome.err) == (int("FAULT" in outcome.out), "")
        return "\n".join(found)

    return faults


async def test_a_sound_set_up_passes_without_a_gateway_login(doctor, discord):
    assert await doctor() == ""
    assert discord.traffic.calls("GET /users/@me")
    assert not discord.gateway.sessions


@pytest.mark.parametrize(("token", "remedy"), [("", "Set DISCORD_TOKEN"), ("wrong", "Reset Token")])
async def test_a_missing_or_wrong_token(doctor, monkeypatch, token, remedy):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    assert remedy in await doctor()


async def test_the_intent_left_off(doctor, discord):
    discord.content_intent = False
    assert "Switch on Message Content Intent" in await doctor()


async def test_notes_on_public_bot_the_review_and_the_wiki_contact(doctor, discord):
    wiki = {"wiki_url": "http://127.0.0.1/w/api.php"}
    assert "wiki_contact" in await doctor(**wiki)
    assert await doctor(**wiki, wiki_contact="ops@example.org") == ""
    assert await doctor(**wiki, privacy_url="https://example.org/privacy") == ""
    discord.public_bot = True
    for guild in (discord.add_guild(), discord.add_guild()):
        for number in range(4500):
            discord.add_member(guild, f"member{number}")
    notes = await doctor()
    assert "Public Bot is on" in notes
    assert "about 9,004 members. From 10,000 users" in notes


async def test_discord_failing(doctor, discord):
    discord.traffic.fail("GET /users/@me", 403)
    assert "HTTP 403" in await doctor()


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"prefx": "?"}, "did you mean prefix?"),
        ({"data_dir": "a.jsonl/data"}, "change data_dir"),
        ({"encryption_key": "new"}, "run `ramblebot encrypt`"),
    ],
)
async def test_a_wrong_setting(doctor, settings, remedy):
    assert remedy in await doctor(**settings)


async def test_too_little_disk(doctor, monkeypatch):
    nearly_full = shutil.disk_usage(".")._replace(free=1 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: nearly_full)
    assert "free some space" in await doctor()


async def test_an_old_sqlite(doctor, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert "newer SQLite" in await doctor()


async def test_an_archive_that_others_can_read(doctor):
    ARCHIVE.chmod(0o644)
    assert f"chmod 600 {ARCHIVE}" in await doctor()


async def test_an_archive_of_a_newer_version(doctor):
    with closing(sqlite3.connect(ARCHIVE)) as db:
        db.execute("PRAGMA user_version = 999")
    assert "upgrade" in await doctor()


@pytest.mark.parametrize("start", [0, 8192])
async def test_a_corrupt_archive_is_named_and_left_untouched(doctor, start):
    shutil.copy(ARCHIVE, "data/2.db")
    sound = ARCHIVE.read_bytes()
    damaged = sound[:start].ljust(len(sound), b"x")
    ARCHIVE.write_bytes(damaged)
    [fault] = (await doctor()).splitlines()
    assert "1.db" in fault and "backup" in fault
    assert ARCHIVE.read_bytes() == damaged
