import itertools
import struct

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.text import tokens as tokens_module
from bot.text.balance import is_balanced
from bot.text.kinds import VISIBLE, Kind
from bot.text.lexer import WORDS, derive
from bot.text.tokens import join, split_chunk
from bot.text.units import make_letter_lexer, train_subword_lexer

AWKWARD = [
    *"ab Z09\n\t.,:;!?'’\"()[]*_~`|<>@#/\\-+\0\x01\u200d\ufe0f😀漢のിക",
    "||",
    "```",
    "http://",
    "'s",
    "<@1>",
    "e.g.",
]
any_text = st.text() | st.lists(st.sampled_from(AWKWARD), max_size=40).map("".join)


def texts_of(message):
    return [token.text for token in WORDS.tokens(message) if token.kind in VISIBLE]


@pytest.mark.parametrize(
    "whole",
    [
        *("snake_case", "c++", "C#", "1.2.3", "v2.0-rc1", "don't", "it's", "apt-get", "/etc/fstab", "--force", "1,000"),
        *("👨‍👩‍👧", "👍🏽", "🇫🇮", "1️⃣", "<:party_parrot:123456789012345678>", "<a:spin:123456789012345678>"),
        *("<@123456789012345678>", "<@&123456789012345678>", "<#123456789012345678>", "<t:1700000000:R>"),
        *(":)", ":-(", ";P", "xD", "<3", "^_^", "¯\\_(ツ)_/¯", "किताब", "കേരളത്തിന്റെ", "كِتَاب", "привет"),
    ],
)
def test_stays_whole(whole):
    assert texts_of(f"see {whole} now") == ["see", whole, "now"]


def test_punctuation_and_the_possessive_are_tokens_and_rejoin_as_written():
    message = 'Gerald\'s jar (the "big" one) is, well... *alive*!'
    assert texts_of(message)[:5] == ["Gerald", "'s", "jar", "(", "the"]
    assert join(WORDS.tokens(message)) == message


def test_scripts_without_spaces_split_into_characters_and_sentences():
    assert [token.text for token in WORDS.tokens("猫が好き。犬も")] == [*"猫が好き。", "", *"犬も"]


def test_an_abbreviation_does_not_end_a_sentence():
    kinds = [token.kind for token in WORDS.tokens("Ask Dr. Wren, e.g. today. Then rest")]
    assert kinds.count(Kind.BREAK) == 1


def test_case_and_curly_apostrophes_do_not_change_a_code():
    assert WORDS.pack("DON’T Shout") == WORDS.pack("don't shout")


@pytest.mark.parametrize(
    "unused",
    [
        "```py\nimport telltale\n```",
        "```telltale",
        "> telltale was said",
        ">>> quoted\ntelltale too",
        "2024-01-02 10:11:12 telltale started",
        "[12:01] <bob> telltale",
        'File "telltale.py", line 3',
        "ERROR: telltale failed",
        '{"telltale": 1}',
        "root@box:~# telltale",
        "---- telltale ----",
        *("!telltale now", "?telltale", ".telltale", "$telltale", "t!telltale", "/telltale now"),
    ],
)
def test_code_quotes_logs_rules_and_commands_are_not_prose(unused):
    assert texts_of(unused) == []


@pytest.mark.parametrize("text", ["wow!the sloth", "~hugs~ for you", "-so the lemur came back for more"])
def test_a_sentence_that_starts_with_a_mark_is_no_command(text):
    assert join(WORDS.tokens(text)) == text


def test_prose_around_them_is_kept():
    assert texts_of("> theirs\n# My heading\n- my point ```code``` after") == ["My", "heading", "my", "point", "after"]
    assert texts_of("read [the guide](https://example.org/a) first") == ["read", "the", "guide", "first"]


@pytest.mark.parametrize(
    ("text", "balanced"),
    [
        ("see [hard links] and **bold** `code`", True),
        ("fine :) (really)", True),
        ("the dogs' dinner", True),
        ("see [hard links", False),
        ("wrong (kind]", False),
        ("**half bold", False),
        ('a " b', False),
    ],
)
def test_balance(text, balanced):
    assert is_balanced(WORDS.tokens(text)) is balanced


@given(any_text)
def test_stored_codes_match_the_tokens_that_spell_them(text):
    tokens = WORDS.tokens(text)
    assert derive(text)[0] == WORDS.pack(text) == struct.pack(f"<{len(tokens)}I", *(token.code for token in tokens))
    assert all(token.kind is not Kind.HEADER for token in tokens)


@given(st.from_regex(r"[A-Za-z][A-Za-z0-9]{1,13}[,:.!?]?", fullmatch=True))
@example("xD")
@example("Mrs.")
@example("vs.")
def test_the_quick_path_agrees_with_the_scanner(chunk):
    assert split_chunk(chunk) == tokens_module._add_breaks(list(tokens_module._scan(chunk)))


@given(st.lists(st.from_regex(r"[(\"]?[a-zäя]{1,8}('s)?[)\"]?[,.!]?", fullmatch=True), min_size=1, max_size=12))
def test_plain_prose_rejoins_exactly_in_every_unit(chunks):
    text = "so " + " ".join(chunks)
    assert join(WORDS.tokens(text)) == join(make_letter_lexer().tokens(text)) == text


def test_subwords_rejoin_exactly_and_share_endings():
    words = [
        stem + ending for stem in ("talo", "auto", "koulu", "kirja", "metsä") for ending in ("ssa", "lla", "ssamme")
    ]
    lexer = train_subword_lexer([" ".join(words)])
    text = "Talossa ja autossa, İİ uusi."
    assert join(lexer.tokens(text)) == text
    assert any(token.kind is Kind.PIECE for token in lexer.tokens(text))


def test_all_spellings_of_a_word_have_the_pieces_that_its_code_maps_to():
    texts = ["ആണ് ആണ്\u200c ആക്\u200cസസ് ആക്സസ്", "Kırmızı KIRMIZI İyi iyi", "Straße, ёлка esim. елка", "كَتَبَ كتب"]
    for lexer in make_letter_lexer(), train_subword_lexer(texts):
        pieces = lexer.map_to_pieces(texts)
        for text in texts:
            mapped = [piece for word in WORDS.tokens(text) for piece in pieces.get(word.code, [word.code])]
            assert mapped == [token.code for token in lexer.tokens(text)]
            assert join(lexer.tokens(text)) == text


def test_the_short_cut_for_simple_chunks_gives_what_the_scanner_does():
    marks = ["", ":", *map("".join, itertools.product(',;.!?)"”`*', repeat=2)), "...", '.")']
    words = ["the", "Herons", "goin", "42", "b52", "8D", "oO", "Mr", "xD", "A1b2C3d4E5f6G7"]
    for chunk in map("".join, itertools.product(["", "(", '"', "“", "`", "*"], words, marks)):
        scanned = WORDS.phrase(f"\u200b{chunk}")  # the invisible character keeps it from being simple
        assert WORDS.phrase(chunk) == scanned
        assert derive(f"so {chunk}") == derive(f"so \u200b{chunk}")
