import pytest

from benchmarks.quality.balance import is_balanced


@pytest.mark.parametrize(
    "text",
    [
        'a (b [c] {d}) "e" “f”',
        "fine :) sad :-( wink ;) great:))) (: =] 8-)",
        "(happy :) inside)",
        "see:(the manual)",
        "**bold** *it* _it_ __under__ ~~gone~~ ||secret||",
        "`a(` and ```\n[\n```",
        "don't take the users' 'spare' ‘keys’, get 'em",
        "snake_case nick_ 2 * 3 and *.deb",
        r"\*escaped",
    ],
)
def test_balanced(text):
    assert is_balanced(text)


@pytest.mark.parametrize(
    "text",
    [
        "a (b",
        "a b)",
        ")(",
        "([)]",
        "(an emoticon closes nothing :)",
        'say "hi',
        "say “hi",
        "say 'hi, don't stop",
        "**bold",
        "an *italic start",
        "an _italic start",
        "~~gone",
        "||secret",
        "`code",
        "```block",
    ],
)
def test_unbalanced(text):
    assert not is_balanced(text)
