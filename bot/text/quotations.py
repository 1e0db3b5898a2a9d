"""Finds the part of a message that may be someone else's words.

Languages pair the same marks differently („…“, “…”, ”…”, »…«), and people nest them or leave them open. So marks
are not paired: everything from the first to the last counts as quoted, and in doubt the whole message does.
"""

from collections.abc import Sequence

from bot.text.kinds import Kind
from bot.text.tokens import Token

_MARKS = frozenset('"“”„‟«»‹›「」『』｢｣《》〈〉〝〞〟＂″❝❞`')
_APOSTROPHES = frozenset("'‘’‚‛＇❛❜")


def quoted_span(content: str, tokens: Sequence[Token]) -> range:
    """The indexes of a message's tokens that may be quoted, with their marks."""
    marks = [index for index, token in enumerate(tokens) if token.text[:1] in _MARKS]
    cut_with_a_link = Token("", Kind.GAP) in tokens and sum(map(_MARKS.__contains__, content)) > len(marks)
    if len(marks) % 2 or cut_with_a_link:
        return range(len(tokens))
    singles = [index for index, token in enumerate(tokens) if token.text in _APOSTROPHES]
    # One that only trails a word, as in "the dogs' dinner", opens nothing.
    if openers := [index for index in singles if _opens(tokens, index)]:
        closed = singles[-1] != openers[-1]
        marks += [openers[0], singles[-1] if closed else len(tokens) - 1]
    return range(min(marks), max(marks) + 1) if marks else range(0)


def cuts_into(span: range, start: int, stop: int) -> bool:
    """Whether the tokens from `start` to `stop` hold some of a span, but not all of it."""
    overlaps = start < span.stop and span.start < stop
    return overlaps and not (start <= span.start and span.stop <= stop)


def _opens(tokens: Sequence[Token], index: int) -> bool:
    return tokens[index].spaced or tokens[index].kind is Kind.OPEN or tokens[index].text in "‘‚‛❛"
