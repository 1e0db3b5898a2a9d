import json
import tempfile
from pathlib import Path

import pytest

from bot.config import Config
from bot.demo.tour import demo_terminal, tour
from bot.errors import RamblebotError
from bot.framework.reply import Attachment, Reply
from bot.terminal import Terminal, as_json, as_text


async def test_json_has_the_remix_without_its_label_and_the_messages_own_ids(operator):
    lines = ["My neighbour carries the old kettle down to the river.", "A stranger left the old kettle under our tree."]
    await operator.add(*lines)
    reply = await operator.say("!mimic ada")
    result = json.loads(as_json(reply))
    assert result.keys() == {"ok", "text", "sources"}
    assert (result["ok"], result["text"], sorted(result["sources"])) == (True, reply.text, ["1", "2"])
    assert as_text(reply) == f"🎭 An imitation of ada\n{reply.text}"


@pytest.mark.parametrize("line", ["", "  ", "!", "!dance", "/dance", "!\ud800"])
async def test_what_is_no_command_still_gets_its_line(operator, line):
    assert json.loads(as_json(await operator.say(line))) == {
        "ok": False,
        "text": "That is not a command. `!help` lists them.",
        "sources": [],
    }


async def test_the_prefix_is_optional(operator):
    lines = ("!privacy", "/privacy", "privacy", "@bot privacy", "@Ramblebot: !privacy")
    assert len({await operator.ask(line) for line in lines}) == 1


def test_our_markdown_goes_and_the_authors_stays():
    assert as_text(Reply("**a\\_b**", note="**c**")) == "a_b\n(c)"
    assert as_text(Reply("**a\\_b**", verbatim=True)) == "**a\\_b**"


def test_no_control_character_reaches_the_terminal():
    reply = Reply("a\x1b[2Jb\x07\u202e", label="\x1b]0;x", verbatim=True)
    assert as_text(reply).replace("\n", "").isprintable()
    assert json.loads(as_json(reply))["text"].isprintable()


def test_a_file_is_saved_for_its_owner_alone():
    (name,) = json.loads(as_json(Reply("here", files=(Attachment("a.txt", lambda: b"data"),))))["files"]
    assert Path(name).read_bytes() == b"data" and not Path(name).stat().st_mode & 0o077


async def test_the_channel_says_what_counts_as_here(demo):
    terminal = Terminal(demo.terminal.guild, "#Noding")
    await terminal.check_channel()
    assert "#noding" in (await terminal.say("!whonext")).label
    with pytest.raises(RamblebotError, match="no channel of that name"):
        await Terminal(demo.terminal.guild, "nowhere").check_channel()


async def test_the_tour_is_all_answers_and_keeps_to_its_folder(tmp_path, capsys, monkeypatch):
    replies, say = [], Terminal.say

    async def recording(terminal, line):
        replies.append(await say(terminal, line))
        return replies[-1]

    monkeypatch.setattr(Terminal, "say", recording)
    with tempfile.TemporaryDirectory() as folder:
        async with demo_terminal(folder, Config()) as terminal:
            await tour(terminal)
            assert folder in as_text(await terminal.say("!mydata"))
    assert not list(tmp_path.iterdir())
    assert [reply.text for reply in replies if not reply.ok] == []
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("model-written", "> !tellme about everything2", "> !mimic", "ramble fires"))
