"""Finds the words that set some messages apart from others: a person's, a channel's, or the latest.

A word counts once a message, and floods are thinned first, so that one paste makes no habit. In a script without
spaces, pairs of glyphs are counted, and each then grows into the word that it nearly always stands in.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from bot.archive.read.view import View
from bot.chain.floods import thin_floods
from bot.chain.index import Codes, Positions, kinds_of, pad_codes
from bot.chain.score.lexicon import Role, any_of, find_roles
from bot.text.filters.secrets import contains_secret
from bot.text.kinds import CONTENT_WORDS, KIND_BITS, VISIBLE, Kind
from bot.text.lexer import WORDS
from bot.text.tokens import fold, join

_FEWEST_MESSAGES = 2
_LEAST_RATIO = 1.8  # of uses to those expected
_LEAST_DEVIATIONS = 2.5
_PRIOR_USES = 1.5  # keep a rare word's ratio near even
_USES_POWER = 0.3  # how far being frequent counts, beside being unusual
_SURE_NOUN_WEIGHT = 2.5
_MOST_SPELT = 120
_LONGEST_WORD = 20
_MOST_GLYPHS = 8
_NEARLY_ALWAYS = 0.8
_ODD_MULTIPLIER = np.uint32(0x9E3779B1)  # mixes two codes into one
_TELLING = any_of(Role.NOUN, Role.ADJECTIVE, Role.GERUND, Role.PARTICIPLE, Role.ADVERB, Role.INTERJECTION)
_TOPICAL = any_of(Role.NOUN)


class Word(NamedTuple):
    """A word or emoji, as it was typed."""

    text: str
    is_emoji: bool


def find_signature(view: View, own: bytes, others: bytes, wanted: int, *, topics: bool = False) -> list[Word]:
    """List the words of packed messages that are rarer in the others, the most telling first; for `topics`, nouns."""
    mine = _Usage(own, topics)
    theirs = _Usage(others, topics, without_rows=mine.rows)
    places = np.minimum(theirs.units.searchsorted(mine.units), max(len(theirs.units) - 1, 0))
    elsewhere = theirs.uses[places] * (theirs.units[places] == mine.units) if len(theirs.units) else 0 * mine.uses
    expected = (elsewhere + 0.5) * mine.size / theirs.size if theirs.size else elsewhere
    scores = np.log((mine.uses + _PRIOR_USES) / (expected + _PRIOR_USES)) * mine.uses**_USES_POWER
    if topics:
        scores *= np.where(np.isin(mine.units, mine.list_noun_units()), _SURE_NOUN_WEIGHT, 1)
    # By chance alone, each use would fall on this side as often as any token does.
    both, chance = mine.uses + elsewhere, mine.size / max(mine.size + theirs.size, 1)
    is_beyond_chance = mine.uses - both * chance >= _LEAST_DEVIATIONS * np.sqrt(both * chance * (1 - chance))
    fitting = np.flatnonzero(is_beyond_chance & (mine.uses >= np.maximum(_FEWEST_MESSAGES, _LEAST_RATIO * expected)))
    ranked = mine.units[fitting[np.argsort(-scores[fitting], kind="stable")]]
    return list(islice(_spell_distinct(view, mine, ranked[:_MOST_SPELT]), wanted))


class _Usage:
    """In how many of some messages each unit stands. A unit is a token's code, or that of a pair of glyphs."""

    def __init__(self, packed: bytes, topics: bool, without_rows: np.ndarray | None = None) -> None:
        self.codes = codes = pad_codes(packed)
        self.kinds = kinds = kinds_of(codes)
        is_header = kinds == int(Kind.HEADER)
        self.headers = np.flatnonzero(is_header)
        self.rows = codes[self.headers] >> KIND_BITS
        message_of = np.cumsum(is_header)  # counted from 1
        counted = VISIBLE.mask(kinds)
        if (kept := thin_floods(codes)) is not None:
            counted &= np.bincount(kept, minlength=len(codes)) > 0
        if without_rows is not None:
            counted &= ~np.append(False, np.isin(self.rows, without_rows))[message_of]
        self.size = int(counted.sum())
        units, is_unit = _find_units(codes, kinds, topics)
        self._positions = np.flatnonzero(counted & is_unit)
        self._unit_at = units[self._positions]
        pairs = np.unique(self._unit_at.astype(np.uint64) << 32 | message_of[self._positions].astype(np.uint64))
        self.units, self.uses = np.unique(pairs >> 32, return_counts=True)

    def list_noun_units(self) -> Codes:
        """List the units that end a phrase such as "the goose" or "about tea". Any unlisted word passes for a noun."""
        follows = np.isin(self.kinds[self._positions - 1], [Kind.DETERMINER, Kind.PREPOSITION])
        return self._unit_at[follows & ~CONTENT_WORDS.mask(self.kinds[self._positions + 1])]

    def locate(self, unit: int) -> tuple[int, int]:
        """Find a use of a unit, as a start and a stop. One within a sentence shows how it is capitalised."""
        starts: Positions = self._positions[self._unit_at == np.uint32(unit)]
        if self.kinds[starts[0]] == Kind.GLYPH:
            return self._grow(starts)
        start = int(starts[VISIBLE.mask(self.kinds[starts - 1]).argmax()])
        return start, start + 1

    def _grow(self, starts: Positions) -> tuple[int, int]:
        """Widen the uses of a glyph, or of a pair, for as long as nearly all of them have the same next glyph."""
        first, last = 0, int(self.kinds[starts[0] + 1] == Kind.GLYPH)
        for step in (-1, 1):
            while last - first + 1 < _MOST_GLYPHS:
                beside = self.codes[starts + (first - 1 if step < 0 else last + 1)]
                codes, counts = np.unique(beside, return_counts=True)
                if counts.max() < _NEARLY_ALWAYS * len(starts) or kinds_of(codes)[counts.argmax()] != Kind.GLYPH:
                    break
                starts = starts[beside == codes[counts.argmax()]]
                first, last = (first - 1, last) if step < 0 else (first, last + 1)
        return int(starts[0]) + first, int(starts[0]) + last + 1


def _find_units(codes: Codes, kinds: np.ndarray, topics: bool) -> tuple[Codes, np.ndarray]:
    """Give the unit at each position, and whether one starts there."""
    before, after = np.roll(kinds, 1), np.roll(kinds, -1)
    is_word = (CONTENT_WORDS.mask(kinds) | (kinds == int(Kind.ODD))) & (_TOPICAL if topics else _TELLING)[
        find_roles(codes)
    ]
    is_addressee = (before == int(Kind.HEADER)) & (after == int(Kind.COLON))
    is_glyph = kinds == int(Kind.GLYPH)
    is_pair, is_lone = is_glyph & (after == kinds), is_glyph & (after != kinds) & (before != kinds)
    is_unit = (is_word & ~is_addressee) | is_pair | is_lone | ((kinds == int(Kind.EMOJI)) & (not topics))
    return np.where(is_pair, codes * _ODD_MULTIPLIER + np.roll(codes, -1), codes), is_unit


def _spell_distinct(view: View, usage: _Usage, units: np.ndarray) -> Iterator[Word]:
    """Spell the units that may be shown, less those that repeat an earlier one, as its plural does."""
    spans = [usage.locate(unit) for unit in units.tolist()]
    indexes = usage.headers.searchsorted([start for start, _ in spans]) - 1
    messages = view.messages(usage.rows[indexes].tolist())
    seen: set[str] = set()
    previous = ""
    for (start, stop), index in zip(spans, indexes.tolist(), strict=True):
        message, offset = messages.get(int(usage.rows[index])), int(usage.headers[index]) + 1
        tokens = WORDS.tokens(message.content)[start - offset : stop - offset] if message else []
        if [token.code for token in tokens] != usage.codes[start:stop].tolist():
            continue  # it has been edited or deleted since
        kind, text = tokens[0].kind, join(tokens)
        if text.istitle() and kind is not Kind.EMOJI and usage.kinds[start - 1] not in VISIBLE:
            text = text.lower()
        stem = fold(text).removesuffix("s")
        is_repeat = any(stem in other or other in stem for other in seen) if kind is Kind.GLYPH else stem in seen
        is_wordlike = kind in (Kind.EMOJI, Kind.GLYPH) or (1 < len(text) <= _LONGEST_WORD and text[0].isalnum())
        if is_wordlike and not (is_repeat or contains_secret(text) or view.blocklist.blocks(f"{previous} {text}")):
            seen.add(stem)
            previous = text
            yield Word(text, kind is Kind.EMOJI)
