import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.filters.secrets import contains_secret
from bot.text.lexer import WORDS, derive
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
    *("555-1234", "06 12 34 56 78", "4111 1111 1111 1111", *KEYS),
    *("7XK2P-QW9RT-ZB4MN", "free-nitro.ninja", "пример.рф", "play.example.pro"),
    *("mc.example.zzz:25565", "example.pl", "bob[at]example[.]zz", "555•123•4567", "06.12345678"),
    *("ada92 [at] gmail [dot] com", "ada92 at gmail dot com", "ada.l (at) gmail.com", "ada92 @ gmail . com"),
    *("discord . gg / abc", "discord .gg/abc", "discord. gg/abc", "discord.gg / abc", "discord dot gg slash abc"),
    *("free-nitro [.] ninja", "bit . ly / abc", "ada AT web DOT de"),
    *("(415) 550-1200", "415-550-1200", "020 7946-0950", "8 912 345-67-89", "+49 2000-3000", "06-12-34-56-78"),
    *("2345-6789", "0412 100 000", "8675309", "1-800-500-1000", "06.12.34.56.78", "12 34 56 78"),
    *("free-nitro.zip", "notion.so", "get.sh", "Free-Nitro.Ninja", "amazon.Com", "free-nitro dot ninja", "gg/abcdef"),
    *("ada92@gmail", "ada92 @ yahoo", "ada92 [at] outlook", "ada92 at hotmail.com", "ada92＠web．de", "555-1000"),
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
        *("2024-03-15 10:30", "15.03.2024 10.30", "3/15/24 10:30", "2024-03-15 - 2024-03-17", "2024-03-15/2024-03-17"),
        *("2023/2024", "2023/24 2024/25", "2019 2020 2021", "2500-3000", "500 - 1000", "10.000-20.000", "1 500 000"),
        *("21-19 21-17", "6-4 3-6 7-6 6-2", "102-98 110-104", "10.30-11.45", "CVE-2024-12345", "KB5034441", "#1234567"),
        *("ada1234567", "2.6.15-27-686", "backup-2024-03-15.tar"),
        *("battle pass: worth it", "the season pass is 1000 coins", "the key is patience", "a monkey: funny,"),
        *("passwords are annoying,", "my otp is zuko and katara", "key :D", "the wifi is down", "hard pass: no thanks"),
        *(
            "I wrote that code in 2019",
            "the secret is butter",
            "pass the 1080p one",
            "pin it for <@123456789012345678>",
        ),
        *("ok.you", "ticked.How", "home.It was", "Thanks.How", "gg/wp", "install .NET", "750-1000", "1125-1375"),
        "call me on 2024-03-15 10:30",
        *("error code: 1603", "pin that message", "the dot com bubble", "look at that dot on it", "fine . it works"),
    ],
)
def test_ordinary_numbers_and_names_stay(harmless):
    assert kept(f"about {harmless} today") == f"about {harmless} today"


SEED = "walrus ripple orbit canyon velvet marble lunar pistol fabric oyster timber zebra"


@pytest.mark.parametrize(
    "line",
    [
        *("wifi key: Walrus4dor3", "my password was Walrus2x", "password for the wifi is walrus", "Passwort: walrus"),
        *("pin: 4821", "my PIN is 4821", "pin 4821", "the door code is 4821", "the code is 4821", "pw: walrus"),
        *('passphrase: "my pet walrus"', 'the passphrase is "the old walrus"', "password is correct walrus battery"),
        *("so **password:** walrus today", "DB_PASSWORD=walrus", "user: bob pass: walrus ok", "netflix pass: walrus"),
        *("changed my password to Walrus2x", "Walrus2x is my password", "the password's walrus", "password - walrus"),
        *("la contraseña es walrus", "das WLAN-Passwort ist walrus", "mot de passe : walrus", "пароль: walrus"),
        *(f"seed phrase: {SEED}", f"my seed is {SEED}", f"recovery words are {SEED}", "密码是walrus"),
        *(f"here is my seed phrase {SEED}", f"seed phrase\n{SEED}", f"wallet seed\n{SEED}", f"mnemonic {SEED.upper()}"),
        *("wifi password\nWalrus4dor3", "password... Walrus4dor3", "wifi password? walrus", "use the password walrus"),
        *("I changed the password to walrus", "the password we use is walrus", "netflix password btw is walrus"),
        *("the password is my walrus has fleas", "the wifi is Walrus4dor3", "login is ada / Walrus2x", "pw walrus"),
        *("netflix pass Walrus2x", "mot de passe wifi : walrus", "the password for netflix is below\n\nwalrus"),
        *("walrus\nthat's the password", "try walrus as the wifi password", "walrus (router password)", "p/w walrus"),
        *("4821 is the code", "Walrus2x is the wifi", "changed the pin to 4821", "code for the shed btw 4821"),
        *("the pass for hulu is walrus", "wifi at the cabin: walrus", "Wi-Fi HomeNet Walrus4dor3", "apiKey = walrus"),
        *("password 👉 walrus", "PASSW0RD walrus", "the key is 'walrus'", "2FA code walrus", "walrus.pw@example.org"),
        *("recovery codes: abcd\nwalrus", "passwords:\nwalrus", "WLAN-Schlüssel walrus", "password :Dwalrus"),
        *("githubToken=walrus", "rpcpasswd walrus"),
        *("p@ssword walrus", "user ada, pass walrus", "the combo for the lock is 48-21-00 walrus"),
    ],
)
def test_an_announced_credential_is_cut_with_all_that_follows(line):
    message = f"listen\n{line}\nzebra"
    left = kept(message).lower() + derive(message)[1]
    assert not any(word in left for word in ("walrus", "4821", "zebra"))
    assert contains_secret(line)


def test_the_words_before_a_label_stay():
    assert kept("come over\nmy password is too short") == "come over my"


@given(st.sampled_from(["password", "seed phrase", "wifi key", "Passwort"]), st.text(" \n:?.,-'\"abeist1", max_size=30))
def test_no_wording_after_a_sure_label_reveals_the_value(label, between):
    assert "walrus" not in kept(f"my {label} {between} walrus")


@pytest.mark.parametrize(
    "line",
    [
        *("good game. gg", "we lost. gg everyone", "close one . gg", "I tried. me too", "battle pass: worth it"),
        *("I forgot my password", "forgot my password! 😭", "admin pass :P", "key: :D"),
    ],
)
def test_an_everyday_line_stays_whole(line):
    assert kept(line) == line
    assert not contains_secret(line)


@pytest.mark.parametrize("lead", ["my number is", "text me on", "phone:"])
def test_what_could_be_a_range_is_a_phone_number_when_announced(lead):
    assert kept(f"{lead} 550-1000") == lead


def test_the_words_around_a_plain_link_stay():
    assert kept("logs at https://example.com/ today, or at example.org now") == "logs at today, or at now"
    assert "raid" not in kept("join .gg/raid today")


def test_a_plan_that_opens_with_a_date_is_no_log():
    assert kept("2024-03-15 10:30 works for me") == "2024-03-15 10:30 works for me"
    assert kept("2024-03-15 10:30 <bob> hello") == kept("2024-03-15 10:30 bob: hello") == ""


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
