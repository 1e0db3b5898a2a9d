import pytest

from bot.text.mentions import Mention, MentionKind, parse_id, parse_mention, split_leading_mention


@pytest.mark.parametrize(("sign", "kind"), [("@", "USER"), ("@!", "USER"), ("@&", "ROLE"), ("#", "CHANNEL")])
def test_each_sign_has_its_kind(sign, kind):
    assert parse_mention(f"<{sign}12>") == Mention(MentionKind[kind], 12)
    assert parse_id(f"<{sign}12>", MentionKind.USER) == (12 if kind == "USER" else None)


@pytest.mark.parametrize("text", ["<@0>", f"<@{1 << 63}>", "<@١٢>", "<#!1>", "<@1> hi", "@1", ""])
def test_anything_else_is_no_mention(text):
    assert parse_mention(text) is None


def test_only_a_leading_mention_is_split_off():
    assert split_leading_mention(" <@5>, a > b") == (Mention(MentionKind.USER, 5), "a > b")
    assert split_leading_mention("hi <@5>") == (None, "hi <@5>")
