"""Whether brackets, quotes and markdown pair up."""

from collections.abc import Sequence

from bot.text.kinds import Kind
from bot.text.tokens import Token

_CLOSERS = dict(zip("([{“«„‘「『（【《", ")]}”»“’」』）】》", strict=True))
_MUST_PAIR = frozenset('"*`_~')


def is_balanced(tokens: Sequence[Token]) -> bool:
    expected: list[str] = []
    for token in tokens:
        if token.kind is Kind.OPEN:
            expected.append(_CLOSERS.get(token.text, token.text))
        elif token.kind is Kind.CLOSE:
            if not expected or expected.pop() != token.text:
                return False
        elif token.kind is Kind.SYMBOL and token.text[0] in _MUST_PAIR and token.text != "~":
            return False  # Discord might pair a stray mark with any other
    return not expected
