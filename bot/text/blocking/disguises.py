"""Sees through the ways in which a word is dressed up to get past a filter."""

import re
import unicodedata
from functools import lru_cache

import regex
from anyascii import anyascii

from bot.text.spelling import name_script
from bot.text.tokens import fold

_LATIN = "LATIN"
_ALPHABETS = (_LATIN, "CYRILLIC", "GREEK")  # those into which a word of mixed scripts is read
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
# The marks that can be piled on any letter, unlike those with which a script spells, such as Hindi's vowels.
_DECORATION = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20e2\u20e4-\u20ff\ufe20-\ufe2f]+"
)
_ORNATE_LATIN = regex.compile(r"[\p{Latin}--\p{ASCII}]\p{M}*|[a-z]\p{M}+", regex.V1)
_LETTER_SYMBOLS = regex.compile(r"[🅐-🅩🅰-🆉]+|\p{Regional_Indicator}+")
_FLAG = regex.compile(r"\p{Regional_Indicator}{2}")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\d]*")
_OTHER_LETTER = regex.compile(r"[\p{Cased}--\p{Latin}]", regex.V1)
_LATIN_LETTER = regex.compile(r"\p{Latin}")

_STAND_INS = "013456789@$!|€"
_AS_LETTERS = [str.maketrans(_STAND_INS, letters) for letters in ("oieasgtbgasiie", "oleasgtbgasile")]
_STAND_IN = re.compile(r"[0-9@$€]|[!|]\w")
_SPELT_WITH_STAND_INS = re.compile(r"<[^\s<>]++>|(?:[a-z0-9@$€]|[!|](?=\w))++")
_QUANTITY = re.compile(r"[^a-z]+|[$€]?(?:\d[a-z]|\d\d+[a-z]{1,2}|\d(?:st|nd|rd|th))|<.*")  # or a tag of Discord's
_DIGITS_AT_AN_END = re.compile(r"(?<=[a-z]{3})\d++\b|\b\d++(?=[a-z]{3})")
_I_FOR_L = re.compile(r"(?<=[a-z])I+(?![A-Z])")
# Where the words of a name may meet: `TheBIGHeck`, or else `BIGheck` and `xXheckXx`.
_CASE_CHANGE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]")
_WORD_JOINTS = [
    re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"),
    re.compile(r"\b[xX]{2}|[xX]{2}\b|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z]{2})(?=[a-z])"),
]
_STRETCHED = re.compile(r"([^\W\d_])\1\1+")
_MARKDOWN = re.compile(r"[*_~`\\]")


def plain(text: str) -> str:
    """Put text in normal form: folded, with no accents on Latin letters, no decorations and nothing invisible."""
    if text.isascii():
        return text.lower()
    text = _DECORATION.sub("", fold(_INVISIBLE.sub("", text)))
    return _ORNATE_LATIN.sub(lambda letter: anyascii(letter[0][0]).lower(), text)


def readings(text: str) -> set[str]:
    """List the text in normal form, and what else it may be meant as. Ordinary text has one reading.

    They are kept apart because each is a guess: `1` is a digit, an i or an l, and `с` is Russian or a c.
    """
    found = {text, _I_FOR_L.sub(lambda run: "l" * len(run[0]), text)} if "I" in text else {text}
    if _CASE_CHANGE.search(text):
        found.update(joints.sub(" ", text) for joints in _WORD_JOINTS)
    if not text.isascii():
        visible = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
        found.add(_INVISIBLE.sub(" ", text))
        found |= _unify_scripts(_LETTER_SYMBOLS.sub(_as_letters, visible))
    found = set(map(plain, found))
    if _MARKDOWN.search(text):
        found |= {_MARKDOWN.sub("", one) for one in found}
    for one in [*filter(_STAND_IN.search, found)]:
        found.add(_DIGITS_AT_AN_END.sub("", one))
        found.update(_replace_stand_ins(one, letters) for letters in _AS_LETTERS)
    for one in [*filter(_STRETCHED.search, found)]:
        found.update((_STRETCHED.sub(r"\1", one), _STRETCHED.sub(r"\1\1", one)))
    return found


def _as_letters(symbols: regex.Match[str]) -> str:
    return symbols[0] if _FLAG.fullmatch(symbols[0]) else "".join(map(anyascii, symbols[0]))


def _replace_stand_ins(text: str, letters: dict[int, int]) -> str:
    return _SPELT_WITH_STAND_INS.sub(
        lambda word: word[0] if word[0].isalpha() or _QUANTITY.fullmatch(word[0]) else word[0].translate(letters), text
    )


def _unify_scripts(text: str) -> set[str]:
    """Replace look-alike letters, once for each alphabet that its words may be meant in."""
    others = len(_OTHER_LETTER.findall(text))
    if not others:
        return {text}
    mostly_latin = len(_LATIN_LETTER.findall(text)) > others

    def read_as(alphabet: str) -> str:
        def respell(word: regex.Match[str]) -> str:
            scripts = {name_script(letter) for letter in word[0] if letter.isalpha()}
            # A word in one script is that language's own, unless it stands alone in Latin text.
            if (len(scripts) > 1 and alphabet in scripts) or (alphabet == _LATIN and mostly_latin):
                return "".join(_find_look_alike(letter, alphabet) for letter in word[0])
            return word[0]

        return _WORD.sub(respell, text)

    return set(map(read_as, _ALPHABETS))


@lru_cache(maxsize=4096)
def _find_look_alike(letter: str, alphabet: str) -> str:
    """Find the letter of that alphabet which Unicode lists as confusable with this one, or else this one."""
    if name_script(letter) == alphabet or not letter.isalpha():
        return letter
    from confusable_homoglyphs.confusables import confusables_data  # slow to load, and seldom needed

    def similar(to: str) -> list[str]:
        return [entry["c"] for entry in confusables_data.get(to, ())]

    # The data links each letter to one prototype, so its peers are two steps away. `к` has none in ASCII, but `К` has.
    peers = [peer for near in similar(letter) + similar(letter.upper()) for peer in (near, *similar(near))]
    fitting = [peer for peer in peers if name_script(peer) == alphabet]
    return min(fitting, key=lambda peer: (not peer[0].isascii(), peer.isupper() != letter.isupper()), default=letter)
