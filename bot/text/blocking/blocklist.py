"""Words and phrases that a server never wants said."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple

from bot.text.blocking.disguises import plain, readings
from bot.text.filters.slurs import has_slur
from bot.text.kinds import SPOKEN, UNSPACED, WHOLE_WORDS, Kind
from bot.text.lexer import WORDS
from bot.text.spelling import DEFAULT_LANGUAGE, SHORTEST_PREFIX, Inflections, guess_language
from bot.text.tokens import fold_word, word_parts

_SURROUNDING = ".,:;!?\"'“”()[]"
_DISGUISED = re.compile(r"^(?!<).*?(?:[$@%&^=|]|\w[!#]\w)")
_SINGLE_LETTERS = re.compile(r" [^\W\d](?: [^\W\d]){2,}(?= )")
_SHORTEST_SPELT, _LONGEST_SPELT = 3, 16
_ANYWHERE = 0  # as a count of words: the pattern may match anywhere in the text


class _Rules(NamedTuple):
    codes: list[int]
    phrases: dict[int, set[str]]  # by their number of words
    wildcards: dict[int, re.Pattern[str]]  # likewise


class _Word(NamedTuple):
    folded: str
    forms: Inflections


class Blocklist:
    """Matches words in any case, inflection or disguise, also in compounds and markdown. `*` is any letters."""

    def __init__(self, entries: Iterable[str], slurs: bool = False) -> None:
        self._entries = frozenset(entries)
        self._rules = _compile_rules(self._entries)
        self._slurs = slurs
        self.has_entries = bool(self._rules.phrases or self._rules.wildcards)
        self.codes = self._rules.codes  # single tokens, which a walk can reject without spelling them

    def blocks(self, text: str, language: str = DEFAULT_LANGUAGE) -> bool:
        """Whether the text may not be said. `language` is that of the history around it."""
        if not self.has_entries:
            return self._slurs and any(self._blocks_reading(reading, set()) for reading in readings(text))
        languages = {language, guess_language(token.code for token in WORDS.phrase(text))}
        # Readings have lost their accents, which stemmers need.
        if self._has_inflection(word_parts(fold_word(text)), languages):
            return True
        return any(self._blocks_reading(reading, languages) for reading in readings(text))

    def _has_inflection(self, words: list[str], languages: set[str]) -> bool:
        """Whether some of these words, in a row, are forms of an entry's words."""
        for language in languages:
            index = _index_inflections(self._entries, language)
            for start, first in enumerate(words):
                for phrase in index.get(first[:SHORTEST_PREFIX], ()):
                    run = words[start : start + len(phrase)]
                    if len(run) == len(phrase) and all(map(_is_form_of, run, phrase)):
                        return True
        return False

    def _blocks_reading(self, text: str, languages: set[str]) -> bool:
        words = _split_words(text)
        words += _join_single_letters(words)
        if self._slurs and has_slur(words):
            return True
        if not self.has_entries:
            return False
        as_typed = [chunk.strip(_SURROUNDING) for chunk in text.split()]
        if self._matches(words) or (as_typed != words and self._matches(as_typed)):
            return True
        return self._has_inflection(words, languages)

    def _matches(self, words: list[str]) -> bool:
        def runs(length: int) -> list[str]:
            if length == _ANYWHERE:
                return ["".join(words)]
            return [" ".join(words[start : start + length]) for start in range(len(words) - length + 1)]

        if any(not phrases.isdisjoint(runs(length)) for length, phrases in self._rules.phrases.items()):
            return True
        return any(pattern.match(run) for length, pattern in self._rules.wildcards.items() for run in runs(length))


@lru_cache(maxsize=64)
def _compile_rules(entries: frozenset[str]) -> _Rules:
    rules = _Rules([], {}, {})
    patterns: dict[int, list[str]] = {}
    for typed in entries:
        entry, tokens = plain(typed), WORDS.phrase(typed)
        if not entry.strip("* "):
            continue  # nothing visible, which would match everything
        if "*" in entry:
            glob = entry.replace("[", "[[]").replace("?", "[?]").split()
            if any(token.kind in UNSPACED for token in tokens):
                patterns.setdefault(_ANYWHERE, []).append(translate(f"*{''.join(glob)}*"))
            else:
                patterns.setdefault(len(glob), []).append(translate(" ".join(glob)))
        else:
            # In `a$$` the symbols are letters, and dropping them would block `a`.
            words = entry.split() if _DISGUISED.search(entry) else _split_words(entry) or [entry]
            rules.phrases.setdefault(len(words), set()).add(" ".join(words))
            if len(tokens) == 1 and tokens[0].text:
                rules.codes.append(tokens[0].code)
    rules.wildcards.update({length: re.compile("|".join(group)) for length, group in patterns.items()})
    return rules


@lru_cache(maxsize=64)
def _index_inflections(entries: frozenset[str], language: str) -> dict[str, list[list[_Word]]]:
    """File the entries that are plain words under the letters with which their forms can start."""
    index: dict[str, list[list[_Word]]] = {}
    for entry in entries:
        if not all(token.kind in WHOLE_WORDS for token in WORDS.phrase(entry)):
            continue
        for spelling in filter(word_parts, {fold_word(entry), plain(entry)}):
            phrase = [_Word(word, Inflections(word, language)) for word in word_parts(spelling)]
            for start in {prefix[:SHORTEST_PREFIX] for prefix in (phrase[0].folded, *phrase[0].forms.prefixes)}:
                index.setdefault(start, []).append(phrase)
    return index


def _is_form_of(word: str, entry: _Word) -> bool:
    return word == entry.folded or word in entry.forms


def _split_words(text: str) -> list[str]:
    words: list[str] = []
    for chunk in text.split():
        if chunk.isascii() and chunk.isalpha():
            words.append(chunk)
            continue
        for token in WORDS.phrase(chunk):
            if token.kind in SPOKEN or token.kind is Kind.EMOJI:
                whole = token.text.endswith(("+", "#")) or (token.kind is Kind.EMOJI and len(token.text) < 4)
                words += [token.text] if whole else word_parts(token.text) or [token.text]
            elif token.kind is Kind.GAP:  # a name such as `heck.cool` reads as a link, and yet is shown
                words += word_parts(chunk)
    return words


def _join_single_letters(words: list[str]) -> list[str]:
    """List what runs of single letters may spell. A run's ends can be words of their own, as in `a h e c k`."""
    runs = [run.replace(" ", "") for run in _SINGLE_LETTERS.findall(f" {' '.join(words)} ")]
    return [
        run[start:end]
        for run in runs
        for start in range(len(run))
        for end in range(start + _SHORTEST_SPELT, min(start + _LONGEST_SPELT, len(run)) + 1)
    ]
