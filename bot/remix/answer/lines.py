"""The sentences that an answer may be made of: each message's first, without its address."""

from collections.abc import Collection
from typing import NamedTuple

from bot.records import Message
from bot.remix.answer.sentences import Words, find_address, list_terms, split_sentences
from bot.remix.generate.spelling import count_words
from bot.remix.select.voice import SHORT_WORDS
from bot.text.filters.credentials import credential_start
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import Token, fold, word_parts

_MOST_KEPT = 8
_UNFINISHED = (Kind.COLON, Kind.PAUSE, Kind.OPEN, Kind.TO, Kind.CONJUNCTION)


class Line(NamedTuple):
    """The opening sentence of a message."""

    row: int
    message: Message
    tokens: list[Token]
    codes: Words  # of its words and emoji, which all copies of it share
    is_short: bool  # so that it may be said whole

    @property
    def kept_tokens(self) -> list[Token]:
        """The tokens that an answer is sure to keep: all of a short line, and about half of one that is remixed."""
        return self.tokens if self.is_short else self.tokens[: min(len(self.tokens) // 2, _MOST_KEPT)]


def read_line(row: int, message: Message, answered: Collection[Message] = ()) -> Line | None:
    """Read a message's first sentence, unless it is a fragment, or names someone such as whoever it `answered`."""
    # "What's the password?" announces a credential as surely as if it stood in the same message.
    if any(credential_start(f"{one.content} {message.content}") is not None for one in answered):
        return None
    names = frozenset(fold(name) for one in answered for name in (one.author, one.handle) if name)
    whole = WORDS.tokens(message.content)
    rest = whole[find_address(whole, names) :]
    if not (span := next(split_sentences(rest), None)):
        return None
    tokens = rest[span]
    is_cut = any(token.kind is Kind.GAP for token in rest[: span.stop + 1])
    if is_cut or tokens[-1].kind in _UNFINISHED or any(_is_name(token, names) for token in tokens):
        return None
    codes = list_terms(tokens)
    return Line(row, message, tokens, codes, sum(map(count_words, tokens)) <= SHORT_WORDS) if codes else None


def cut_line(line: Line, length: int) -> Line:
    """Cut a line down to its first few tokens."""
    return Line(line.row, line.message, line.tokens[:length], list_terms(line.tokens[:length]), is_short=True)


def _is_name(token: Token, names: frozenset[str]) -> bool:
    if token.kind is Kind.MENTION or token.text.startswith("@"):
        return True
    return any(word_parts(name)[:1] == [fold(token.text)] or name == fold(token.text) for name in names)
