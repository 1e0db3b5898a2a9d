"""Disguised words, and slurs."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.blocking.blocklist import Blocklist
from bot.text.display import format_name

SLURS = Blocklist([], slurs=True)


def decoded(text):
    """Slurs are written in ROT13 here, so that nobody has to read them."""
    return codecs.decode(text, "rot13")


@pytest.mark.parametrize(
    "disguise",
    [
        *(
            "héck",
            "he\u0301ck",
            "HÈÇK",
            "h3ck",
            "H3CK!",
            "h€ck",
            "heck99",
            "xX_h3ck_Xx",
            "h**3**ck",
            "ħeck",
            "ｈｅｃｋ",
        ),
        *("hеck", "hесk", "НЕСK", "ΗΕCK", "hεck", "hecκ", "ʜᴇᴄᴋ", "𝐡𝐞𝐜𝐤", "ⓗⓔⓒⓚ", "🅷🅴🅲🅺", "🇭 🇪 🇨 🇰", "h3сk"),
        *("h̶e̶c̶k̶", "h̷e̷c̷k̷", "h҉e҉c҉k҉", "h̲e̲c̲k̲", "he\u200bck", "he\xadck", "h\u2060eck", "he\u3164ck", "oh\u200bheck"),
        *("heeeeck", "h e c k", "a h-e-c-k", "what the һеск"),
    ],
)
def test_a_disguised_word_is_blocked_in_text_and_names(disguise):
    assert Blocklist(["heck"]).blocks(f"well {disguise} then")
    assert format_name(disguise, Blocklist(["heck"])) == "someone"


@pytest.mark.parametrize(
    ("entry", "text", "blocked"),
    [
        *(("hell", text, True) for text in ("he11", "heII", "helllll", "he|l")),
        *(("ass", text, True) for text in ("a$$", "@ss", "4ss", "a55")),
        *(("ass", text, False) for text in ("455", "45s", "$455", "as", "class")),
        ("shit", "sh!t!", True),
        ("heck*", "h3ckler", True),
        ("bad goose", "b4d g00se", True),
        ("héck", "heck", True),
        ("look", "100k", False),
        ("mail", "mall", False),
        ("mall", "MAIL", False),
        ("1337", "1337", True),
        ("1337", "leet", False),
        ("cop", "убери сор с пола", False),
        ("сор", "the cop", False),
        ("сор", "убери cоp с пола", True),
        ("йод", "иод", False),
        ("мой", "м̶о̶й̶", True),
        ("かき", "かぎ", False),
        ("कम", "काम", False),
        ("us", "go 🇺🇸", False),
        ("🇺🇸", "go 🇺🇸", True),
        ("🇺🇸", "with us", False),
        ("\u200b*", "anything", False),
    ],
)
def test_a_disguise_is_told_from_another_word(entry, text, blocked):
    assert Blocklist([entry]).blocks(text) is blocked


@pytest.mark.parametrize(
    "slur",
    [
        *("avttre", "AVTTREF", "avttnm", "a1tt3e", "a!ttn", "avvvttttre", "a*ttre", "a v t t r e", "ovtavttre42"),
        *("snttbg", "s4tt0gf", "s@t", "sáttbg'f", "ergneq", "ergneqrq", "genaavrf", "xvxrf", "puvax", "cbepu zbaxrl"),
        "arrxrervg",
    ],
)
def test_slurs_are_blocked_only_when_asked(slur):
    assert SLURS.blocks(f"what a {decoded(slur)} there")
    assert not Blocklist([]).blocks(decoded(slur))


@pytest.mark.parametrize(
    "text",
    [
        "fuck this shit, you bastard",
        "Niger and Nigeria snigger at a niggardly niggle in Scunthorpe",
        "a raccoon, a tycoon, spicy fire retardant, gobbledygook and Pakistan",
        *("my Maine Coon", "a chink in the armour", "spic and span", "Dick Van Dyke", "homo sapiens", "doo-wop"),
        *("je suis en retard", "el gato negro", "matematik er mit bedste fag", "er spielt Fagott", "luar negeri"),
        *("menggerakkan", "pakina ja pakitus", "это жидкость", "jap, stimmt"),
    ],
)
def test_swearing_and_innocent_words_stay(text):
    assert not SLURS.blocks(text)


@pytest.mark.parametrize(
    "text",
    [
        *("gung puvax jrnef tynffrf", "lbh snt, fzbxr gung", "gung qlxr qevirf n ina", "lbh pbba, trg bss zl png"),
        *("zl Znvar Pbba ungrf gung pbba", "yr ergneq ergneq", "OvtErgneq", "kKsntKk", "ergneq.ybir"),
    ],
)
def test_only_a_set_phrase_excuses_a_slur(text):
    assert SLURS.blocks(decoded(text))


@given(st.text(), st.text(max_size=8))
def test_no_surroundings_hide_a_blocked_word(text, entry):
    assert Blocklist(["heck", entry], slurs=True).blocks(f"{text} h3ck {text}")
