"""A chain together with the means to spell its positions as they were typed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.chain.floods import thin_floods
from bot.chain.index import Chain, Positions, kinds_of, pad_codes, search_many
from bot.chain.limits import WORDS_PER_TOKEN
from bot.records import Message
from bot.text.kinds import KIND_BITS, MARGIN, PADDING, PLAIN, VISIBLE, Kind
from bot.text.lexer import WORDS, Lexer, header
from bot.text.tokens import Token

Fetch = Callable[[Iterable[int]], Mapping[int, Message]]  # by row; those that are gone are left out

_SAMPLE = 2000
_MOST_TOKENS_PER_WORD = 8
_SPARSE_SHARE = 0.55  # of distinct words in a sample; English chat has about 0.35, Finnish 0.7
_BREAK = PADDING[:4]


class Passage(NamedTuple):
    """A place in a message."""

    row: int
    message: Message
    tokens: list[Token]  # of the whole message
    offset: int  # the index of the token that was asked for


class SourcedChain:
    """A chain over some parts, such as one for each voice of a blend, each of them packed messages.

    Texts are fetched later than their codes. By then a message may have been edited or deleted, or its row given
    to another, so a text is used only if it still has the codes that the chain holds.
    """

    def __init__(
        self, parts: Sequence[bytes], fetch: Fetch, lexer: Lexer = WORDS, *, keep_floods: bool = False
    ) -> None:
        self.lexer = lexer
        self._fetch = fetch
        self._fetched: dict[int, Message | None] = {}
        self._tokens: dict[int, list[Token]] = {}  # of the messages found unchanged, by their headers
        self._codes = codes = pad_codes(*parts)
        self._kept = None if keep_floods else thin_floods(codes)
        self.chain = Chain(codes if self._kept is None else codes[self._kept])
        edges = np.cumsum([0, *(len(part) // 4 for part in parts)])
        edges = np.minimum(edges + (MARGIN if len(codes) != edges[-1] else 0), len(codes))  # a copy has new padding
        self.edges: Positions = edges if self._kept is None else self._kept.searchsorted(edges)  # of the parts

    def encode(self, text: str) -> list[int]:
        """Turn something searched for into this chain's codes."""
        return [token.code for token in self.lexer.phrase(text) if token.kind in VISIBLE]

    def find_headers(self, positions: Positions) -> Positions:
        """Find where the message that holds each position begins."""
        return self._headers[search_many(self._headers, positions) - 1]

    def find_rows(self, positions: Positions) -> list[int]:
        """Find the archive's row for the message that holds each position."""
        rows: list[int] = self.find_places(positions)[0].tolist()
        return rows

    def find_places(self, positions: Positions) -> tuple[Positions, Positions]:
        """Find the row of the message that holds each position, and the position's index among its tokens."""
        headers = self.find_headers(positions)
        rows = (self.chain.codes[headers] >> KIND_BITS).astype(np.int64)
        return rows, (positions - headers if self._kept is None else self._kept[positions] - self._kept[headers]) - 1

    def fetch_texts(self, positions: Positions) -> None:
        """Fetch the messages at these positions in one read, ahead of `read_passages`."""
        if missing := set(self.find_rows(positions)) - self._fetched.keys():
            self._fetched |= {**dict.fromkeys(missing), **self._fetch(missing)}

    def sample_texts(self, tokens: int) -> list[str]:
        """Fetch the texts of evenly spaced messages, with about so many tokens in all."""
        starts = self._headers[:-1][:: len(self.chain.codes) // tokens + 1] + 1
        return [message.content for message in self._fetch(self.find_rows(starts)).values()]

    def peek_text(self, position: Positions) -> str:
        """Return the fetched text of the message at one position, unchecked: it is fit for ranking, not for saying."""
        message = self._fetched.get(self.find_rows(position)[0])
        return message.content if message else ""

    def read_passages(self, positions: Positions) -> list[Passage] | None:
        """Read the message at each position, or return None if any has changed or gone."""
        following = self._headers.searchsorted(positions)
        places = np.stack([self._headers[following - 1], positions, self._headers[following]])
        if self._kept is not None:
            places = self._kept[places]
        passages = []
        for start, position, stop in places.T.tolist():
            row = int(self._codes[start]) >> KIND_BITS
            if row not in self._fetched:
                self.fetch_texts(positions)
            if (message := self._fetched[row]) is None:
                return None
            if start not in self._tokens:
                tokens, packed = self.lexer.read(message.content)
                if not _are_same_codes(packed, self._codes[start + 1 : stop].tobytes()):
                    return None
                self._tokens[start] = tokens
            passages.append(Passage(row, message, self._tokens[start], position - start - 1))
        return passages

    @property
    def is_split(self) -> bool:
        """Whether its tokens are smaller than words."""
        return self.lexer is not WORDS

    def has_several_messages(self) -> bool:
        rows = self.chain.codes[self._headers[:-1]]
        return bool((rows != rows[0]).any())

    @cached_property
    def tokens_per_word(self) -> float:
        kinds = self.chain.kinds[:: len(self.chain.kinds) // _SAMPLE + 1]
        return float(
            np.clip(VISIBLE.mask(kinds).sum() / max(WORDS_PER_TOKEN[kinds].sum(), 1), 1, _MOST_TOKENS_PER_WORD)
        )

    @cached_property
    def is_sparse(self) -> bool:
        """Whether words repeat so rarely that pairs of them hardly ever do."""
        latest = self.chain.codes[-_SAMPLE * _MOST_TOKENS_PER_WORD :]
        words = latest[PLAIN.mask(kinds_of(latest))][-_SAMPLE:]
        return len(words) >= _SAMPLE // 2 and len(set(words.tolist())) > _SPARSE_SHARE * len(words)

    @cached_property
    def _headers(self) -> Positions:
        """Where each message begins and, last, where the chain ends."""
        boundaries = self.chain.boundaries
        return np.append(boundaries.compress(self.chain.kinds[boundaries] == int(Kind.HEADER)), boundaries[-1])


def list_rows(packed: bytes, most_tokens: int) -> list[int]:
    """List the rows of packed messages or, if they are longer than this, of evenly spaced ones."""
    return list(sample_messages(packed, most_tokens))


def pack_messages(messages: Mapping[int, Message], lexer: Lexer = WORDS) -> bytes:
    """Pack messages as the archive does: each one's header, and then its codes."""
    return b"".join(header(row) + lexer.pack(message.content) for row, message in messages.items())


def sample_messages(packed: bytes, most_tokens: int, run: int = 1) -> dict[int, bytes]:
    """Take evenly spaced runs of so many packed messages, by row."""
    codes = np.frombuffer(packed, dtype="<u4")
    starts = np.flatnonzero(kinds_of(codes) == int(Kind.HEADER))
    taken = np.flatnonzero(np.arange(len(starts)) // run % (len(codes) // most_tokens + 1) == 0)
    extents = zip(starts[taken].tolist(), np.append(starts, len(codes))[taken + 1].tolist(), strict=True)
    return {int(codes[start]) >> KIND_BITS: codes[start:stop].tobytes() for start, stop in extents}


def _are_same_codes(own: bytes, packed: bytes) -> bool:
    """Whether a message's `own` codes are those that were `packed` for it, which may run on into padding."""
    return packed == own + _BREAK * ((len(packed) - len(own)) // len(_BREAK))
