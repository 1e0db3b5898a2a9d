import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.lexer import WORDS, derive
from bot.text.secrets import contains_secret
from bot.text.tokens import join


def kept(message):
    return join(WORDS.tokens(message))


# Put together here, so that no scanner takes this file for a leak.
KEYS = [
    "sk-" + "live-" + "a1B2c3D4",
    "ghp" + "_" + "a1B2" * 9,
    "AKIA" + "QWERTYUIOPASDFGH",
    "MTA5" + "ODc2NTQzMjEwOTg3NjU0.GaBcDe." + "x9Y_" * 7,
    "deadbeef" * 5,
    "123e4567-e89b-12d3-a456-426614174000",
    "qWeRtYuIoPaSdFgHjKlZxC",
]
SECRETS = [
    *("https://example.org/a?b=c", "<https://example.org>", "www.example.nu", "example.com", "foo.zz/path"),
    *("discord.gg/abcdef", "discord.com/invite/abc", "steam://run/1", "ada@example.org", "ada+x@mail.example.zz"),
    *("192.168.1.20", "10.0.0.1:8080", "2001:db8::1", "fe80:0:0:0:202:b3ff:fe1e:8329", "aa:bb:cc:dd:ee:ff"),
    *("+1 (555) 123-4567", "555-123-4567", "555.123.4567", "07700 900123", "+44 20 7946 0958", "5551234567"),
    *("555-1234", "06 12 34 56 78", "4111 1111 1111 1111", "password: hunter2", *KEYS),
    *("7XK2P-QW9RT-ZB4MN", "password:\nhunter2", "pw: hunter", "password is hunter2", ".gg/raid", "play.example.pro"),
    *("mc.example.zzz:25565", "example.pl", "bob[at]example[.]zz", "555•123•4567", "06.12345678"),
]


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("frame", ["reach {} today", "reach ({}), today", "reach **{}** today", "reach\n{}\ntoday"])
def test_a_secret_leaves_nothing_behind(secret, frame):
    assert kept(frame.format(secret)).replace("*", "").strip("()").split() in (
        ["reach", "today"],
        ["reach", "(", "today"],
    )
    assert derive(frame.format(secret))[1].split() == ["reach", "today"]
    assert contains_secret(frame.format(secret))


@pytest.mark.parametrize(
    "harmless",
    [
        "2018-06-05",
        "1939-1945",
        "3.14159265",
        "1000000",
        "1,234,567",
        "2.6.32-21",
        "setup.py",
        "std::cout",
        "12:30",
        "x86_64",
    ],
)
def test_ordinary_numbers_and_names_stay(harmless):
    assert kept(f"about {harmless} today") == f"about {harmless} today"


def test_a_password_under_a_bold_label_is_cut():
    assert "hunter" not in kept("so **password:** hunter today")


def test_a_link_in_unspaced_text_costs_only_its_own_sentence():
    assert kept("猫が好き。詳細はhttps://example.org/猫です") == "猫が好き。"


@pytest.mark.parametrize(
    "message",
    [
        "so ||telltale|| ends",
        "so ||one|| and ||telltale\nover lines|| ends",
        "so `a || b` and ||telltale|| ends",
        "so \\|| and ||telltale|| ends",
        "so |||telltale||| ends",
        "so ||a `||` telltale|| ends",
        "> quoted ||across\ntelltale|| ends",
        "so [||telltale||](https://example.org) ends",
    ],
)
def test_the_inside_of_a_spoiler_is_never_kept(message):
    assert "telltale" not in kept(message) + derive(message)[1]


def test_text_between_two_spoilers_is_kept():
    assert kept("a ||x|| between ||y|| z") == "a between z"


@given(*[st.text("ab |`\\\n>*", max_size=12)] * 2)
def test_no_surroundings_reveal_a_spoiler(before, after):
    assert "telltale" not in kept(f"{before}||telltale||{after}")
