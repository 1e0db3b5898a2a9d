"""The chains that one request may walk, each built only if it is needed."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from bot.remix.select.sourced_chain import Fetch, SourcedChain, sample_messages
from bot.remix.select.voice import Voice
from bot.remix.spec import Unit
from bot.text.units import make_letter_lexer, train_subword_lexer

_SPLIT_TOKENS = 12_000  # splitting words costs far more than fetching them, and pieces repeat sooner
_RUN_MESSAGES = 6  # neighbours are mostly stored on the same pages, so they are read far sooner


class ChainSet:
    """A narrow chain over `parts`, which the reply is about, and a wide one that adds what `wider` fetches."""

    def __init__(
        self,
        parts: Sequence[bytes],
        fetch: Fetch,
        wider: Callable[[], Sequence[bytes]] = tuple,
        voice: Voice | None = None,
    ) -> None:
        self.voice = voice  # of those who are imitated
        self._parts = parts
        self._fetch = fetch
        self._fetch_wider = wider
        self._split: dict[Unit, SourcedChain] = {}

    @cached_property
    def narrow(self) -> SourcedChain:
        return SourcedChain(self._parts, self._fetch)

    @cached_property
    def wide(self) -> SourcedChain:
        return SourcedChain([*self._parts, *self._wider], self._fetch) if any(self._wider) else self.narrow

    def split_into(self, unit: Unit) -> SourcedChain:
        """Build a chain of subwords or letters, over a sample of the wide chain's messages."""
        if unit not in self._split:
            parts = [*self._parts, *self._wider]
            share = _SPLIT_TOKENS // max(sum(map(bool, parts)), 1)
            samples = [sample_messages(part, share, _RUN_MESSAGES) for part in parts]
            messages = self._fetch({row for sample in samples for row in sample})
            texts = [message.content for message in messages.values()]
            lexer = make_letter_lexer() if unit is Unit.LETTER else train_subword_lexer(texts)
            pieces = lexer.map_to_pieces(texts)
            kept = ([codes for row, codes in sample.items() if row in messages] for sample in samples)
            self._split[unit] = SourcedChain([_split_codes(one, pieces) for one in kept], lambda rows: messages, lexer)
        return self._split[unit]

    def build_apart(self, packed: bytes) -> SourcedChain:
        """Build a chain of just these messages, by which to spell them."""
        return SourcedChain([packed], self._fetch)

    @cached_property
    def _wider(self) -> Sequence[bytes]:
        return self._fetch_wider()


def _split_codes(messages: list[bytes], pieces: dict[int, list[int]]) -> bytes:
    """Join packed messages, with each word's pieces in its place."""
    codes = np.frombuffer(b"".join(messages), dtype="<u4").tolist()
    return np.array([piece for code in codes for piece in pieces.get(code, (code,))], dtype="<u4").tobytes()
