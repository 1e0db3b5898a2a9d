"""A finished remix, and where its parts came from."""

import zlib
from typing import NamedTuple

from bot.records import Message
from bot.text.tokens import Token

Phrase = tuple[int, ...]  # codes


class Stretch(NamedTuple):
    """Where part of a remix came from. It holds no text, so it may be kept after an erasure."""

    row: int
    checksum: int  # of the message's content, which tells whether it has been edited since
    start: int  # offsets into the message's joined tokens
    stop: int


class Sentence(NamedTuple):
    """A candidate that has been spelt and has passed every check."""

    tokens: list[Token]
    text: str
    words: float
    digest: int
    phrases: frozenset[Phrase]
    stretches: list[Stretch]
    messages: list[Message]  # one for each stretch


class Remix(NamedTuple):
    text: str
    sentences: list[Sentence]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())
