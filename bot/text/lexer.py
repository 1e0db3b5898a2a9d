"""Turns whole messages into tokens, packed codes and search terms, splitting each chunk only once."""

import struct
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain
from typing import TypeVar

import regex

from bot.text.abbreviations import mark_inner_dots
from bot.text.kinds import KIND_BITS, WORDLIKE, Kind
from bot.text.markup import prose
from bot.text.tokens import (
    CUT,
    SIMPLE_CHUNK,
    Token,
    classify_word,
    code_of,
    fold_word,
    split_chunk,
    split_marks,
    word_parts,
)

# Raise this with any change to what a text's codes or terms are: archives then derive theirs again.
_RULES_VERSION = 6
_EMOJI = Kind.EMOJI  # looking a member up on its enum is slow
_DERIVED_CHUNKS, _SPELT_CHUNKS = 70_000, 20_000
_LONGEST_CACHED_CHUNK = 48

Value = TypeVar("Value")


@cache
def rules_stamp() -> str:
    """Return a value that changes with the rules or with Unicode's tables, and with nothing else."""
    # `regex` has tables of its own and does not name their version, but every version assigns more characters.
    two_planes = "".join(map(chr, range(0x20000)))
    unassigned = sum(map(len, regex.findall(r"\p{Unassigned}+", two_planes)))
    return f"{_RULES_VERSION}/{unicodedata.unidata_version}/{unassigned}"


class _Memo(dict[str, Value]):
    """A bounded cache that `map` reads at the speed of a plain dict."""

    def __init__(self, compute: Callable[[str], Value], size: int) -> None:
        self._compute, self.size = compute, size

    def __missing__(self, chunk: str) -> Value:
        value = self._compute(chunk)
        if len(chunk) <= _LONGEST_CACHED_CHUNK:
            if len(self) >= self.size:
                self.clear()
            self[chunk] = value
        return value


class Lexer:
    """Splits text into one kind of unit: words, subwords or letters."""

    def __init__(self, split: Callable[[str], list[Token]]) -> None:
        self._tokens = _Memo(split, _SPELT_CHUNKS)
        self._codes = _Memo(lambda chunk: _pack(self._tokens[chunk]), _SPELT_CHUNKS)

    def tokens(self, text: str) -> list[Token]:
        """Tokenise the prose in a message."""
        return self.phrase(prose(text))

    def phrase(self, text: str) -> list[Token]:
        """Tokenise something searched for, which is never a quotation or a command."""
        return self._list_tokens(_split_chunks(text))

    def pack(self, text: str) -> bytes:
        """Pack the codes of `tokens(text)`, as little-endian 32-bit integers."""
        return self._pack_chunks(_split_chunks(prose(text)))

    def read(self, text: str) -> tuple[list[Token], bytes]:
        """Return both `tokens(text)` and `pack(text)`, for little more than the time of one."""
        chunks = _split_chunks(prose(text))
        return self._list_tokens(chunks), self._pack_chunks(chunks)

    def forget(self) -> None:
        """Empty the caches, which hold words as typed."""
        self._tokens.clear()
        self._codes.clear()

    def _list_tokens(self, chunks: list[str]) -> list[Token]:
        return [*chain.from_iterable(map(self._tokens.__getitem__, chunks))]

    def _pack_chunks(self, chunks: list[str]) -> bytes:
        return b"".join(map(self._codes.__getitem__, chunks))


def _split_chunks(text: str) -> list[str]:
    return (mark_inner_dots(text) if ". " in text else text).split()


def _pack(tokens: list[Token]) -> bytes:
    return struct.pack(f"<{len(tokens)}I", *[token.code for token in tokens])


def search_terms(token: Token) -> list[str]:
    """List the terms under which the search index has a token. Compounds are listed by their parts."""
    return _list_terms(fold_word(token.text), token.kind)


def is_named_emoji(text: str) -> bool:
    """Whether this is a custom emoji, or a `:name:` that may stand for one."""
    return len(text) > 3 and text.startswith(("<:", "<a:", ":")) and text.endswith((">", ":"))


def _list_terms(folded: str, kind: Kind) -> list[str]:
    if kind not in WORDLIKE and kind is not _EMOJI:
        return []
    if (kind is _EMOJI and not is_named_emoji(folded)) or folded.endswith(("+", "#")):
        return [f"x{code_of(folded, kind):x}"]  # the index would drop the punctuation that tells these apart
    return [folded] if folded.isalnum() else word_parts(folded)


@lru_cache(maxsize=1024)
def _pack_marks(opening: str, ending: str) -> tuple[bytes, ...]:
    return tuple(map(_pack, split_marks(opening, ending)))


def _derive_chunk(chunk: str) -> tuple[bytes, str]:
    if simple := SIMPLE_CHUNK.fullmatch(chunk):  # making its tokens would double the time
        before, after = _pack_marks(simple[1], simple[3])
        word = simple[2].lower()
        return before + code_of(word, classify_word(word)).to_bytes(4, "little") + after, word
    if "://" in chunk and chunk.isascii():  # a link, which is mostly too long to be cached
        return _PACKED_CUT, ""
    codes, terms = bytearray(), []
    for text, kind, _ in split_chunk(chunk):
        folded = fold_word(text)
        codes += code_of(folded, kind).to_bytes(4, "little")
        terms += _list_terms(folded, kind)
    return bytes(codes), " ".join(terms)


_PACKED_CUT = _pack([CUT])
_derived = _Memo(_derive_chunk, _DERIVED_CHUNKS)
WORDS = Lexer(split_chunk)


def derive(text: str) -> tuple[bytes, str]:
    """Work out what an archive keeps beside a message: its packed word codes and its search terms."""
    chunks = _split_chunks(prose(text))
    if not chunks:
        return b"", ""
    codes, terms = zip(*map(_derived.__getitem__, chunks))  # noqa: B905  (strict costs 10% here)
    return b"".join(codes), " ".join(terms)


def derive_all(texts: list[str]) -> list[tuple[bytes, str]]:
    return [*map(derive, texts)]


def cache_more_words() -> None:
    """Let `derive` take some 50 MB more, for a process that does nothing else."""
    _derived.size = 4 * _DERIVED_CHUNKS


def forget_cached_words() -> None:
    """Empty the caches of words, so that erased text does not stay in memory."""
    _derived.clear()
    WORDS.forget()


def header(row: int) -> bytes:
    """Pack the token that stands before a message's codes, by which a walk knows its sources."""
    return (row << KIND_BITS).to_bytes(4, "little")  # Kind.HEADER is 0
