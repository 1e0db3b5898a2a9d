"""Finds the words and sentences of a message, and the address that it may open with."""

from collections.abc import Iterator
from itertools import groupby

from bot.text.kinds import BOUNDARIES, WORDLIKE, Kind
from bot.text.tokens import Token, fold, join

Words = tuple[int, ...]  # codes

TERM_KINDS = frozenset({*WORDLIKE, Kind.EMOJI} - {Kind.MENTION})
_MOST_NAME_TOKENS = 8
_AFTER_NAME = (Kind.COLON, Kind.PAUSE)


def list_terms(tokens: list[Token]) -> Words:
    """List the codes of the words and emoji."""
    return tuple(token.code for token in tokens if token.kind in TERM_KINDS)


def split_sentences(tokens: list[Token]) -> Iterator[slice]:
    """Yield each run of tokens between boundaries."""
    for is_boundary, run in groupby(range(len(tokens)), lambda index: tokens[index].kind in BOUNDARIES):
        if not is_boundary:
            indexes = list(run)
            yield slice(indexes[0], indexes[-1] + 1)


def find_address(tokens: list[Token], names: frozenset[str] = frozenset()) -> int:
    """Count the tokens of an opening mention, `@name` or `name:`. Of these folded `names`, `name,` counts too."""
    start = 0
    while length := _measure_name(tokens[start : start + _MOST_NAME_TOKENS], names):
        start += length
        start += start < len(tokens) and tokens[start].kind in _AFTER_NAME
    return start


def _measure_name(tokens: list[Token], names: frozenset[str]) -> int:
    for index, token in enumerate(tokens[1:], 1):
        if token.kind in _AFTER_NAME:
            is_one_word = not any(earlier.spaced for earlier in tokens[1:index])
            if (is_one_word and token.kind is Kind.COLON) or fold(join(tokens[:index])).removeprefix("@") in names:
                return index
    return int(bool(tokens) and (tokens[0].kind is Kind.MENTION or tokens[0].text.startswith("@")))
