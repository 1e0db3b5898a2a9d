"""Words and phrases that a server never wants said."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple

from bot.text.blocking.disguises import plain, readings
from bot.text.filters.slurs import has_slur
from bot.text.kinds import SPOKEN, UNSPACED, Kind
from bot.text.lexer import WORDS
from bot.text.tokens import word_parts

_SURROUNDING = ".,:;!?\"'“”()[]"
_DISGUISED = re.compile(r"^(?!<).*?(?:[$@%&^=|]|\w[!#]\w)")
_SINGLE_LETTERS = re.compile(r" [a-zа-я](?: [a-zа-я]){2,}(?= )")
_SHORTEST_SPELT, _LONGEST_SPELT = 3, 16
_ANYWHERE = 0  # as a count of words: the pattern may match anywhere in the text


class _Rules(NamedTuple):
    codes: list[int]
    phrases: dict[int, set[str]]  # by their number of words
    wildcards: dict[int, re.Pattern[str]]  # likewise


class Blocklist:
    """Matches whole words in any case or disguise, also inside compounds and markdown. `*` stands for any letters."""

    def __init__(self, entries: Iterable[str], slurs: bool = False) -> None:
        self._rules = _compiled(frozenset(entries))
        self._slurs = slurs
        self._has_entries = bool(self._rules.phrases or self._rules.wildcards)
        self.codes = self._rules.codes  # single tokens, which a walk can reject without spelling them

    def blocks(self, text: str) -> bool:
        return (self._slurs or self._has_entries) and any(map(self._blocks_reading, readings(text)))

    def _blocks_reading(self, text: str) -> bool:
        words = _words(text)
        words += _spelt_out(words)
        if self._slurs and has_slur(words):
            return True
        if not self._has_entries:
            return False
        as_typed = [chunk.strip(_SURROUNDING) for chunk in text.split()]
        return self._matches(words) or (as_typed != words and self._matches(as_typed))

    def _matches(self, words: list[str]) -> bool:
        def runs(length: int) -> list[str]:
            if length == _ANYWHERE:
                return ["".join(words)]
            return [" ".join(words[start : start + length]) for start in range(len(words) - length + 1)]

        if any(not phrases.isdisjoint(runs(length)) for length, phrases in self._rules.phrases.items()):
            return True
        return any(pattern.match(run) for length, pattern in self._rules.wildcards.items() for run in runs(length))


@lru_cache(maxsize=64)
def _compiled(entries: frozenset[str]) -> _Rules:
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
            words = entry.split() if _DISGUISED.search(entry) else _words(entry) or [entry]
            rules.phrases.setdefault(len(words), set()).add(" ".join(words))
            if len(tokens) == 1 and tokens[0].text:
                rules.codes.append(tokens[0].code)
    rules.wildcards.update({length: re.compile("|".join(group)) for length, group in patterns.items()})
    return rules


def _words(text: str) -> list[str]:
    words: list[str] = []
    for chunk in text.split():
        if chunk.isascii() and chunk.isalpha():
            words.append(chunk)
            continue
        for token in WORDS.phrase(chunk):
            if token.kind in SPOKEN or token.kind is Kind.EMOJI:
                whole = token.text.endswith(("+", "#")) or (token.kind is Kind.EMOJI and len(token.text) < 4)
                words += [token.text] if whole else word_parts(token.text) or [token.text]
    return words


def _spelt_out(words: list[str]) -> list[str]:
    """What runs of single letters may spell. A run's ends can be words of their own, as in `a h e c k`."""
    runs = [run.replace(" ", "") for run in _SINGLE_LETTERS.findall(f" {' '.join(words)} ")]
    return [
        run[start:end]
        for run in runs
        for start in range(len(run))
        for end in range(start + _SHORTEST_SPELT, min(start + _LONGEST_SPELT, len(run)) + 1)
    ]
