"""The checks on a candidate that need its text."""

from collections.abc import Iterable

from bot.chain.index import Chain
from bot.chain.novelty import holds_any, too_long_runs
from bot.chain.score import WORDS_PER_TOKEN, Limits
from bot.text.kinds import Kind
from bot.text.tokens import Token, fold, word_parts

_FIRST_SPOKEN = Kind.POSSESSIVE


def words_in(token: Token) -> float:
    if token.kind in (Kind.PIECE, Kind.GLYPH, Kind.KANA):
        return float(WORDS_PER_TOKEN[token.kind])
    return 1 if token.text.isalpha() else len(word_parts(token.text))


def stutters(tokens: list[Token]) -> bool:
    """Whether the walk has gone round a loop, as in "to the dog to the dog"."""
    length = 6 if any(token.kind in (Kind.GLYPH, Kind.KANA) for token in tokens) else 3
    words = [fold(token.text) for token in tokens]
    phrases = list(zip(*(words[offset:] for offset in range(length)), strict=False))
    return len(set(phrases)) < len(phrases)


def is_in_chain(tokens: list[Token], chain: Chain, limits: Limits) -> bool:
    """Whether too long a run of it stands in some message of the chain."""
    return holds_any(chain, [token.code for token in tokens], too_long_runs([*map(words_in, tokens)], limits))


def is_in_sources(tokens: list[Token], sources: Iterable[list[Token]], limits: Limits) -> bool:
    """The same for its own sources, where a difference in punctuation alone does not make it new."""
    words = [token for token in tokens if token.kind >= _FIRST_SPOKEN]
    said = "\n".join(map(_bare, sources))
    return any(_bare(words[run]) in said for run in too_long_runs([*map(words_in, words)], limits))


def _bare(tokens: list[Token]) -> str:
    return "".join([token.text for token in tokens if token.kind >= _FIRST_SPOKEN]).casefold()
