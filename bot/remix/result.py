"""A finished remix, and where its parts came from."""

from typing import NamedTuple

from bot.records import Message
from bot.text.tokens import Token

Phrase = tuple[int, ...]  # codes


class Stretch(NamedTuple):
    """Where part of a remix came from. It holds no text, so it may be kept after an erasure."""

    row: int  # an edited message gets a new one, and none is used twice
    start: int  # offsets into the message's joined tokens
    stop: int


class Span(NamedTuple):
    """The tokens of a message that a remix used, for later ones to avoid. It holds nothing of their text."""

    row: int
    start: int
    stop: int


class Sentence(NamedTuple):
    """A candidate that has been spelt and has passed every check."""

    tokens: list[Token]
    text: str
    words: float
    phrases: frozenset[Phrase]
    stretches: list[Stretch]
    spans: list[Span]  # one for each stretch
    messages: list[Message]  # likewise
    soundness: float = 0  # the log of its chance of being sound, by the chain or, once it has read it, the critic
    appeal: float = 0  # all else that speaks for it
    fresh: bool = True  # little of it was used lately


class Remix(NamedTuple):
    text: str
    sentences: list[Sentence]

    @property
    def spans(self) -> list[Span]:
        return [span for sentence in self.sentences for span in sentence.spans]
