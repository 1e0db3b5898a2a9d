"""Finds the part of a message that may be someone else's words.

Languages pair the same marks differently („…“, “…”, ”…”, »…«), and people nest them or leave them open. So marks
are not paired: everything from the first to the last counts as quoted, and in doubt the whole message does.
Speech that is reported without marks has no visible ends, so there too the whole message counts.
"""

import re
from collections.abc import Sequence

from bot.text.kinds import Kind
from bot.text.tokens import Token

_MARKS = frozenset('"“”„‟«»‹›「」『』｢｣《》〈〉〝〞〟＂″״❝❞`')
_APOSTROPHES = frozenset("'‘’‚‛＇❛❜")
# A verb of saying whose subject is not the author, or a speaker and a colon, as in a script.
_REPORT = re.compile(
    r"""\b(?<!\bi\ )(?:
      said | says | saying | told | tells | telling\ (?:me|us) | wrote | writes | asked | asks | replied | texted
    | messaged | yelled | shouted | screamed | whispered | claimed | claims | admitted | confessed | quote
    | according\ to | (?:goes|went)(?=[,:]|\ i\b)
    | (?:was|were|is|be|['’](?:s|re))\ (?:all\ )?like(?=[,:]|\ (?:i|my|we)\b|\ \*)
    | (?:her|him|them|she|he|they|my\ \w+)(?=[*_]*:[*_]*\s)
    | sagte?|meinte|schrieb|dijo|a\ dit|disse|sanoi|zei|сказала?|говорит
    )\b""",
    re.VERBOSE,  # IGNORECASE would be several times slower than folding the text
)


def find_quoted_span(content: str, tokens: Sequence[Token]) -> range:
    """Find the indexes of a message's tokens that may be quoted, with their marks."""
    marks = [index for index, token in enumerate(tokens) if token.text[:1] in _MARKS]
    cut_with_a_link = Token("", Kind.GAP) in tokens and sum(map(_MARKS.__contains__, content)) > len(marks)
    if len(marks) % 2 or cut_with_a_link or _REPORT.search(content.casefold()):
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
