"""The chains that one request may walk, each built only if it is needed."""

from collections.abc import Callable, Sequence
from functools import cached_property

from bot.remix.select.sourced_chain import Fetch, SourcedChain, read_sample
from bot.remix.select.voice import Voice
from bot.remix.spec import Unit
from bot.text.lexer import header
from bot.text.units import make_letter_lexer, train_subword_lexer

_SPLIT_TOKENS = 12_000  # splitting words costs far more than fetching them, and pieces repeat sooner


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
            samples = [read_sample(part, share, self._fetch) for part in parts]
            by_row = {one.row: one.message for sample in samples for one in sample}
            texts = [message.content for message in by_row.values()]
            lexer = make_letter_lexer() if unit is Unit.LETTER else train_subword_lexer(texts)
            packed = [b"".join(header(one.row) + lexer.pack_words(one.tokens) for one in sample) for sample in samples]
            self._split[unit] = SourcedChain(packed, lambda rows: by_row, lexer)
        return self._split[unit]

    def build_apart(self, packed: bytes) -> SourcedChain:
        """Build a chain of just these messages, by which to spell them."""
        return SourcedChain([packed], self._fetch)

    @cached_property
    def _wider(self) -> Sequence[bytes]:
        return self._fetch_wider()
