"""What happened while the bot was off, disconnected or shut out."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from bot.archive.importing import import_messages
from bot.archive.read import export
from bot.archive.tables import consents
from bot.records import Message, Person, time_of
from tests.archive.on_disk import all_bytes, query
from tests.support.loopback import until
from tests.support.loopback.model import FOUNDED, snowflake


@pytest.fixture
async def learned(rig):
    rig.fill(30)
    async with rig.bot():
        await rig.learn()
    return rig.said()


async def import_into(rig, registry, **fields):
    message = Message(channel="general", author="ada", content="imported", **fields)
    await import_messages(registry.archives[rig.guild.id], [message], "export")


async def test_the_latest_thousand_are_reconciled_at_start_and_the_rest_by_the_sweep(rig, discord):
    rig.fill(1250)
    async with rig.bot():
        await rig.learn()
    messages = rig.messages()
    for index in (0, 900, 1100, 1248):
        await discord.edit(messages[index], f"edited {index}" if index else "")
        await discord.delete(messages[index + 1])
    async with rig.bot() as registry:
        stored = rig.stored()
        assert [text for text in stored if "edited" in text] == ["edited 900"]
        assert len(stored) == 1248
        assert "old message 1249 in general" not in stored
        for _ in range(14):  # thirteen pages, and an empty one
            await registry.sweep()
        await rig.is_caught_up()
        discord.traffic.log.clear()
        await registry.sweep()
        assert not discord.traffic.calls(rig.pages)


async def test_a_channel_emptied_meanwhile_keeps_only_its_imported_text(rig, discord, learned):
    async with rig.bot() as registry:
        await import_into(rig, registry, id=str(snowflake(FOUNDED)), channel_id=rig.general.id)
    await discord.delete(*rig.general.history.page())
    async with rig.bot():
        assert rig.stored() == ["imported"]


@pytest.mark.parametrize("cause", ["no history", "hidden", "outage", "empty answer", "server error"])
async def test_a_channel_that_cannot_be_read_loses_nothing(rig, discord, learned, cause):
    if cause == "no history":
        discord.overwrite(rig.general, discord.bot, read_message_history=False)
    elif cause == "hidden":
        discord.overwrite(rig.general, discord.bot, view_channel=False)
    elif cause == "outage":
        discord.start_outage(rig.guild)
    elif cause == "empty answer":
        discord.traffic.canned[rig.pages] = []
    else:
        discord.traffic.fail("GET /channels", 503, times=1000)
    async with rig.bot(removal_grace_days=0) as registry:
        await registry.maintain()
    assert rig.stored() == learned


@pytest.mark.parametrize("gap", ["drop", "ask_to_reconnect", "invalidate", "outage", "hidden"])
async def test_nothing_is_missed_across_a_gap_in_events(rig, discord, learned, gap):
    deleted, edited = rig.messages()[:2]
    async with rig.bot():
        if gap == "outage":
            discord.start_outage(rig.guild)
        elif gap == "hidden":
            discord.overwrite(rig.general, discord.bot, view_channel=False)
        else:
            getattr(discord.gateway, gap)()
        identified = len(discord.gateway.identifies)
        await discord.delete(deleted)
        await discord.edit(edited, "edited in the gap")
        await rig.say("said in the gap")
        if gap == "outage":
            discord.end_outage(rig.guild)
        elif gap == "hidden":
            await rig.settle()
            discord.overwrite(rig.general, discord.bot)
        await rig.is_caught_up()
        assert len(discord.gateway.identifies) - identified == (gap == "invalidate")


@pytest.mark.parametrize("online", [True, False])
async def test_deleted_channels_and_threads_are_erased_but_hidden_ones_are_not(rig, discord, online):
    doomed, hidden = discord.add_channel(rig.guild, "doomed"), discord.add_channel(rig.guild, "hidden")
    thread = discord.add_thread(rig.general, "doomed thread")
    inside = [discord.add_thread(parent, f"{parent.name} old", archived=True) for parent in (doomed, hidden)]
    for channel in (rig.general, doomed, hidden, thread, *inside):
        rig.fill(3, channel)

    def change():
        discord.delete_channel(doomed)
        discord.delete_channel(thread)
        discord.overwrite(hidden, discord.bot, view_channel=False)

    async with rig.bot():
        await rig.learn()
        if online:
            change()
            await rig.settle()
    if not online:
        change()
        async with rig.bot():
            pass
    assert rig.stored() == rig.said()
    async with rig.bot() as registry:
        await registry.archives[rig.guild.id].wipe()
    assert b"doomed" not in all_bytes(rig.path)


@pytest.mark.parametrize("permission", ["ban_members", "view_audit_log"])
async def test_bans_and_pardons_made_meanwhile_are_found(rig, discord, learned, permission):
    discord.edit_role(rig.guild, rig.guild.bot_role, **{permission: True})
    for change, banned in ((discord.ban, True), (discord.unban, False)):
        change(rig.guild, rig.ada)
        async with rig.bot() as registry:
            consent = await registry.archives[rig.guild.id].read(consents.get_consent, Person("ada", rig.ada.id))
        assert consent.banned == banned


@pytest.mark.parametrize("when", ["online", "offline", "between sessions"])
async def test_removal_erases_what_was_logged_after_the_grace_period(rig, discord, learned, monkeypatch, when):
    if when == "offline":
        discord.kick_bot(rig.guild)
    async with rig.bot() as registry:
        await import_into(rig, registry)
        if when == "between sessions":
            discord.gateway.invalidate()
        if when != "offline":
            discord.kick_bot(rig.guild)
        await rig.settle()
        await registry.maintain()
        now = time.time()
        monkeypatch.setattr(time, "time", lambda: now + 6.9 * 86_400)
        await registry.maintain()
        assert rig.stored() == ["imported", *learned]
        monkeypatch.setattr(time, "time", lambda: now + 7.1 * 86_400)
        await registry.maintain()
        assert b"old message" not in all_bytes(rig.path)
        discord.invite_bot(rig.guild)
        await rig.say("not logged until a manager says so again")
        await rig.settle()
    assert rig.stored() == ["imported"]


async def test_a_return_within_the_grace_period_loses_nothing(rig, discord, learned, monkeypatch):
    async with rig.bot() as registry:
        discord.kick_bot(rig.guild)
        await until(lambda: registry.archives[rig.guild.id].settings.removed_at_seconds)
        await rig.say("said in its absence")
        discord.invite_bot(rig.guild)
        await rig.settle()
        later = time.time() + 30 * 86_400
        monkeypatch.setattr(time, "time", lambda: later)
        await registry.maintain()
    assert rig.stored() == rig.said()


async def test_stored_messages_gain_their_reply_links(rig, discord):
    question = await rig.say("question")
    await discord.say(rig.general, rig.ada, "answer", reply_to=question)
    async with rig.bot():
        await rig.learn()
    query(rig.path, "UPDATE originals SET reply_to = NULL")
    async with rig.bot() as registry:
        stored = await registry.archives[rig.guild.id].read(lambda db: [*export.read_all(db)])
    assert {one.content: one.reply_to for one in stored} == {"question": None, "answer": str(question.id)}


@pytest.mark.parametrize("with_ids", [True, False])
async def test_an_imported_message_that_discord_no_longer_shows_is_deleted(rig, discord, with_ids):
    moments = [datetime.now(UTC) - timedelta(minutes=10 - number) for number in range(5)]
    said = [await discord.say(rig.general, rig.ada, f"line {n}", at=moment) for n, moment in enumerate(moments)]
    place = {"channel": "general", "channel_id": rig.general.id, "author": "ada", "author_id": rig.ada.id}
    export = [
        Message(
            **place, content=one.content, sent_at=time_of(one.id), id=str(one.id) if with_ids else None, has_zone=True
        )
        for one in said
    ]
    await discord.delete(said[0], said[2])
    async with rig.bot() as registry:
        await import_messages(registry.archives[rig.guild.id], export, "export")
        await rig.learn()
        await import_messages(registry.archives[rig.guild.id], export, "export")
    assert rig.stored() == ["line 0", "line 1", "line 3", "line 4"]  # what is older than all that it shows stays
