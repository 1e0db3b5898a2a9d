"""Words and phrases that a server never wants said."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import fold, word_parts


class Blocklist:
    """Matches whole words in any case, also inside compounds and markdown. `*` stands for any letters."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._wildcards: list[list[str]] = []
        self._phrases: list[str] = []
        self.codes: list[int] = []  # single tokens, which a walk can reject without spelling them
        for entry in map(fold, entries):
            if "*" in entry:
                self._wildcards.append(entry.replace("[", "[[]").replace("?", "[?]").split())
                continue
            self._phrases.append(f" {' '.join(_words(entry) or [entry])} ")
            if len(tokens := WORDS.phrase(entry)) == 1:
                self.codes.append(tokens[0].code)

    def blocks(self, text: str) -> bool:
        if not self._phrases and not self._wildcards:
            return False
        folded = fold(text)
        unmarked = folded.translate(_MARKDOWN)
        return any(map(self._matches, (_words(folded), _words(unmarked), unmarked.split())))

    def _matches(self, words: list[str]) -> bool:
        spaced = f" {' '.join(words)} "
        return any(phrase in spaced for phrase in self._phrases) or any(
            all(map(fnmatchcase, words[start:], patterns))
            for patterns in self._wildcards
            for start in range(len(words) - len(patterns) + 1)
        )


_MARKDOWN = str.maketrans("", "", "*_~`\\")


def _words(text: str) -> list[str]:
    words: list[str] = []
    for token in WORDS.phrase(text):
        if token.kind >= Kind.EMOJI:
            whole = token.text.endswith(("+", "#"))
            words += [token.text] if whole else word_parts(token.text) or [token.text]
    return words
