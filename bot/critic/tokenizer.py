"""Split text into GPT-2's tokens. tiktoken does so without a cache, so no word stays behind in it."""

import json
from collections.abc import Iterable
from pathlib import Path

import regex
import tiktoken
from tiktoken_ext.openai_public import r50k_pat_str

END_OF_TEXT = 50256
LINE_BREAK = 198

# The share of letters that stand in words which have a token of their own.
MIN_KNOWN_SHARE = 0.6
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_NOT_PROSE = regex.compile(r"[\d/@_<]")  # Links, mentions, custom emoji and code are in no language.


class Tokenizer:
    """GPT-2's byte-pair encoding."""

    def __init__(self, vocabulary: Path) -> None:
        self._ids = _read_vocabulary(vocabulary)
        self._encoding = tiktoken.Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=self._ids, special_tokens={})

    def encode(self, text: str) -> tuple[list[int], list[int]]:
        """Return the ids of a text's tokens and its closing line break, and the character at which each starts."""
        ids = [*self._encoding.encode_ordinary(text), LINE_BREAK]
        return ids, self._encoding.decode_with_offsets(ids)[1]

    def knows_most_words(self, texts: Iterable[str]) -> bool:
        """Tell whether most of these texts is words that have a token of their own, as common English words do."""
        prose = (chunk for text in texts for chunk in text.lower().split() if not _NOT_PROSE.search(chunk))
        words = [word for chunk in prose for word in _WORD.findall(chunk)]
        known = sum(len(word) for word in words if f" {word}".encode() in self._ids)
        return known > MIN_KNOWN_SHARE * sum(map(len, words))


def _read_vocabulary(path: Path) -> dict[bytes, int]:
    """Read each token's bytes and id. The file spells the bytes that are not printable as U+0100 and onwards."""
    unprintable = [byte for byte in range(256) if byte == ord(" ") or not chr(byte).isprintable()]
    to_byte = dict(enumerate(unprintable, start=0x100))
    spelt: dict[str, int] = json.loads(path.read_bytes())
    return {token.translate(to_byte).encode("latin-1"): id_ for token, id_ in spelt.items() if id_ != END_OF_TEXT}
