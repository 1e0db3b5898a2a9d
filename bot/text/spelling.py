"""Other forms of a word: its inflections and its near misspellings."""

import string
import unicodedata
from collections.abc import Callable

import snowballstemmer

_BY_SCRIPT = {
    "CYRILLIC": "russian",
    "ARABIC": "arabic",
    "DEVANAGARI": "hindi",
    "GREEK": "greek",
    "TAMIL": "tamil",
}
# The Latin script serves many languages, which their commonest words tell apart.
MARKER_WORDS = {
    "english": "the and is you",
    "finnish": "ja ei että oli",
    "german": "und der ich nicht",
    "spanish": "el los pero y",
    "french": "le les est je",
    "portuguese": "não uma com em",
    "italian": "il che non di",
    "dutch": "het een niet ik",
    "swedish": "och att inte jag",
    "turkish": "bir ve bu için",
}
_ARABIC_PREFIXES = ("", "ال", "و", "وال", "ب", "بال", "لل")
_SHORTEST_PREFIX = 2
_LONGEST_CORRECTED = 20


class Inflections:
    """Recognises the forms of one folded word."""

    def __init__(self, word: str, latin_language: str) -> None:
        script = _script(word)
        language = latin_language if script == "LATIN" else _BY_SCRIPT.get(script)
        self._stem: Callable[[str], str] | None = snowballstemmer.stemmer(language).stemWord if language else None
        # Without a stemmer, as in Malayalam, endings replace at most the last letter.
        self._root = self._stem(word) if self._stem else word[:-1] if len(word) > 3 else word
        # Arabic also attaches words in front, which its stemmer leaves on short ones.
        self._attached = _ARABIC_PREFIXES if language == "arabic" else ("",)
        if language == "arabic":
            self.prefixes = [prefix + self._root for prefix in self._attached]
        else:
            shared = word[: _common_length(word, self._root)]
            self.prefixes = [shared[:-1] if len(shared) > 3 else shared]
        if len(self.prefixes[0]) < _SHORTEST_PREFIX:
            self.prefixes = []

    def __contains__(self, word: str) -> bool:
        if not self._stem:
            return word.startswith(self._root)
        return any(self._stem(word.removeprefix(prefix)) == self._root for prefix in self._attached)


def near_spellings(word: str) -> list[str]:
    """Every spelling that one slip of the keyboard would turn into this word."""
    if not 3 <= len(word) <= _LONGEST_CORRECTED:
        return []
    letters = _alphabet(word)
    spellings: set[str] = set()
    for index in range(len(word) + 1):
        head, tail = word[:index], word[index:]
        spellings.update((head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]))
        spellings.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
    return sorted(spellings - {word})


def _common_length(word: str, root: str) -> int:
    """How many letters they share at the start."""
    return sum(word[:end] == root[:end] for end in range(1, len(word) + 1))


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]


def _alphabet(word: str) -> str:
    if _script(word) in ("LATIN", "DIGIT"):
        return string.ascii_lowercase + string.digits + "äöüéå"
    block = ord(word[0]) & ~0x7F
    letters = (chr(point) for point in range(block, block + 0x80))
    return "".join(letter for letter in letters if unicodedata.category(letter) in ("Ll", "Lo", "Mc", "Mn"))
