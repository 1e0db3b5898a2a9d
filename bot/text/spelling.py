"""Recognises other forms of a word: its inflections and its near misspellings.

`Inflections` is the one notion of "the same word": what a topic finds, a block covers.
"""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable

import snowballstemmer

from bot.text.lexer import WORDS

DEFAULT_LANGUAGE = "english"

_BY_SCRIPT = {
    "CYRILLIC": "russian",
    "ARABIC": "arabic",
    "DEVANAGARI": "hindi",
    "GREEK": "greek",
    "TAMIL": "tamil",
}
# The Latin script serves many languages, which their commonest words tell apart.
_MARKER_WORDS = {
    "english": "the and is you",
    "finnish": "ja ei että oli",
    "german": "und der ich nicht das ist",
    "spanish": "el los pero y",
    "french": "le les est je",
    "portuguese": "não uma com em",
    "italian": "il che non di",
    "dutch": "het een niet ik",
    "swedish": "och att inte jag",
    "turkish": "bir ve bu için çok",
    "polish": "nie się że jest już",
    "czech": "že jsem jsi není taky když",
    "danish": "og ikke jeg af noget",
    "norwegian": "og ikke jeg av noe",
    "hungarian": "az hogy nem és egy",
    "romanian": "și să nu că pentru",
    "indonesian": "yang tidak aku ini itu",
}
_MARKER_CODES = {language: [token.code for token in WORDS.phrase(words)] for language, words in _MARKER_WORDS.items()}
# Articles and particles that a script writes in front of a word, without a space.
_ATTACHED = {
    "ARABIC": ("ال", "و", "وال", "ب", "بال", "فال", "كال", "ل", "لل"),
    "HEBREW": ("ה", "ו", "ב", "כ", "ל", "מ", "ש", "וה", "וב", "ול", "ומ", "מה", "ומה", "שה", "שב", "של", "שמ", "כשה"),
}
# Arabic's stemmer misses some of these, and the final ة that becomes ت before them.
_POSSESSIVES = ("ي", "ك", "ه", "ها", "نا", "كم", "كن", "كما", "هم", "هن", "هما")
SHORTEST_PREFIX = 2
_LONGEST_WHOLE_ROOT = 3  # the last letter of a longer one may change before an ending
_SHORTEST_CORRECTED, _LONGEST_CORRECTED = 3, 20


class Inflections:
    """Recognises the forms of one word. All words are given as `fold_word` spells them."""

    def __init__(self, word: str, latin_language: str) -> None:
        script = name_script(word)
        self._language = latin_language if script == "LATIN" else _BY_SCRIPT.get(script)
        self._attached = ("", *_ATTACHED.get(script, ()))
        self._roots = self._find_roots(word)
        root = min(self._roots, key=len)
        self._possessed: set[str] = set()
        if self._language == "arabic":  # whose stemmer also takes letters off the front
            noun = re.sub("^ال(?=...)", "", word)
            self._possessed = {re.sub("ة$", "ت", noun) + ending for ending in _POSSESSIVES}
            root = root if noun.startswith(root) else noun.removesuffix("ة")
        else:
            root = word[: _count_shared_letters(word, root)]
            root = root[:-1] if len(root) > _LONGEST_WHOLE_ROOT else root
        # Every form starts with one of these, by which it can be looked up.
        self.prefixes = tuple(front + root for front in self._attached if len(root) >= SHORTEST_PREFIX)

    def __contains__(self, word: str) -> bool:
        if not word.startswith(self.prefixes):
            return False
        # Without a stemmer, as in Korean or Malayalam, any ending counts.
        bare = (word.removeprefix(front) for front in self._attached if word.startswith(front))
        return not self._language or any(one in self._possessed or self._roots & self._find_roots(one) for one in bare)

    def _find_roots(self, word: str) -> set[str]:
        if not self._language:
            return {word}
        stemmer = snowballstemmer.stemmer(self._language)  # one for each call, as threads cannot share it
        if self._language == "turkish":  # its rules need the ı that folding has made an i
            return {stemmer.stemWord(one).replace("ı", "i") for one in (word, word.replace("i", "ı"))}
        return {stemmer.stemWord(word)}


def guess_language(codes: Iterable[int]) -> str:
    """Name the language of the Latin script that these token codes are likeliest to be in."""
    counts = Counter(codes)
    return max(_MARKER_CODES, key=lambda language: sum(counts[code] for code in _MARKER_CODES[language]))


def list_near_spellings(word: str) -> list[str]:
    """List every spelling that one slip of the keyboard would turn into this word."""
    if not _SHORTEST_CORRECTED <= len(word) <= _LONGEST_CORRECTED:
        return []
    letters = _list_alphabet(word)
    spellings: set[str] = set()
    for index in range(len(word) + 1):
        head, tail = word[:index], word[index:]
        spellings.update((head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]))
        spellings.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
    return sorted(spellings - {word})


def _count_shared_letters(word: str, root: str) -> int:
    """Count the letters that they share at the start."""
    return sum(word[:end] == root[:end] for end in range(1, len(word) + 1))


def name_script(word: str) -> str:
    """Name the script of a word's first letter, as Unicode does: `LATIN`, `HANGUL`."""
    return unicodedata.name(word[0], "").partition(" ")[0]


def _list_alphabet(word: str) -> str:
    if name_script(word) in ("LATIN", "DIGIT"):
        return string.ascii_lowercase + string.digits + "äöüéå"
    block = ord(word[0]) & ~0x7F
    letters = (chr(point) for point in range(block, block + 0x80))
    return "".join(letter for letter in letters if unicodedata.category(letter) in ("Ll", "Lo", "Mc", "Mn"))
