"""Passwords, PINs and seed phrases. They can look like anything, so they are known by the words that announce them.

`my password is terrible` may give one away, so no attempt is made to read what follows a sure label.
"""

import re
import string
from collections.abc import Iterable
from itertools import filterfalse

# Each of these names nothing but a credential.
_SURE_WORDS = (
    "password pasword passwd passphrase passcode passkey pw pwd pswd psk cvv cvc creds passwort kennwort wachtwoord "
    "lösenord lösenordet passord salasana salasanani contraseña contrasena senha mdp hasło haslo heslo şifre şifrem "
    "şifresi пароль credentials"
)
_UNSPACED = "密码|密碼|パスワード|비밀번호"
_SURE_PAIRS = {
    "wifi fi wlan wpa wpa2 wep fa access secret security license licence product auth admin root login verification "
    "recovery backup door gate garage alarm lock sim pin pass": "key code pin pass token combination schlüssel",
    "seed recovery mnemonic backup wallet secret": "phrase words",
    "api private client bot": "key token secret",
    "backup recovery": "codes",
    "pass": "word phrase",
    "pin": "number",
    "de": "passe",
}
# These have other senses, as in `the key is patience`.
_DOUBTFUL_WORDS = "pass pin login clave key token secret seed mnemonic code combination combo wifi wlan otp passwords"
_OTHER_SENSE = (
    "battle season game bus train boarding day ski hall hard error exit status return source zip dress "
    "world map public foreign primary"
)


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_LETTER = "[a-zà-žа-я]"
_IS = r"(?:['’]s|\ (?:is|was|are|ist|war|es|est))\b"
_PURPOSE = r"(?:\ (?:for|to|of|at)(?:\ \w++){1,4}?)?"
_PAIR = "|".join(f"{_any_of(kinds)}[ _-]?{_any_of(labels)}" for kinds, labels in _SURE_PAIRS.items())
_LABEL = re.compile(
    rf"""(?<!{_LETTER}) (?:
      {_any_of(_OTHER_SENSE)}\ {_any_of(_DOUBTFUL_WORDS)}
    | (?P<sure> {_any_of(_SURE_WORDS)} | {_PAIR} | [a-z]{{0,20}}p[a@4]ssw(?:[o0]r[dt]|d) | p/w )
    | (?P<doubtful> {_any_of(_DOUBTFUL_WORDS)} | wi-fi
      | [a-z]{{1,20}}(?:token|secret|passphrase|passcode)(?=\W{{0,2}}[:=]) )
    ) (?!{_LETTER}) | (?P<unspaced>{_UNSPACED})""",
    re.IGNORECASE | re.VERBOSE,
)

_SMILEY = r"[:;=]-?[DPpOo3/()](?!\S)"
_NO_VALUE = re.compile(rf"""(?:[.,!?)*_"]|[^\w!-~]|{_SMILEY}){{0,12}}+\Z""")  # marks, spaces and emoji
# What joins a value to a label after it: `sunflower is my password`, `4821 is the code`.
_JOINT = re.compile(r"(?: (?:is|was|as|ist|es|est|[-<=←]+) |['’]s |\()(?:\w+ ){0,3}\Z")
_DIGITS = re.compile(r"(?:\d{4}|\d[a-z]|[a-z]\d)\S*\Z")
_LOOK_BEHIND = 60
# What makes a doubtful label announce something.
_VALUE = re.compile(
    rf"""[*_`"']{{0,3}}+ {_PURPOSE} \ ? (?!(?::\ )?{_SMILEY}) (?:[:：=]|->|→) \W*+ \w    # an assignment
    | (?:{_PURPOSE}{_IS}|\ to)? [^\w<]{{1,5}} (?!\d{{4}}[-/]\d\d\b) \d(?:[ -]?\d){{3}}    # a PIN
    | (?:(?<=pass)|(?<=pin)|(?<=login)|(?<=clave)) {_PURPOSE}{_IS}    # `netflix pass is`
    | {_PURPOSE}{_IS} \ ["“„«'‘`]\S    # a quotation
    | \S{{0,3}}+ (?:\s++\S++){{0,5}}? \s++ (?![<:@]|\d+[a-z]{{1,4}}\b|\S*://|\W*(?:19|20)\d\d\b)    # within six words,
      (?: \d{{4}} | (?=\S{{0,40}}?[^\W\d_]) (?=\S{{0,40}}?\d) \S{{6}} )    # a number or letters with digits
    | (?<=seed|onic) (?:\W++\w++){{0,3}}? (?:[\W\d]++[a-z]{{3,8}}\b){{12}}    # a wallet's twelve words
    """,
    re.IGNORECASE | re.VERBOSE,
)

# Few messages hold a label, and splitting bytes is the quickest way to find the words that may end one.
_ASCII_WORDS = bytes(ord(char.lower() if char in string.ascii_letters else " ") for char in map(chr, range(256)))
_ENDS = f"{_SURE_WORDS} {_DOUBTFUL_WORDS} fi w".split() + [
    first + last for firsts, lasts in _SURE_PAIRS.items() for last in lasts.split() for first in ("", *firsts.split())
]
_ASCII_ENDS = {word.encode() for word in _ENDS}
_OTHER_ENDS = [*_UNSPACED.split("|"), "schlüssel", *filterfalse(str.isascii, _SURE_WORDS.split())]


def credential_start(text: str) -> int | None:
    """Return the place from which a text may hold a credential. Its value may stand on any later line."""
    for label in _find_labels(text):
        start, end = label.span()
        before = text[max(0, start - _LOOK_BEHIND) : start].lower()
        joint = _JOINT.search(before)
        if label["sure"] or label["unspaced"]:
            if joint or not _NO_VALUE.match(text, end):
                return 0 if joint else start
        elif label["doubtful"]:
            if joint and _DIGITS.search(before, 0, joint.start()):
                return 0
            if _VALUE.match(text, end) or ("user" in before and label[0].lower() == "pass"):
                return start
    return None


def _find_labels(text: str) -> Iterable[re.Match[str]]:
    lower = text.lower()
    may_be_glued = "ssw" in lower or (  # to a word before it, as in `githubToken=`
        (":" in text or "=" in text) and ("token" in lower or "secret" in lower or "pass" in lower)
    )
    if may_be_glued or (not text.isascii() and any(map(lower.__contains__, _OTHER_ENDS))):
        return _LABEL.finditer(text)
    letters = text.encode("ascii", "replace").translate(_ASCII_WORDS)
    words = letters.split()
    if _ASCII_ENDS.isdisjoint(words):
        return ()
    # The pattern is slow, so it reads only those words, each with the one before it.
    labels: list[re.Match[str]] = []
    padded, end = b" %b " % letters, 0
    for word in filter(_ASCII_ENDS.__contains__, words):
        start = padded.index(b" %b " % word, end)
        end = start + len(word)
        labels += _LABEL.finditer(text, letters.rfind(b" ", 0, max(0, start - 2)) + 1, end + 1)
    return labels
