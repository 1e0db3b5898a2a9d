"""Splits a chunk, a run of text between spaces, into tokens.

A chunk's tokens never depend on its neighbours, which is what lets `Lexer` cache them.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from bot.text.abbreviations import MAY_GO_ON, is_abbreviation
from bot.text.filters.secrets import GAP, is_secret
from bot.text.kinds import KIND_MASK, WORDLIKE, Kind, word_kind
from bot.text.markup import LINE_BREAK
from bot.text.mentions import MENTION_PATTERN


class Token(NamedTuple):
    """A word, a mark or a boundary, as it was typed."""

    text: str
    kind: Kind
    spaced: bool = False  # a space stood before it

    @property
    def code(self) -> int:
        return code_of(fold_word(self.text), self.kind)


BREAK = Token("", Kind.BREAK)
CUT = Token("", Kind.GAP)

_ABBREVIATIONS = r"(?:(?i:e\.g|i\.e|vs|mrs?|dr|prof|approx|cf)|Ms|Mt|St|Sra?)"  # in English too
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{_UNSPACED}\ufe0f]]*+"
_TOKEN = regex.compile(
    rf"""
    (?P<mention>{MENTION_PATTERN})
    | (?P<timestamp><t:-?\d{{1,13}}(?::[a-zA-Z])?>)
    | (?P<emoji>
        <a?:\w{{1,32}}:\d{{1,20}}> | (?<!\w):[a-z][a-z0-9_]{{1,31}}:(?!\w)
        | \p{{Regional_Indicator}}{{1,2}}  # \X would look back over the whole run
        | (?=\p{{Extended_Pictographic}}|[0-9\#*]\ufe0f?\u20e3)\X
        | ¯\\{{1,3}}_\(ツ\)\\?_/¯
        | (?: >?[:;=]['’]?[\-^]?(?:\)++|\(++|[DPpOo/\\|\]\[*](?!/)) | (?<!\w)(?:
              </?3++ | [xX]D++ | \^[_.\-]?\^ | [\-oO0T;>]_++[\-oO0T;<] | [oO]\.[oO] | \\o/ | >\.< | :[3sS]
            ) | ^(?:\(-?[:;]|[8B]-\)|D:)
          )(?=[.,!?]*+$)
      )
    | (?P<kana>\p{{Hiragana}}\p{{M}}*+)
    | (?P<glyph>[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*+)
    | (?P<possessive>(?<=[\p{{L}}\p{{N}}>])['’][sS](?![\p{{L}}\p{{N}}]))
    | (?P<tail>(?<=^[^\W_]{{1,30}})_++(?=[,:]$))  # of a nick, as in `ada_:`
    | (?P<abbreviation>{_ABBREVIATIONS}\.$ | ^[A-HJ-Z]\.$)
    | (?P<word>
        (?i:(?:he|she|it|that|there|here|what|who|where|how|let)['’]s)(?![\p{{L}}\p{{N}}])
        | (?:[¿¡]{{1,6}}|(?<![\w.\-])(?:[\#@$.]|--?|[~.]?/))?{_LETTERS}
          (?:(?:_++|[\-./@+&=]|['’](?![sS](?![\p{{L}}\p{{N}}]))|(?<=\d)[,:](?=\d)
            | (?<=\p{{Hebrew}})["״](?=\p{{Hebrew}}\b)  # before the last letter of an acronym
          ){_LETTERS})*+
          (?:\+\+|(?<=\b[cCfF])\#|(?<=\d)%)?
      )
    | (?P<stop>[[…\p{{Sentence_Terminal}}]--\p{{Extended_Pictographic}}]++)
    | (?P<pause>[,;、，；،؛—–]|^--?$)
    | (?P<colon>[:：])
    | (?P<open>[(\[{{„‚「『（【《])
    | (?P<close>[)\]}}」』）】》])
    | (?P<quote>[“‟«‹”»›])
    | (?P<either>\*{{1,3}}|_{{1,3}}|~~|`{{1,2}}|["'‘’])
    | (?P<control>[\p{{Cc}}\p{{Cs}}\u202a-\u202e\u2066-\u2069])
    | (?P<invisible>\p{{Cf}})
    | (?P<symbol>\\[[:punct:]]|\X)
    """,
    regex.VERBOSE | regex.V1,
)
_KINDS = {
    "mention": Kind.MENTION,
    "timestamp": Kind.NUMBER,
    "emoji": Kind.EMOJI,
    "kana": Kind.KANA,
    "glyph": Kind.GLYPH,
    "possessive": Kind.POSSESSIVE,
    "tail": Kind.POSSESSIVE,
    "abbreviation": Kind.WORD,
    "pause": Kind.PAUSE,
    "colon": Kind.COLON,
    "open": Kind.OPEN,
    "close": Kind.CLOSE,
    "control": Kind.GAP,
    "symbol": Kind.SYMBOL,
}
_PLAIN_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'-]*+")
_NUMBER = regex.compile(r"[$#-]?[\d.,:]+%?")
_WORD_PART = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_UNSPACED_RUN = regex.compile(rf"([{_UNSPACED}。、！？「」（）]+)")
# What writers use or omit at will: variation selectors, joiners, skin tones, İ's dot, and Arabic vowel marks.
_SPELLING = str.maketrans(
    {"’": "'", "ё": "е", "أ": "ا", "إ": "ا", "آ": "ا"}
    | dict.fromkeys(["\ufe0f", "\u200c", "\u200d", "\u0640", "\u0307", *"🏻🏼🏽🏾🏿", *map(chr, range(0x64B, 0x653))])
)
_QUOTE_LOOKAHEAD = 20
_ENDINGS = (Kind.STOP, Kind.QUESTION)
# Most chunks are a word too short to be a secret, between marks that split alike around any word.
SIMPLE_CHUNK = re.compile(
    rf"""([("“`*]?) (?![xX]D|{_ABBREVIATIONS}\.) ([A-Za-z0-9]{{2,14}}) (:|[,.!?)"”`*]{{0,3}})""", re.VERBOSE
)


def fold(text: str) -> str:
    """Drop case and optional marks. Opt-outs are stored under names spelt so, so this must not change."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).casefold().translate(_SPELLING)


def fold_word(text: str) -> str:
    """Spell a token as words are compared and searched for: `KIRMIZI` as `kırmızı`, and `¿qué` as `qué`."""
    if text.isascii():
        return text.lower()
    return fold(text.lstrip("¿¡")).replace("ı", "i")


def code_of(folded: str, kind: Kind) -> int:
    """Hash a folded token into 32 bits, the lowest of which hold its kind."""
    # CRC-32 is linear, so similar words get similar bits; the multiplication spreads them.
    return (zlib.crc32(folded.encode()) * 0x9E3779B1 & 0xFFFFFFFF & ~KIND_MASK) | kind


def word_parts(text: str) -> list[str]:
    """List the runs of letters and digits: `apt-get` has two."""
    return _WORD_PART.findall(text)


def split_chunk(chunk: str) -> list[Token]:
    """Split text without spaces into tokens, with a BREAK after a sentence and a CUT in place of a secret."""
    if simple := SIMPLE_CHUNK.fullmatch(chunk):
        opening, word, ending = simple.groups()
        before, after = split_marks(opening, ending)
        return [*before, Token(word, classify_word(word.lower()), not opening), *after]
    if chunk == LINE_BREAK:
        return [BREAK]
    if chunk.endswith(f".{MAY_GO_ON}"):
        return _attach_dot(split_chunk(chunk[:-1]))
    if GAP in chunk or is_secret(chunk):
        return [CUT] if chunk.isascii() else _split_around_secrets(chunk)
    return _add_breaks(list(_scan(chunk)))


@lru_cache(maxsize=1024)
def split_marks(opening: str, ending: str) -> tuple[list[Token], list[Token]]:
    """Split the marks before and after the word of a SIMPLE_CHUNK."""
    tokens = _add_breaks(list(_scan(f"{opening}word{ending}")))
    return tokens[: len(opening)], tokens[len(opening) + 1 :]


def _attach_dot(tokens: list[Token]) -> list[Token]:
    """Make a final full stop part of the abbreviation before it, if there is one."""
    match tokens:
        case [*before, word, Token("."), Token(kind=Kind.BREAK)] if is_abbreviation(word.text):
            return [
                *before,
                Token(f"{word.text}.", Kind.NUMBER if word.kind is Kind.NUMBER else Kind.WORD, word.spaced),
            ]
    return tokens


def _split_around_secrets(chunk: str) -> list[Token]:
    """Keep the sentences before a secret: in a script without spaces, one chunk may hold several."""
    before, *rest = _UNSPACED_RUN.split(chunk)
    tokens: list[Token] = []
    for part in (before, *rest):
        if GAP in part or is_secret(part):
            break
        tokens += _scan(part)
    else:
        tokens.clear()
    # What follows may be the link's own path, and what stands just before it part of the address.
    ends = [index for index, token in enumerate(tokens) if token.text[-1:] in "。！？"]
    return [*_add_breaks(tokens[: ends[-1] + 1] if ends else []), CUT]


def _scan(chunk: str) -> Iterator[Token]:
    previous: Token | None = None
    for match in _TOKEN.finditer(chunk):
        text, group = match[0], match.lastgroup
        if group == "invisible":
            continue
        if group == "word":
            kind = classify_word(fold_word(text))
        elif group == "stop":
            kind = Kind.QUESTION if text[-1] in "?？؟" else Kind.STOP
        elif group == "quote":
            kind = _classify_quote(text, previous, chunk[match.end() : match.end() + _QUOTE_LOOKAHEAD])
        elif group == "either":
            kind = _classify_mark(text, previous, chunk[match.end() : match.end() + 1])
        else:
            kind = _KINDS[group or ""]
        previous = CUT if group == "control" else Token(text, kind, previous is None)
        yield previous


def classify_word(folded: str) -> Kind:
    """Tell a plain word from a number and from an identifier."""
    if folded.isalpha() or _PLAIN_WORD.fullmatch(folded):
        return word_kind(folded)
    return Kind.NUMBER if folded.isdecimal() or _NUMBER.fullmatch(folded) else Kind.ODD


def _classify_quote(mark: str, previous: Token | None, rest: str) -> Kind:
    """Tell by its place whether a quotation mark opens or closes: `“` does both, in “English” and „German“."""
    after_text, before_word = previous is not None and previous.kind is not Kind.OPEN, bool(_WORD_PART.search(rest))
    if after_text != before_word:
        return Kind.OPEN if before_word else Kind.CLOSE
    return Kind.OPEN if unicodedata.category(mark) == "Pi" else Kind.CLOSE


def _classify_mark(mark: str, previous: Token | None, following: str) -> Kind:
    """Classify a mark that is the same at both ends, such as `*`, and may also stand alone."""
    if previous is None or previous.kind is Kind.OPEN:
        return Kind.OPEN if following else Kind.SYMBOL
    if following.isalnum():
        return Kind.SYMBOL if previous.kind in WORDLIKE else Kind.OPEN
    if mark in "'’" and previous.text.endswith(("s", "in")):
        return Kind.SYMBOL  # the dogs' dinner, goin'
    return Kind.CLOSE


def _add_breaks(tokens: list[Token]) -> list[Token]:
    """Add a BREAK after a stop that ends the chunk, bar closing marks, and after any full-width stop."""
    result: list[Token] = []
    stop: Token | None = None
    for token in tokens:
        if stop and token.kind is not Kind.CLOSE:
            if stop.text[-1] in "。！？":
                result.append(BREAK)
            stop = None
        if token.kind in _ENDINGS:
            stop = token
        result.append(token)
    return [*result, BREAK] if stop else result


def join(tokens: Iterable[Token]) -> str:
    """Put tokens together as they were written."""
    return "".join(" " + token.text if token.spaced else token.text for token in tokens).strip()
