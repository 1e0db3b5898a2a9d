"""Quotes, abbreviations and blocks outside English. The samples are model-written."""

from pathlib import Path

import pytest

from bot.archive.importing import import_messages
from bot.importers import Reading, ReadOptions
from bot.text.balance import is_balanced
from bot.text.blocking.blocklist import Blocklist
from bot.text.kinds import Kind
from bot.text.lexer import WORDS, derive
from bot.text.tokens import fold, join

CASES = Path(__file__).parent / "cases"


async def load(operator, case):
    await import_messages(operator.archive, Reading([CASES / f"{case}.csv"], ReadOptions()), "test")


def count_sentences(text):
    tokens = WORDS.tokens(text)
    assert join(tokens) == text
    return 1 + sum(token.kind is Kind.BREAK for token in tokens[:-1])


@pytest.mark.parametrize(
    "marks",
    [
        "“ ”",
        "„ “",
        "„ ”",
        "” ”",
        "» «",
        "« »",
        "» »",
        "‚ ‘",
        "› ‹",
        "‹ ›",
        '„ "',
        "«\xa0 \xa0»",
        "»\xa0 \xa0«",
        "¿ ?",
        "¡ !",
    ],
)
def test_each_way_to_quote_pairs_up(marks):
    opener, closer = marks.split(" ")
    assert is_balanced(WORDS.tokens(f"so {opener}one two{closer}, three"))
    assert not is_balanced(WORDS.tokens(f"so {opener}one two, three"))


@pytest.mark.parametrize(
    "text", ['צה"ל הודיע "כן"', "他说：“你好。”然后走了", "sie rief „»halt!« und ‚weg‘“.", "(»ja«) und „gut 😀“"]
)
def test_quotes_pair_up_inside_a_chunk(text):
    assert is_balanced(WORDS.tokens(text))


@pytest.mark.parametrize(
    "text",
    [
        *("ich kaufe z. B. Äpfel bzw. Birnen", "am 3. Mai um ca. 20 Uhr", "d.h. Hauptstr. 5 (ggf. Nr. 7)"),
        *("vi a la Sra. López en EE.UU. ayer", "chez Mme. Durand, av. Foch", "ho visto il Dott. Rossi ieri"),
        *("otetaan esim. Ville 5. päivä", "neem bijv. Jan mee", "vi tar t.ex. Lisa", "живу на ул. Мира, т. е. рядом"),
        *(
            "weź np. Adama",
            "bugün 3. Kat boş",
            "o godz. 5 w parku",
            "maitoa ym. muuta",
            "we flew to St. Louis with Ms. Lee and the dog",
        ),
    ],
)
def test_an_abbreviation_or_ordinal_ends_no_sentence(text):
    assert count_sentences(text) == 1


@pytest.mark.parametrize(
    "text",
    [
        *("I have 3. Take one", "it is plan b. sorry", "das war 2019. Dann kam er", "todo bien. Vamos"),
        *("ich weiß es. Danke", "Բարեւ։ Ինչպես ես", "ሰላም ነው። ደህና ነኝ", "میں ٹھیک ہوں۔ شکریہ"),
    ],
)
def test_other_stops_still_do(text):
    assert count_sentences(text) == 2


@pytest.mark.parametrize(("one", "other"), [("KIRMIZI", "kırmızı"), ("Işık", "ışık"), ("İyi", "iyi"), ("¿qué", "qué")])
def test_spellings_of_one_word_share_a_code_and_a_term(one, other):
    assert derive(one) == derive(other)


def test_a_name_folds_as_it_did_when_its_opt_out_was_stored():
    assert fold("Işıl") == "işıl"


@pytest.mark.parametrize(
    ("entry", "text", "blocked"),
    [
        *(("커피", "커피를 마셨어", True), ("قهوة", "شربت القهوة", True), ("القهوة", "بالقهوة", True)),
        *(("קפה", "הקפה חם", True), ("кошка", "с кошками", True), ("കേരളം", "കേരളത്തിൽ", True)),
        *(("kitap", "bu kitabı aldım", True), ("okul", "bu okulların", True), ("kırmızı", "KIRMIZI", True)),
        *(("päivä", "ei päivässä", True), ("Katze", "ich mag Katzen", True), ("γατα", "γ α τ α", True)),
        *(("grill", "we grilled it", True), ("grill", "gr1lled", True), ("bad goose", "bad gooses", True)),
        *(("kawa", "nie ma kawy", True), ("kot", "jest z kotem", True), ("kot", "to nie kotlet", False)),
        *(("قهوة", "شربت قهوتي", True), ("السيارة", "بسيارتي", True), ("كتاب", "لكتابه", True)),
        *(("קפה", "חזרתי מקפה", True), ("בית", "ומהבית", True), ("kutya", "nem a kutyát", True)),
        *(("butt", "the butter", False), ("hell", "hello", False), ("개", "개인", False), ("1337", "1330", False)),
    ],
)
def test_a_block_covers_the_forms_that_a_topic_finds(entry, text, blocked):
    assert Blocklist([entry]).blocks(text) is blocked


def test_the_historys_language_counts_where_a_sentence_shows_none():
    assert Blocklist(["talo"]).blocks("talossa", "finnish")
    assert not Blocklist(["talo"]).blocks("talossa")


async def test_a_quotation_is_remixed_whole(operator):
    await load(operator, "quotes-non-english")
    replies = await operator.many("!tellme about Katze", 5)
    assert all(reply.count("„") == reply.count("“") > 0 for reply in replies)


async def test_so_is_one_between_spaced_guillemets(operator):
    await operator.add(
        "sie rief » die Katze ist weg « und lief in den Garten hinaus zu den Kindern",
        "wir gehen morgen in den Garten und pflanzen dort die neuen Tomaten",
    )
    assert all("» die Katze ist weg «" in reply for reply in await operator.many("!tellme about Katze", 5))


async def test_a_spanish_question_is_remixed_whole(operator):
    await operator.add(
        "¿Dónde está el gato que duerme en la cocina de mi abuela?",
        "¿Quién dejó las llaves en la cocina del piso nuevo?",
        "mañana comemos todos en la cocina con los vecinos",
    )
    assert all(reply[0] + reply[-1] == "¿?" for reply in await operator.many("!tellme about gato", 5))


async def test_no_remix_starts_or_stops_at_an_abbreviation(operator):
    await load(operator, "abbreviations-non-english")
    for reply in await operator.many("!tellme about Äpfel", 5):
        assert "ich kaufe z. B. Äpfel" in reply and not reply.endswith("bzw.")


async def test_turkish_capitals_are_found_and_blocked(operator):
    await load(operator, "turkish-i")
    assert "KIRMIZI" in await operator.ask("!tellme about kırmızı")
    await operator.ask("!block kırmızı")
    assert not any("KIRMIZI" in reply for reply in await operator.many("!ramble", 10))


async def test_a_blocked_word_is_not_said_with_a_particle(operator):
    await load(operator, "block-narrower-than-topic")
    assert "커피를" in await operator.ask("!tellme about 오늘")
    await operator.ask("!block 커피 قهوة")
    for topic in ("오늘", "أحب"):
        reply = await operator.say(f"!tellme about {topic}")
        assert "커피" not in reply.text and "قهوة" not in reply.text


async def test_a_join_spells_no_blocked_word(operator):
    await load(operator, "block-spelt-out")
    ask = '!ramble start:"that soup was g"'
    assert any("g r i l l" in reply for reply in await operator.many(ask, 10))
    await operator.ask("!block grill")
    for seed in range(10):
        assert "g r i l l" not in (await operator.say(f"{ask} seed:{seed}")).text
