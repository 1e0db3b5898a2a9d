"""Passwords, PINs and seed phrases. They can look like anything, so they are known by the words that announce them."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from bot.text.kinds import Kind, word_kind


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These name nothing but a credential.
_CERTAIN = _set_of(
    "password passwords passwd passphrase passcode passkey pw pwd pswd psk otp cvv cvc credentials creds passwort "
    "kennwort wachtwoord lösenord lösenordet passord salasana salasanani contraseña contrasena senha mdp hasło haslo "
    "heslo şifre şifrem şifresi пароль 密码 密碼 パスワード 비밀번호"
)
# These have other senses (`the key is patience`), unless the word before them settles it one way or the other.
_POSSIBLE = _set_of("pass pin key token secret seed mnemonic code combination login clave")
_GUARDED = _set_of(
    "wifi fi wlan wpa wep api access private secret security license licence product auth admin root login fa "
    "verification recovery backup door gate garage alarm lock safe bot card sim pin pass"
)
_PAIRS = {
    *((thing, label) for thing in _GUARDED for label in ("key", "code", "pin", "pass", "token", "combination")),
    *((use, label) for use in ("seed", "recovery", "mnemonic", "backup", "wallet") for label in ("phrase", "words")),
    *(("pass", "word"), ("pass", "phrase"), ("secret", "phrase"), ("wallet", "seed"), ("pin", "number")),
    *(("backup", "codes"), ("recovery", "codes"), ("client", "secret"), ("api", "secret"), ("de", "passe")),
}
_OTHER_SENSE = _set_of(
    "battle season game bus boarding day error exit status return source zip dress world map public foreign primary gpg"
)
_JOINED = _CERTAIN | {"".join(pair) for pair in _PAIRS}
_LAST_WORDS = _JOINED | _POSSIBLE | {label for _, label in _PAIRS}
_WORD = re.compile("[A-Za-zÀ-žА-я]+|密[码碼]|パスワード|비밀번호")
_LONGEST_JOINT = 2  # characters between the words of a pair, as in `wpa2 key`

# Few messages hold a label, and splitting bytes is the quickest way to rule the others out.
_ASCII_WORDS = bytes(ord(char.lower() if char in string.ascii_letters else " ") for char in map(chr, range(256)))
_ASCII_HINTS = {
    max(pieces, key=len)
    for label in _JOINED | _POSSIBLE | {first for first, label in _PAIRS if label not in _POSSIBLE} - {"de"} | {"passe"}
    if (pieces := label.encode("ascii", "replace").translate(_ASCII_WORDS).split())
}
_OTHER_HINTS = re.compile("[пП][аА][рР][оО][лЛ]|密|パスワ|비밀")

_MARKS = r"""(?:[*_`"”)\]]|'(?!s\b)){0,3}+"""
# What it is for, as in `password for the wifi`.
_FOR = "for|to|of|on|at|für|fürs|vom|zum|de|del|du|da|do|para|pour|voor|от|для"
_PURPOSE = rf"(?:\ (?:{_FOR})(?:\ [^\s:=,.?!]{{1,30}}+){{1,5}}?|\ \([^()\n]{{1,40}}\))??"
_IS = r"is|was|are|were|(?<=[ld]\ )be|ist|war|lautet|es|era|est|é|è|är|er|oli|(?<=salasana\ )on|это|[-–—]"
_ASSIGNMENT = re.compile(
    rf"""{_MARKS} {_PURPOSE}
    (?: (?P<mark> \ {{0,3}} (?:[:：](?![)(/:])|=>?|->|→) | [是は为] | [는은] )
      | (?: ['’]s | (?:\ (?:now|still|will|should|has|been|got)){{0,2}} \ (?:{_IS}|(?:changed|set|reset)\ to) )
        (?![\w,.?!-])
        (?:\ (?:now|still|just|actually|literally|probably|always|(?:changed|set|reset)\ to)\b){{0,2}} (?P<colon>\ ?:)?
    ) [*_]{{0,3}}+ \s*+ (?P<value>\S[^\n]{{0,200}})""",
    re.IGNORECASE | re.VERBOSE,
)
_PREDICATE = re.compile(
    r"""(?: not|too|so|very|really|also|only|all|never|nicht|falsch|zu|muy|trop|wrong|incorrect|(?:in)?valid|right|fine
      | ok|okay|good|bad|weak|strong|long|short|empty|blank|safe|secure|easy|hard|different|same|set|lost|gone|there
      | here|important|required|needed|saved|stored|expired|changed|accepted|rejected|hacked|leaked|working|missing
      | correct(?!\ [a-z]{4}) | [a-z]{2,20}(?:ed|ing)(?=\ (?:in|on|to|for|by|with|as|at|the|and|when)\b)
    )(?![\w-])""",
    re.VERBOSE,
)
_QUOTED = r"""["“„«'‘`]\S"""
# Letters with digits, or four digits: no ordinary word.
_UNWORDLIKE = (
    r"(?<!\S)(?![<:]|\d+[a-z]{1,4}\b)(?:(?=\S{0,40}?[^\W\d_])(?=\S{0,40}?\d)[^\s/]{6}|[(*]{0,2}\d(?:[ -]?\d){3})"
)
_LOOKS_SECRET = re.compile(rf"{_UNWORDLIKE}|(?:(?:\d\d?[.)] ?)?[a-z]{{3,8}},? ){{11}}")
_SECRET_NEARBY = re.compile(rf"{_MARKS}(?:,? [^\s.?!]{{1,30}}+){{0,4}}?[,?]? (?P<value>{_UNWORDLIKE})")
_SECRET_BEFORE = re.compile(rf"{_UNWORDLIKE}\S*+ (?:is|was|as|ist) (?:\w+ ){{1,3}}$")
_STARTS_QUOTED = re.compile(rf" ?{_QUOTED}")
_ONE_WORD = re.compile(r"[^\s,;]++(?:[,;]|\s*+$)")
_LOOK_BEHIND = 60


class _Label(NamedTuple):
    word: str
    start: int
    end: int
    certain: bool


def credential_spans(text: str) -> list[tuple[int, int]]:
    """Where credentials may be: from each announcement to the end of the line that holds its value."""
    if not _may_hold_label(text):
        return []
    spans: list[tuple[int, int]] = []
    cut_to = 0
    for label in _labels(text):
        if label.end <= cut_to:
            continue
        start = max(label.start, cut_to)
        before = text[max(cut_to, start - _LOOK_BEHIND) : start].rpartition("\n")[2]
        leading = _SECRET_BEFORE.search(before) if label.certain else None
        value = _value_start(text, label, before)
        if value is not None:
            # A value on a line of its own may be the first of several, as a seed phrase's words often are.
            line_end = -1 if "\n" in text[label.end : value] else text.find("\n", value)
            cut_to = len(text) if line_end < 0 else line_end
        elif leading:
            cut_to = label.end
        else:
            continue
        spans.append((start - len(before) + leading.start() if leading else start, cut_to))
    return spans


def _may_hold_label(text: str) -> bool:
    letters = text.encode("ascii", "replace").translate(_ASCII_WORDS)
    if not _ASCII_HINTS.isdisjoint(letters.split()) or letters.find(b"passw") >= 0:
        return True
    return not text.isascii() and _OTHER_HINTS.search(text) is not None


def _labels(text: str) -> Iterator[_Label]:
    previous, previous_start, previous_end = "", 0, 0
    for match in _WORD.finditer(text):
        word = match[0].lower()
        if word in _LAST_WORDS or "passw" in word:
            start, end = match.span()
            qualifier = previous if start - previous_end <= _LONGEST_JOINT and text[previous_end] not in ".,\n" else ""
            if (qualifier, word) in _PAIRS:
                yield _Label(word, previous_start, end, certain=True)
            elif word in _JOINED or word.endswith(("password", "passwort", "passwd")):
                yield _Label(word, start, end, certain=True)
            elif word in _POSSIBLE and qualifier not in _OTHER_SENSE:
                yield _Label(word, start, end, certain=False)
        previous, (previous_start, previous_end) = word, match.span()


def _value_start(text: str, label: _Label, before: str) -> int | None:
    """Where the credential that this label announces begins, if it announces one."""
    if (assignment := _ASSIGNMENT.match(text, label.end)) and _is_credential(assignment, label, before):
        return assignment.start("value")
    if label.certain or label.word == "pin":
        if text.startswith(" ", label.end) and _STARTS_QUOTED.match(text, label.end):
            return label.end
        if nearby := _SECRET_NEARBY.match(text, label.end):
            return nearby.start("value")
    return None


def _is_credential(assignment: re.Match[str], label: _Label, before: str) -> bool:
    value, marked = assignment["value"], assignment["mark"] or assignment["colon"]
    if _LOOKS_SECRET.match(value) or (_STARTS_QUOTED.match(value) and (marked or label.certain)):
        return True
    if label.certain:
        return bool(marked) or not _is_remark(value)
    if not marked or label.word in ("code", "login", "combination"):
        return False
    is_field = label.word in ("pass", "pin", "token") and (":" in before or not before.strip(" *_-"))
    return is_field or _ONE_WORD.match(value) is not None


def _is_remark(value: str) -> bool:
    """Whether what follows `the password is` says something about it, like `too short`, and is not the password."""
    return word_kind(value.split()[0].rstrip(",.?!")) >= Kind.DETERMINER or _PREDICATE.match(value) is not None
