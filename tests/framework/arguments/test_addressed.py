import pytest

from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.addressed import parse_addressed
from bot.framework.arguments.parsing import parse_line


@pytest.mark.parametrize(
    "line",
    [
        "help me pick a laptop",
        "forget it",
        "forget about it",
        "names are hard",
        "block party tonight?",
        "tell me a joke",
        "tell me why",
        "quiz time!",
        "status report",
        "set me free",
        "learn to spell",
        "share your thoughts",
        "process of elimination",
        "privacy is dead",
        "again with the geese",
        "quiet down",
        "can you swim?",
        "block 3 people are coming",
        "block <@5> he is annoying",
        "Block 56 now",
        "block me",
        "ignore me",
        "forget it.",
        "help them",
        "tell me more",
        "tell me about it",
    ],
)
def test_chat_is_not_a_command(line):
    invocation = parse_addressed(line, COMMANDS, may_manage=True)
    assert invocation is None or (invocation.doubtful and line == "quiet down")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("can you mimic Ada?", "mimic Ada"),
        ("please impersonate the goose", "mimic the goose"),
        ("what can you do?", "help"),
        ("could you tell me something about the moon please", "tellme about the moon"),
        ("tellme abt tea", "tellme about tea"),
        ("tellme tea", "tellme about tea"),
        ("haiku about tea", "poem form:haiku about tea"),
        ("haiku about the kettle", "poem form:haiku about the kettle"),
        ("status please", "status"),
        ("ramble please", "ramble"),
        ("help plz", "help"),
        ("can you imitate ada for me?", "mimic ada"),
        ("forget me please", "forget me please"),
    ],
)
def test_a_command_in_other_words(line, meant):
    assert parse_addressed(line, COMMANDS, may_manage=False) == parse_line(meant, COMMANDS)


def test_every_documented_example_works_after_a_mention_or_asks_first():
    asked = set()
    for line in (line for command in COMMANDS.values() for line in command.usage):
        invocation = parse_addressed(line, COMMANDS, may_manage=True)
        assert invocation and invocation.name == parse_line(line, COMMANDS).name, line
        asked |= {invocation.name} if invocation.doubtful else set()
    assert asked == {"block", "unblock"}


@pytest.mark.parametrize("line", ["pause?", "quiet?", "opt in?", "can you learn here?", "block 56", "learn english"])
def test_a_change_that_may_be_chat_asks_first(line):
    assert parse_addressed(line, COMMANDS, may_manage=True).doubtful


def test_please_can_be_a_topic():
    assert parse_line("tellme about please", COMMANDS).values == {"about": "please"}
