"""Split text into the model's tokens. tiktoken does so without a cache, so no word stays behind in it."""

import json
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import regex
import tiktoken
from tiktoken_ext.openai_public import r50k_pat_str

from bot.critic.verdict import JoinedText

MAX_TOKENS = 190  # Of one text. Any later ones are left unread.

# The share of letters that stand in words which have a token of their own.
MIN_KNOWN_SHARE = 0.6
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_NOT_PROSE = regex.compile(r"[\d/@_<]")  # Links, mentions, custom emoji and code are in no language.


class Encoded(NamedTuple):
    """A text's token ids between a start mark and an end mark, and the index of the token after each join."""

    ids: list[int]
    joins: list[int]


class Tokenizer:
    """GPT-2's byte-pair encoding, which RoBERTa shares. The two marks have the ids after the vocabulary's."""

    def __init__(self, vocabulary: Path) -> None:
        self._ids = _read_vocabulary(vocabulary)
        self._encoding = tiktoken.Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=self._ids, special_tokens={})

    def encode(self, text: JoinedText) -> Encoded:
        ids = self._encoding.encode_ordinary(text.whole)
        offsets = self._encoding.decode_with_offsets(ids)[1][:MAX_TOKENS]
        start, end = len(self._ids), len(self._ids) + 1
        return Encoded([start, *ids[:MAX_TOKENS], end], [1 + bisect_left(offsets, join) for join in text.joins])

    def knows_most_words(self, texts: Iterable[str]) -> bool:
        """Tell whether most of these texts is words that have a token of their own, as common English words do."""
        prose = (chunk for text in texts for chunk in text.lower().split() if not _NOT_PROSE.search(chunk))
        words = [word for chunk in prose for word in _WORD.findall(chunk)]
        known = sum(len(word) for word in words if f" {word}".encode() in self._ids)
        return known > MIN_KNOWN_SHARE * sum(map(len, words))


def _read_vocabulary(path: Path) -> dict[bytes, int]:
    """Read each token's bytes, and number them. The file spells unprintable bytes as U+0100 and onwards."""
    unprintable = [byte for byte in range(256) if byte == ord(" ") or not chr(byte).isprintable()]
    to_byte = dict(enumerate(unprintable, start=0x100))
    spelt: list[str] = json.loads(path.read_bytes())
    return {token.translate(to_byte).encode("latin-1"): id_ for id_, token in enumerate(spelt)}
