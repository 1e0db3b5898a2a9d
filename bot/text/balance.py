"""Checks that brackets, quotes and markdown pair up."""

from collections.abc import Iterator, Sequence

from bot.text.kinds import Kind
from bot.text.tokens import Token

# Within a group any mark may close any other, since languages pair them in every way: „…“, „…”, ”…”, »…«.
_GROUPS = ("()", "[]", "{}", "「」", "『』", "（）", "【】", "《》", '"“”„‟', "'‘’‚", "«»", "‹›")
_GROUP_OF = {mark: group for group in _GROUPS for mark in group}
_CLOSER_OF_INWARD = {"»": "«", "›": "‹"}
_MUST_PAIR = frozenset('"*`_~')


def is_balanced(tokens: Sequence[Token]) -> bool:
    """Whether all that these tokens open, they also close, in the right order."""
    expected: list[str] = []
    in_question = False  # or exclamation, opened by ¿ or ¡
    for token in _turn_inward_guillemets(tokens):
        if token.kind is Kind.OPEN:
            expected.append(_GROUP_OF.get(token.text, token.text))
        elif token.kind is Kind.CLOSE:
            if not expected or expected.pop() != _GROUP_OF.get(token.text, token.text):
                return False
        elif token.kind is Kind.SYMBOL and token.text[0] in _MUST_PAIR and token.text != "~":
            return False  # Discord might pair a stray mark with any other
        elif token.text.startswith(("¿", "¡")):
            in_question = True
        elif in_question and ("?" in token.text or "!" in token.text):
            in_question = False
    return not (expected or in_question)


def _turn_inward_guillemets(tokens: Sequence[Token]) -> Iterator[Token]:
    """Let `» so «` open and close. Between spaces, the tokeniser can only take the marks for French ones."""
    first = next((token for token in tokens if token.text in ("«", "»", "‹", "›")), None)
    if not (first and first.spaced and first.kind is Kind.CLOSE and first.text in _CLOSER_OF_INWARD):
        return iter(tokens)
    kinds = {first.text: Kind.OPEN, _CLOSER_OF_INWARD[first.text]: Kind.CLOSE}
    return (token._replace(kind=kinds.get(token.text, token.kind)) for token in tokens)
