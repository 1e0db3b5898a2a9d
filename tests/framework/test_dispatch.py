import random
from dataclasses import replace

import pytest

from bot.commands.catalogue import COMMANDS
from bot.demo.tour import load_demo
from bot.errors import ArchiveBusy
from bot.framework.arguments.options import OPTIONS
from bot.framework.declaration import Access, list_top_level
from bot.settings import Settings
from bot.terminal import as_text

_LINES = 300
_WORDS = [
    *"about me my otto dex wren goose printer the all here off on with from haiku who real reveal".split(),  # noqa: SIM905
    *("[The Goose]", "[potions]", "[]", "[", '"', '""', "#general", "#staff", "<#11>", "<#0>", "<@7>", "<@&2>", "@"),
    *(f"<@{'9' * 19}>", f"<#{'9' * 19}>", "9" * 40, "0", "1", "-1", "²", "٣", "2%", "every 1h", "daily 9:00", "cron"),
    *("'", "*", "%", "\\", "`", "||", "(", ",", "?", "...", "NEAR(", "a OR b", "' OR 1=1 --", "\0", "\ud800", "\u202e"),
    *("😀", "猫", "привет", "İ", "ſ", "ß", "\u0301", "\u200d", "<:x:1>", "https://example.org", "a" * 199, "c++", ":)"),
    *("timezone", "roles", "commands", "channels", "writeups"),
]
_VALUES = {
    "from": ["otto", "wren", "me", "<@7>"],
    "in": ["general", '"The Goose"', "potions", "<#11>"],
    "after": ["1900", "2026-01-05", "9999d", "9999w", "today", "2999-12-31"],
    "before": ["1900", "2026-02", "2999", "0d"],
    "start": ["I", '"the goose"', "...", "😀", "zzz"],
    "words": ["1", "2", "3", "5", "30"],
    "paragraphs": ["1", "3"],
    "steps": ["1", "2", "10"],
}


def some_line(rng):
    command = rng.choice([*list_top_level(COMMANDS), *(one for one in list_top_level(COMMANDS) if one.options)])
    example = rng.choice(list(command.usage)).replace("@user", "otto").replace("@a @b", "dex wren")
    parts = [example if rng.random() < 0.5 else command.name, *rng.choices(_WORDS, k=rng.choice([0, 0, 1, 1, 2, 4]))]
    for name in rng.sample(command.options, min(len(command.options), rng.randrange(4))):
        option = OPTIONS[name]
        sensible = _VALUES.get(name) or option.choices or ["1", "2", "3", "4"]
        parts.append(f"{name}:{rng.choice(sensible if rng.random() < 0.9 else _WORDS)}")
    return " ".join(parts)


@pytest.mark.parametrize("history", ["demo", "one line"])
async def test_no_line_makes_something_go_wrong(operator, guild, history):
    if history == "demo":
        await load_demo(operator.archive)
    else:
        await operator.add("the goose", author="otto", channel_id=11)
    rng, answered = random.Random(history), 0
    for _ in range(_LINES):
        line = some_line(rng)
        for reply in (await operator.say("!" + line), await guild.say(line)):
            assert reply.text and "Something went wrong" not in reply.text, ascii(line)
            assert as_text(replace(reply, files=())).encode()
            answered += reply.ok
        if line.startswith(("set", "block", "mimic off")):
            await operator.archive.change_settings(lambda settings: Settings())
            await operator.ask("!mimic on")
    assert answered > _LINES / 4


async def test_managing_needs_manage_server(guild):
    for command in (command for command in list_top_level(COMMANDS) if command.access is Access.MANAGER):
        for line in command.usage:
            assert "needs the Manage Server" in (await guild.say(line, manager=False)).text


async def test_a_fault_is_answered_and_logged_without_what_was_typed(operator, caplog, monkeypatch):
    async def broken(request):
        raise ValueError(request.get("message"))

    monkeypatch.setitem(COMMANDS, "talk", replace(COMMANDS["talk"], run=broken))
    assert "Something went wrong" in await operator.refused("!talk telltale")
    assert "ValueError in talk" in caplog.text and "telltale" not in caplog.text


async def test_help_covers_every_command_and_option(operator):
    overview, options = await operator.ask("!help"), await operator.ask("!help options")
    for name, command in COMMANDS.items():
        assert f"`!{command.top_name}" in overview
        assert COMMANDS[command.top_name].summary in await operator.ask(f"!help !{name.upper()}")
    assert all(f"`{name}:" in options for name in OPTIONS)
    assert (await operator.ask("!help order:")).startswith("`order:3`")
    assert "no such command" in await operator.refused("!help dance")


async def test_a_fault_is_told_apart_from_a_refusal(operator, monkeypatch):
    async def locked():
        raise ArchiveBusy("The archive is locked.")

    assert not (await operator.say("!tellme")).failed
    monkeypatch.setattr(operator.terminal.guild.archive, "load_settings", locked)
    assert (await operator.say("!tellme")).failed
