"""Words and phrases that a server never wants said."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple

from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import fold, word_parts

_MARKDOWN = str.maketrans("", "", "*_~`\\")
_SURROUNDING = ".,:;!?\"'“”()[]"
_DISGUISED = re.compile(r"^(?!<).*?(?:[$@%&^=|]|\w[!#]\w)")
_UNSPACED = 0  # as a count of words: the pattern may match anywhere in the text


class _Rules(NamedTuple):
    codes: list[int]
    phrases: dict[int, set[str]]  # by their number of words
    wildcards: dict[int, re.Pattern[str]]  # likewise


class Blocklist:
    """Matches whole words in any case, also inside compounds and markdown. `*` stands for any letters."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._rules = _compiled(frozenset(entries))
        self.codes = self._rules.codes  # single tokens, which a walk can reject without spelling them

    def blocks(self, text: str) -> bool:
        if not self._rules.phrases and not self._rules.wildcards:
            return False
        folded = fold(text)
        unmarked = folded.translate(_MARKDOWN)
        as_typed = [chunk.strip(_SURROUNDING) for chunk in unmarked.split()]
        return any(map(self._matches, (_words(folded), _words(unmarked), as_typed)))

    def _matches(self, words: list[str]) -> bool:
        def runs(length: int) -> list[str]:
            if length == _UNSPACED:
                return ["".join(words)]
            return [" ".join(words[start : start + length]) for start in range(len(words) - length + 1)]

        if any(not phrases.isdisjoint(runs(length)) for length, phrases in self._rules.phrases.items()):
            return True
        return any(pattern.match(run) for length, pattern in self._rules.wildcards.items() for run in runs(length))


@lru_cache(maxsize=64)
def _compiled(entries: frozenset[str]) -> _Rules:
    rules = _Rules([], {}, {})
    patterns: dict[int, list[str]] = {}
    for entry in map(fold, entries):
        tokens = WORDS.phrase(entry)
        if "*" in entry:
            glob = entry.replace("[", "[[]").replace("?", "[?]").split()
            if any(token.kind in (Kind.GLYPH, Kind.KANA) for token in tokens):
                patterns.setdefault(_UNSPACED, []).append(translate(f"*{''.join(glob)}*"))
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
    for token in WORDS.phrase(text):
        if token.kind >= Kind.EMOJI:
            whole = token.text.endswith(("+", "#")) or (token.kind is Kind.EMOJI and len(token.text) < 4)
            words += [token.text] if whole else word_parts(token.text) or [token.text]
    return words
