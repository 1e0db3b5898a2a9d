"""What `ramblebot import --public` lets a member with no roles hear in #general."""

import csv
import json
from asyncio import to_thread
from pathlib import Path

import pytest

from bot.archive.write.changes import Save
from bot.archive.write.erasure import erase_deleted_channel
from bot.records import Message
from tests.archive.on_disk import close_file
from tests.cli.command import ADA, SNOWFLAKE, jsonl, refused, row, run
from tests.client.simulated import sentences

LOST = 800000000000000077  # a channel that the bot cannot find
ELSEWHERE = 800000000000000099


@pytest.fixture
def ramblebot(server):
    return lambda *arguments: to_thread(run, *arguments)


@pytest.fixture
def hears(server):
    async def hears(topic):
        return (await server.say(server.bob, f"!tellme about {topic}")).is_remix

    return hears


def json_export(topic, channel_id, guild_id):
    common = {"timestamp": "2024-01-15T10:30:00Z", "type": "Default", "author": {"id": str(ADA), "name": "ada"}}
    first = SNOWFLAKE + 1000 * len(topic)
    messages = [common | {"id": str(first + n), "content": line} for n, line in enumerate(sentences(topic))]
    channel = {"id": str(channel_id), "type": "GuildTextChat", "name": f"{topic}-room"}
    Path(f"{topic}.json").write_text(
        json.dumps({"guild": {"id": str(guild_id)}, "channel": channel, "messages": messages})
    )
    return f"{topic}.json"


def csv_export(topic, channel_id):
    name = f"Server - staff - {topic}-room [{channel_id}].csv"
    with Path(name).open("w", newline="") as file:
        rows = [[ADA, "ada#0001", "15-Jan-24 10:30 AM", line] for line in sentences(topic)]
        csv.writer(file).writerows([["AuthorID", "Author", "Date", "Content"], *rows])
    return name


async def test_an_archived_thread_of_a_staff_channel_stays_closed(server, ramblebot, hears):
    thread = server.thread(server.channel("office", only=server.role("Staff")), "salaries")
    server.close_thread(thread)
    summary = await ramblebot("import", csv_export("salary", thread.id), "--public")
    assert f"Not published: #salary-room (ID {thread.id})" in summary
    assert not await hears("salary")
    assert "salary" not in (await server.say(server.bob, "!status")).text


@pytest.mark.parametrize(("origin", "published"), [("here", False), (0, False), (ELSEWHERE, True)], ids=str)
async def test_a_lost_channel_is_published_only_if_it_is_another_servers(server, ramblebot, hears, origin, published):
    export = json_export("ticket", LOST, server.guild.id if origin == "here" else origin)
    await ramblebot("import", export)
    assert not await hears("ticket")
    assert ("Published 24 messages" in await ramblebot("import", export, "--public")) is published
    assert await hears("ticket") is published


@pytest.mark.parametrize("channel_id", [LOST, None])
async def test_publishing_one_file_publishes_no_other_and_ends_with_undo(ramblebot, hears, channel_id):
    def file(topic):
        ids = {"channel_id": channel_id, "guild_id": ELSEWHERE}
        return jsonl(f"{topic}.jsonl", *(row(n, line, **ids) for n, line in enumerate(sentences(topic))))

    await ramblebot("import", file("walrus"))
    await ramblebot("import", file("heron"), "--public")
    assert (await hears("walrus"), await hears("heron")) == (False, True)
    await ramblebot("import", file("walrus"), "--public")
    assert await hears("walrus")
    assert await ramblebot("import", "--undo", 3) == "Removed 0 messages.\n"
    assert (await hears("walrus"), await hears("heron")) == (False, True)


async def test_naming_a_channel_that_exists_leaves_its_audience_as_it_is(server, ramblebot, hears):
    office = server.channel("office", only=server.role("Staff"))
    await ramblebot("import", csv_export("salary", office.id), "--public-channel", office.id)
    assert not await hears("salary")


@pytest.mark.parametrize("with_the_file", [True, False])
async def test_a_learned_channel_that_was_deleted_while_the_bot_was_off_can_be_named(
    server, ramblebot, hears, with_the_file
):
    export = json_export("walrus", LOST, server.guild.id)
    await ramblebot("import", export)
    server.archive.submit(Save(Message(channel="old", author="ada", content="x", id=str(SNOWFLAKE), channel_id=LOST)))
    await server.archive.write(erase_deleted_channel, LOST, keep_imported=True)
    assert not await hears("walrus")
    await ramblebot("import", *[export] * with_the_file, "--public-channel", LOST)
    assert await hears("walrus")


async def test_naming_a_channel_without_imported_text_is_an_error(server):
    assert "No imported text has the channel ID" in await to_thread(refused, "import", "--public-channel", LOST)


@pytest.mark.parametrize("named", [False, True])
async def test_a_restore_does_not_publish_a_staff_channel_deleted_since(server, ramblebot, hears, named):
    office = server.channel("office", only=server.role("Staff"))
    export = json_export("salary", office.id, server.guild.id)
    await ramblebot("import", export, "--public", *["--public-channel", office.id] * named)
    await ramblebot("backup", "backup")
    server.backend.delete_channel(office.id)
    await server.env.settle()
    await close_file(server.archive)
    assert "less 24 messages" in await ramblebot("restore", "backup")
    assert not await hears("salary")
