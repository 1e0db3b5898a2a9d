"""Sets remixed sentences as free verse."""

from collections.abc import Iterable

from bot.remix.result import Sentence
from bot.text.kinds import FUNCTION_WORDS, PUNCTUATION, WORDLIKE, Kind
from bot.text.tokens import Token, join

_LINE_WORDS = 7
_PHRASE_OPENERS = (Kind.CONJUNCTION, Kind.SUBORDINATOR, Kind.PREPOSITION, Kind.TO)


def set_free_verse(sentences: Iterable[Sentence]) -> str:
    """Break sentences into lines: at each punctuation mark and, if a line is long, before a new phrase."""
    lines: list[list[Token]] = []
    for sentence in sentences:
        lines.append([])
        depth = 0
        for index, token in enumerate(sentence.tokens):
            line, words_left = lines[-1], sum(later.spaced for later in sentence.tokens[index:])
            if line and not depth and token.kind in WORDLIKE:
                long = len(line) + words_left > _LINE_WORDS and len(line) >= 3 and words_left >= 2
                long &= line[-1].kind not in FUNCTION_WORDS
                if line[-1].kind in PUNCTUATION or (long and token.kind in _PHRASE_OPENERS):
                    lines.append([])
            lines[-1].append(token)
            depth += (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE)
    return "\n".join(map(join, lines))
