import pytest

from bot.remix.answer.sentences import find_address
from bot.text.lexer import WORDS
from bot.text.tokens import join


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("bob: try it", "try it"),
        ("bob_: try it", "try it"),
        ("<@12> <@13>, try it", "try it"),
        ("@bob try it", "try it"),
        ("Mary Ann, try it", "try it"),
        ("well, try it", "well, try it"),
        ("my advice: try it", "my advice: try it"),
        ("<@12>", ""),
    ],
)
def test_an_address_is_found_and_nothing_else(text, rest):
    tokens = WORDS.tokens(text)
    assert join(tokens[find_address(tokens, frozenset({"mary ann"})) :]) == rest
