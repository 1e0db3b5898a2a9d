import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.catalogue import COMMANDS
from bot.errors import Refusal
from bot.framework.arguments.options import OPTIONS, take_options
from bot.framework.arguments.parsing import after_prefix, parse
from bot.framework.declaration import Access


@pytest.mark.parametrize(
    ("line", "name", "text"),
    [
        ("  TellMe   about\n“tea” ?", "tellme", 'about "tea"'),
        ("tell me about tea？", "tellme", "about tea"),
        ("opt-in", "optin", ""),
        ("help?", "help", ""),
        ("set prefix ?", "set", "prefix ?"),
    ],
)
def test_case_spaces_quotes_and_a_question_mark_make_no_difference(line, name, text):
    assert parse(line, COMMANDS) == (COMMANDS[name], text)


@pytest.mark.parametrize("line", ["", "play despacito", "rambles", "mimic2", "help-me"])
def test_other_bots_commands_are_not_ours(line):
    assert parse(line, COMMANDS) is None


def test_a_prefix_is_found_in_any_case_and_an_empty_one_never():
    assert after_prefix(" RB.help", "rb.") == "help"
    assert after_prefix("help", "") is None


def test_switches_and_guesses_do_not_count_as_remixes():
    found = [parse(line, COMMANDS).command.access for line in ("mimic off", "mimic offa", "quiz 2", "quiz")]
    assert found == [Access.ESSENTIAL, Access.REMIX, Access.MEMBER, Access.REMIX]


def test_a_slash_command_becomes_the_typed_one():
    line = COMMANDS["mimic"].line({"user": "<@5>", "about": "tea", "start": 'so “very” "odd"', "order": 3})
    text, options = take_options(parse(line, COMMANDS).text, OPTIONS)
    assert (text, options.values) == ("<@5> about tea", {"start": "so very odd", "order": 3})


_PIECES = st.sampled_from([*(f" {name}:" for name in OPTIONS), *'"[] ', "2024-", "9" * 30]) | st.text(max_size=5)


@given(st.sampled_from(sorted(COMMANDS)), st.lists(_PIECES, max_size=12))
def test_any_text_is_parsed_or_refused(name, pieces):
    parsed = parse(f"{name} {''.join(pieces)}", COMMANDS)
    assert parsed.command.name == name
    try:
        _, options = take_options(parsed.text, parsed.command.options)
    except Refusal:
        return
    assert options.values.keys() <= set(parsed.command.options)
