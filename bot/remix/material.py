"""The corpora that one request may walk, each built only if it is needed."""

from collections.abc import Callable, Sequence
from functools import cached_property

from bot.remix.brief import Unit
from bot.remix.corpus import Corpus, Fetch, message_rows, pack_messages
from bot.text.units import letter_lexer, subword_lexer

_SPLIT_TOKENS = 12_000  # splitting words costs far more than fetching them, and pieces repeat sooner


class Material:
    """`parts` are what the reply is about; `wider` gives what it may run on into when they are too little."""

    def __init__(self, parts: Sequence[bytes], fetch: Fetch, wider: Callable[[], Sequence[bytes]] = tuple) -> None:
        self._parts = parts
        self._fetch = fetch
        self._fetch_wider = wider
        self._split: dict[Unit, Corpus] = {}

    @cached_property
    def narrow(self) -> Corpus:
        return Corpus(self._parts, self._fetch)

    @cached_property
    def wide(self) -> Corpus:
        return Corpus([*self._parts, *self._wider], self._fetch) if any(self._wider) else self.narrow

    def split_into(self, unit: Unit) -> Corpus:
        if unit not in self._split:
            parts = [*self._parts, *self._wider]
            share = _SPLIT_TOKENS // max(sum(map(bool, parts)), 1)
            messages = [self._fetch(message_rows(part, share)) for part in parts]
            texts = [message.content for part in messages for message in part.values()]
            lexer = letter_lexer() if unit is Unit.LETTER else subword_lexer(texts)
            self._split[unit] = Corpus([pack_messages(part, lexer) for part in messages], self._fetch, lexer)
        return self._split[unit]

    @cached_property
    def _wider(self) -> Sequence[bytes]:
        return self._fetch_wider()
