from hypothesis import given
from hypothesis import strategies as st

from bot.text.splitting import split_text


def test_long_text_is_cut_between_sentences():
    assert split_text("One two three. Four five six seven.", 25) == ["One two three.", "Four five six seven."]


def test_whole_lines_are_kept_on_request():
    text = "One two three\nFour. Five six seven"
    assert split_text(text, 25) == ["One two three\nFour.", "Five six seven"]
    assert split_text(text, 25, whole_lines=True) == text.split("\n")


def test_a_spoiler_stays_hidden_across_a_cut():
    pieces = split_text("||" + "He dies. " * 600 + "Yes.||", 2000)
    assert len(pieces) == 3
    assert all(piece[:2] == piece[-2:] == "||" and len(piece) <= 2000 for piece in pieces)


@given(st.text("ab. \n。", max_size=200), st.integers(1, 40), st.booleans())
def test_pieces_fit_and_lose_nothing(text, limit, whole_lines):
    pieces = split_text(text, limit, whole_lines=whole_lines)
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
