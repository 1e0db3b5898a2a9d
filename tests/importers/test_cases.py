"""Files as programs write them, each of which stands for a kind. All are model-written."""

import json
from asyncio import to_thread
from pathlib import Path

import pytest

from bot.archive.importing import import_messages
from bot.errors import UnreadableFile
from bot.importers.chat.logs.user_pattern import EXAMPLE
from bot.importers.dates import parse_moment
from bot.records import ChannelKind, Message
from tests.cli.command import exported, imported, refused, run
from tests.importers.samples import CASES, at, read_all

# The authors, the time of the first message, and the number of messages.
READ = {
    "array.json": ({"Wren", "Tobin"}, at(2024, 3, 14, 20), 2),
    "chatterino-2024-03-14.log": ({"wren", "tobin"}, at(2024, 3, 14, 19, 0, 9), 3),
    "eggdrop.log": ({"wren", "tobin"}, at(2021, 3, 14, 0, 2), 3),
    "element.json": ({"wren"}, at(2024, 3, 14, 20, 0, 9), 1),
    "line.txt": ({"Wren", "Tobin"}, at(2024, 3, 14, 20), 2),
    "messenger.json": ({"Wren", "Zoë"}, at(2024, 3, 14, 20, 0, 9), 2),
    "slack-guest": ({"Wren", "Tobin Guest"}, at(2024, 3, 14, 20, 0, 10), 3),
    "spaces.jsonl": ({"Wren", "Tobin"}, at(2024, 3, 14, 20), 2),
    "telegram-namesakes.json": ({"Wren", "Wren (22222)"}, at(2024, 3, 14, 20), 2),
    "twitch-justlog.txt": ({"wren", "tobin"}, at(2024, 3, 14, 20, 0, 9), 2),
    "twitch-utc.txt": ({"wren", "tobin"}, at(2024, 3, 14, 20, 0, 9), 3),
    "whatsapp-event.txt": ({"Wren"}, at(2025, 3, 14, 20), 1),
    "whatsapp-old-ios.txt": ({"Wren", "Tobin"}, at(2016, 3, 14, 20, 0, 9), 2),
    "whatsapp-thai-ios.txt": ({"Wren", "Tobin"}, at(2024, 3, 14, 20, 0, 1), 2),
    "whatsapp-thai-short-year.txt": ({"Wren", "Tobin"}, at(2024, 3, 14, 20), 2),
}
READ_DIFFERENTLY_BY_0_1_0 = [
    *("eggdrop.log", "line.txt", "slack-guest", "spaces.jsonl", "telegram-namesakes.json"),
    *("twitch-justlog.txt", "whatsapp-event.txt", "whatsapp-thai-short-year.txt"),
]


@pytest.fixture
async def upgraded(archive):
    """An archive with what 0.1.0 exported after importing the cases."""
    messages = []
    for row in map(json.loads, (CASES / "as-read-by-0.1.0.jsonl").read_text(encoding="utf-8").splitlines()):
        sent_at = round(parse_moment(row.pop("timestamp"), None).timestamp() * 1000)
        messages.append(Message(sent_at=sent_at, kind=ChannelKind(row.pop("kind", "chat")), **row))
    await import_messages(archive, messages, "0.1.0")


@pytest.mark.parametrize("name", READ)
def test_a_chat_is_read_with_its_authors_and_times(name):
    messages, _ = read_all(CASES / name)
    assert ({message.author for message in messages}, messages[0].sent_at, len(messages)) == READ[name]
    assert len({message.channel for message in messages}) == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [("element.txt", "--pattern"), ("signal-sigtop.txt", "chat log"), ("tweets.js", "data or a script")],
)
def test_any_other_chat_is_refused_with_the_cause(name, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_all(CASES / name)


def test_the_pattern_that_a_refusal_suggests_works():
    summary = imported(CASES / "element.txt", "--pattern", EXAMPLE)
    assert (summary["added"], summary["authors"], summary["reasons"]) == (3, 2, {"line before the first message": 1})


def test_what_0_1_0_read_differently_is_not_stored_twice(upgraded):
    before = exported()
    assert imported(*(CASES / name for name in READ_DIFFERENTLY_BY_0_1_0))["added"] == 0
    assert [row["content"] for row in exported()] == [row["content"] for row in before]
    assert "--undo 1" in refused("import", CASES / "element.txt", "--pattern", EXAMPLE)


async def test_an_erasure_under_the_name_that_0_1_0_gave_holds(upgraded):
    await to_thread(run, "chat", "!forget U9 confirm")
    assert not any("photo" in row["content"] for row in await to_thread(exported))
    assert (await to_thread(imported, CASES / "slack-guest"))["added"] == 0


def write_chat(name, texts):
    Path(name).write_text("".join(f"18/03/2022, 14:{10 + n} - {text}\n" for n, text in enumerate(texts)))
    return name


def test_a_later_export_under_another_name_adds_only_what_is_new():
    texts = [f"{'Ann' if n % 4 else 'Bob'}: line {n}" for n in range(30)]
    imported(write_chat("WhatsApp Chat with Choir.txt", texts[:16]))
    run("chat", "!forget Ann confirm")
    assert imported(write_chat("backup.txt", texts))["added"] == 4
    assert {row["channel"] for row in exported()} == {"Choir"}


def test_chats_that_share_a_greeting_stay_apart():
    imported(write_chat("choir.txt", ["Ann: happy new year", "Bob: and to you"]))
    assert imported(write_chat("family.txt", ["Ann: happy new year", "Cy: cheers"]))["added"] == 2


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.md"])
@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff", "[]"])
def test_an_empty_file_is_an_error_unless_it_lies_in_a_folder(save, name, content):
    with pytest.raises(UnreadableFile, match="the file is empty"):
        read_all(save(content, name))
    assert len(read_all(save("<ann> hi\n", "b.log").parent)[0]) == 1


def test_erasing_a_name_leaves_a_namesake_alone(save):
    def write_export(count):
        entry = {"type": "message", "from": "Ann", "date": "2022-03-18T14:00:00"}
        entries = [entry | {"id": n, "from_id": f"user1000{n % 2}", "text": f"line {n}"} for n in range(count)]
        return save({"name": "Choir", "type": "private_group", "id": 1, "messages": entries}, "result.json")

    imported(write_export(2))
    run("chat", "!forget Ann confirm")
    imported(write_export(4))
    assert [row["content"] for row in exported()] == ["line 1", "line 3"]
