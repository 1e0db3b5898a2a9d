"""Blocking, other spellings, and showing text."""

import pytest

from bot.text.blocking.blocklist import Blocklist
from bot.text.display import defuse_mentions, format_name
from bot.text.spelling import Inflections, list_near_spellings


@pytest.mark.parametrize(
    ("entry", "text", "blocked"),
    [
        ("heck", "What the HECK!", True),
        ("heck", "a heck-load, and heck's bells", True),
        ("heck", "he**ck**", True),
        ("heck", "check the heckler", False),
        ("heck*", "the heckler", True),
        ("*eck", "check it", True),
        ("bad goose", "a bad, goose", True),
        ("bad goose", "a bad grey goose", False),
        ("c++", "in c today", False),
        ("c++", "in C++ today", True),
        ("🦆", "look🦆", True),
        ("👎", "well 👎🏽", True),
        ("a$$", "what an A$$!", True),
        ("a$$", "what a goose", False),
        ("猫が", "黒い猫が好き", True),
        ("猫*好", "黒い猫が好き", True),
    ],
)
def test_blocklist(entry, text, blocked):
    assert Blocklist([entry]).blocks(text) is blocked


@pytest.mark.parametrize(
    ("word", "form", "language"),
    [
        ("running", "runs", "english"),
        ("ponies", "pony", "english"),
        ("talo", "talossa", "finnish"),
        ("кошка", "кошками", "english"),
        ("كتاب", "الكتاب", "english"),
        ("किताब", "किताबें", "english"),
        ("കേരളം", "കേരളത്തിൽ", "english"),
    ],
)
def test_inflections_are_recognised_and_can_be_looked_up(word, form, language):
    forms = Inflections(word, language)
    assert form in forms
    assert form.startswith(tuple(forms.prefixes))
    assert "zebra" not in forms


@pytest.mark.parametrize("typed", ["gose", "gooose", "gosoe", "goise"])
def test_one_slip_away(typed):
    assert "goose" in list_near_spellings(typed)


@pytest.mark.parametrize(
    "name",
    [
        *("discord.gg/abc", "free-nitro.ninja", "nitro.gift", "ada92.com", "www.ada.blue", "ada92@gmail", "10.0.0.1"),
        *("+1 555 123 4567", "call5551234567", "(415) 5501200", "555.123.4567", "Heck", " "),
        *(
            "TheHeckLord",
            "xXheckXx",
            "XxheckxX",
            "BIGheck",
            "BIGHeck",
            "Big2Heck",
            "TheH3ckLord",
            "TheHeck.cool",
            "heck.love",
        ),
    ],
)
def test_an_unsafe_name_is_not_shown(name):
    assert format_name(name, Blocklist(["heck"])) == "someone"


@pytest.mark.parametrize(
    "name",
    [
        *("ada1234567", "Player 1234567", "1234567", "DragonSlayer12345678", "x1_1234567", "thelongestnameever1"),
        *("mr.blue", "cool.cat", "Mr.Pink", "j.green", "mary.love", "its.me", "ada92.ninja", "a.b.cool", "Dr@gon"),
        *("CheckMate", "TheHeckler"),
    ],
)
def test_an_ordinary_name_is_shown(name):
    assert format_name(name, Blocklist(["heck"])) == name.replace("_", r"\_")


def test_names_and_mass_mentions_stay_text():
    assert format_name("*a*_\x1b<@1>", Blocklist([])) == r"\*a\*\_\<@1\>"
    assert "@everyone" not in defuse_mentions("hi @everyone")
