"""A chain together with the means to spell its positions as they were typed."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.chain.floods import without_floods
from bot.chain.index import Chain, Positions, kinds_of, padded
from bot.chain.score import WORDS_PER_TOKEN
from bot.records import Message
from bot.text.kinds import KIND_BITS, MARGIN, Kind
from bot.text.lexer import WORDS, Lexer, header
from bot.text.tokens import Token

Fetch = Callable[[Iterable[int]], Mapping[int, Message]]

_SAMPLE = 2000
_SPARSE_SHARE = 0.55  # of distinct words in a sample; English chat has about 0.35, Finnish 0.7


class Passage(NamedTuple):
    row: int
    message: Message
    tokens: list[Token]  # of the whole message
    offset: int  # the index of the token that was asked for


class Corpus:
    """Built from parts, such as one for each voice of a blend, each of them packed messages."""

    def __init__(self, parts: Sequence[bytes], fetch: Fetch, lexer: Lexer = WORDS, *, as_it_is: bool = False) -> None:
        self.lexer = lexer
        self._fetch = fetch
        self._spelt: dict[int, tuple[Message, list[Token]]] = {}
        codes = padded(*parts)
        self._kept = None if as_it_is else without_floods(codes)
        self.chain = Chain(codes if self._kept is None else codes[self._kept])
        edges = np.cumsum([0, *(len(part) // 4 for part in parts)])
        edges = np.minimum(edges + (MARGIN if len(codes) != edges[-1] else 0), len(codes))  # a copy has new padding
        self.edges: Positions = edges if self._kept is None else self._kept.searchsorted(edges)

    def codes_of(self, text: str) -> list[int]:
        return [token.code for token in self.lexer.phrase(text) if token.kind > Kind.GAP]

    def passages(self, positions: Positions) -> list[Passage]:
        headers = self._headers[self._headers.searchsorted(positions) - 1]
        rows = (self.chain.codes[headers] >> KIND_BITS).tolist()
        if missing := set(rows) - self._spelt.keys():
            self._spelt |= {row: (one, self.lexer.tokens(one.content)) for row, one in self._fetch(missing).items()}
        offsets = positions - headers if self._kept is None else self._kept[positions] - self._kept[headers]
        return [Passage(row, *self._spelt[row], offset - 1) for row, offset in zip(rows, offsets.tolist(), strict=True)]

    @cached_property
    def tokens_per_word(self) -> float:
        kinds = self.chain.kinds[:: len(self.chain.kinds) // _SAMPLE + 1]
        return float(np.clip((kinds > int(Kind.GAP)).sum() / max(WORDS_PER_TOKEN[kinds].sum(), 1), 1, 8))

    @cached_property
    def is_sparse(self) -> bool:
        """Whether words repeat so rarely that pairs of them hardly ever do."""
        words = self.chain.codes[self.chain.kinds >= int(Kind.PIECE)][-_SAMPLE:]
        return len(words) >= _SAMPLE // 2 and len(np.unique(words)) > _SPARSE_SHARE * len(words)

    @cached_property
    def _headers(self) -> Positions:
        boundaries = self.chain.boundaries
        return boundaries.compress(self.chain.kinds[boundaries] == int(Kind.HEADER))


def message_rows(packed: bytes, most_tokens: int) -> list[int]:
    """The rows of the packed messages or, if they are longer than this, of evenly spaced ones."""
    codes = np.frombuffer(packed, dtype="<u4")
    rows: list[int] = (codes[kinds_of(codes) == int(Kind.HEADER)] >> KIND_BITS).tolist()
    return rows[:: len(codes) // most_tokens + 1]


def pack_messages(messages: Mapping[int, Message], lexer: Lexer = WORDS) -> bytes:
    return b"".join(header(row) + lexer.pack(message.content) for row, message in messages.items())


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())
