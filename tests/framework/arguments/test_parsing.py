import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.options import OPTIONS, Options
from bot.framework.arguments.parsing import Invocation, parse_fields, parse_line, strip_prefix
from bot.framework.declaration import Access, list_top_level


@pytest.mark.parametrize(
    ("line", "name", "values"),
    [
        ("  TellMe   about\n“tea” ?", "tellme", {"about": '"tea"'}),
        ("tell me about tea？", "tellme", {"about": "tea"}),
        ("tellme things about tea", "tellme", {"about": "things about tea"}),
        ("mimic ada and bob ABOUT talk about tea", "mimic", {"user": "ada and bob", "about": "talk about tea"}),
        ("opt-in", "optin", {}),
        ("help?", "help", {}),
        ("set prefix ?", "set", {"name": "prefix", "value": "?"}),
    ],
)
def test_case_spaces_quotes_and_a_question_mark_make_no_difference(line, name, values):
    assert parse_line(line, COMMANDS) == Invocation(name, values)


@pytest.mark.parametrize("line", ["", "play despacito", "rambles", "mimic2", "help-me"])
def test_other_bots_commands_are_not_ours(line):
    assert parse_line(line, COMMANDS) is None


def test_a_prefix_is_found_in_any_case_and_an_empty_one_never():
    assert strip_prefix(" RB.help", "rb.") == "help"
    assert strip_prefix("help", "") is None


def test_switches_and_guesses_do_not_count_as_remixes():
    lines = ("mimic off", "mimic offa", "quiz 2", "quiz")
    found = [COMMANDS[parse_line(line, COMMANDS).name].access for line in lines]
    assert found == [Access.ESSENTIAL, Access.REMIX, Access.MEMBER, Access.REMIX]


def test_a_slash_command_means_the_same_as_the_typed_one():
    fields = {"user": "<@5>", "about": "tea", "start": "so very", "order": 3, "tts": "yes"}
    typed = parse_line('mimic <@5> about tea start:"so very" order:3 tts:on', COMMANDS)
    assert parse_fields(COMMANDS["mimic"], fields, COMMANDS) == typed
    assert typed.options == Options(start="so very", order=3, tts=True)


@pytest.mark.parametrize("text", ["check in: goose", "about time", "words:3", "a about b"])
def test_a_slash_value_stays_in_its_field(text):
    fields = {"user": text, "about": text}
    assert parse_fields(COMMANDS["mimic"], fields, COMMANDS) == Invocation("mimic", fields)


_PIECES = st.sampled_from([*(f" {name}:" for name in OPTIONS), *'"[] ', "2024-", "9" * 30]) | st.text(max_size=5)


@given(st.sampled_from([command.name for command in list_top_level(COMMANDS)]), st.lists(_PIECES, max_size=12))
def test_any_text_is_parsed_or_refused(name, pieces):
    invocation = parse_line(f"{name} {''.join(pieces)}", COMMANDS)
    command = COMMANDS[COMMANDS[invocation.name].top_name]
    assert command.name == name
    assert msgspec.to_builtins(invocation.options).keys() <= {*command.options, "min_words"}
