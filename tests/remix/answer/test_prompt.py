import pytest

from bot.remix.answer.prompt import is_open_talk, parse_prompt
from bot.remix.answer.sentences import list_terms
from bot.text.lexer import WORDS


@pytest.mark.parametrize(
    ("text", "fitting", "unfitting"),
    [
        ("<@1> THX!!", "no problem", "yes"),
        ("hi, is the oven on?", "nope", "hello"),
        ("Why is it locked? Sorry to ask.", "because", "no worries"),
        ("hello there", "hey", "bye"),
        ("I don’t care, I can’t go", "me neither", "thanks"),
    ],
)
def test_what_a_message_does_decides_how_its_answer_opens(text, fitting, unfitting):
    openings = parse_prompt(text).act.openings
    assert list_terms(WORDS.phrase(fitting)) in openings and list_terms(WORDS.phrase(unfitting)) not in openings


@pytest.mark.parametrize("text", ["", "onko sauna lämmin?", "今日は寒いですね", "🙂"])
def test_other_languages_have_no_act(text):
    assert parse_prompt(text).act is None


@pytest.mark.parametrize("text", ["", "?play some jazz", "t!rank", "https://example.com/a", "<@5> skip", "||ending||"])
def test_commands_links_and_words_to_one_person_are_not_open_talk(text):
    assert not is_open_talk(text) and is_open_talk(f"look at this {text}")
