"""Finds anchors: the places in a chain from which a sentence may grow."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bot.chain.index import Chain, Codes, Positions
from bot.chain.score.lexicon import is_vivid
from bot.chain.score.likeness import Likeness
from bot.chain.walk import Anchors
from bot.remix.select.sourced_chain import SourcedChain
from bot.text.kinds import SENTENCE_BREAKS, VISIBLE, WORDLIKE, Kind
from bot.text.lexer import WORDS
from bot.text.tokens import fold_word

Locate = Callable[[SourcedChain], Anchors]

_RANDOM_ANCHORS, _VIVID_DRAWS, _VIVID_WEIGHT = 1000, 20_000, 6
_TYPICAL_ANCHORS = 200
_TYPICALITY = 1.5  # the log-odds of being drawn, for each standard deviation of likeness
_WIDEST_SPAN = 12  # tokens, from the first word of a topic to its last


class Topic(NamedTuple):
    """Words that a sentence has to contain: together as typed where the history has them so."""

    phrase: str  # empty where no form is preferred
    forms: tuple[tuple[str, ...], ...]  # for each word that matters, the spellings that count as it
    apart: tuple["Topic", ...] = ()  # its words, where no sentence has them together

    def locate(self, sourced: SourcedChain) -> Anchors:
        """Find the phrase or, failing that, its words near each other in one sentence."""
        return self._find(sourced)._replace(on_topic=True)

    def _find(self, sourced: SourcedChain) -> Anchors:
        if self.apart:
            found = [piece.locate(sourced) for piece in self.apart]
            return Anchors(np.concatenate([one.starts for one in found]), np.concatenate([one.stops for one in found]))
        anchors = _find_phrases(sourced, (self.phrase,))
        if len(anchors.starts) or not self.forms:
            return anchors
        anchors, *others = (_find_phrases(sourced, forms) for forms in self.forms)
        for other in others:
            anchors = _extend_to_nearest(sourced, anchors, other)
        return anchors

    def is_in(self, text: str) -> bool:
        if self.apart:
            return any(piece.is_in(text) for piece in self.apart)
        said = _space_tokens(text)
        has_forms = self.forms and all(any(_space_tokens(form) in said for form in forms) for forms in self.forms)
        return bool((self.phrase and _space_tokens(self.phrase) in said) or has_forms)


def locate_opening(words: str, strict: bool) -> Locate:
    """Anchor on these words, as a sentence's first. If `strict`, only where they began one in the history."""

    def locate(sourced: SourcedChain) -> Anchors:
        starts, stops, *_ = _find_phrases(sourced, (words,))
        fitting = SENTENCE_BREAKS.mask(sourced.chain.kinds[starts - 1]) if strict else slice(None)
        return Anchors(starts[fitting], stops[fitting], opening=True)

    return locate


def locate_anywhere(rng: np.random.Generator, part: int | None = None) -> Locate:
    """Anchor on random words of the chain, or of one of its parts. Vivid words are favoured."""

    def locate(sourced: SourcedChain) -> Anchors:
        first, last = sourced.edges[[0, -1] if part is None else [part, part + 1]]
        draws = min(_VIVID_DRAWS, last - first + _RANDOM_ANCHORS)
        drawn = rng.integers(first, last, size=draws) if first < last else np.arange(0)
        vivid = drawn[is_vivid(sourced.chain.codes[drawn])]
        starts = np.append(drawn[:_RANDOM_ANCHORS], vivid.repeat(_VIVID_WEIGHT))
        starts = starts[WORDLIKE.mask(sourced.chain.kinds[starts])]
        later = VISIBLE.mask(sourced.chain.kinds[starts - 1])  # a first word may be an addressee, best left off
        starts = starts[later] if later.any() else starts
        return Anchors(starts, starts + 1)

    return locate


def locate_words(*words: str) -> Locate:
    """Anchor on any of these words."""
    return lambda sourced: _find_phrases(sourced, words)


def keep_typical(anchors: Anchors, chain: Chain, likeness: Likeness, rng: np.random.Generator) -> Anchors:
    """Draw the anchors around which someone sounds most like themselves. Where there are few, all are kept."""
    distinct = np.unique(anchors.starts, return_index=True)[1]
    if len(distinct) > _TYPICAL_ANCHORS:
        ratings = _TYPICALITY * likeness.rate_places(chain, anchors.starts[distinct]) + rng.gumbel(size=len(distinct))
        distinct = distinct[ratings.argsort()[-_TYPICAL_ANCHORS:]]
    return anchors._replace(starts=anchors.starts[distinct], stops=anchors.stops[distinct])


def locate_endings(codes: Codes) -> Locate:
    """Anchor on any of these tokens, where it ends a sentence."""

    def locate(sourced: SourcedChain) -> Anchors:
        lasts = sourced.chain.boundaries[1:] - 1
        starts = lasts[np.isin(sourced.chain.codes[lasts], codes)]
        return Anchors(starts, starts + 1)

    return locate


def _space_tokens(text: str) -> str:
    return f" {' '.join(fold_word(token.text) for token in WORDS.phrase(text) if token.text)} "


def _find_phrases(sourced: SourcedChain, phrases: tuple[str, ...]) -> Anchors:
    starts: list[Positions] = [np.arange(0)]
    stops: list[Positions] = [np.arange(0)]
    for codes in filter(None, map(sourced.encode, phrases)):
        found = sourced.chain.after(codes)
        found = found[sourced.chain.kinds[found] != int(Kind.PIECE)]
        stops.append(found)
        starts.append(found - len(codes))
    return Anchors(np.concatenate(starts), np.concatenate(stops))


def _extend_to_nearest(sourced: SourcedChain, anchors: Anchors, other: Anchors) -> Anchors:
    """Stretch each anchor to a near occurrence of another word in its sentence, or drop it."""
    if not len(other.starts):
        return other
    order = other.starts.argsort()
    following = other.starts[order].searchsorted(anchors.starts)
    nearest = order[np.clip(np.r_[following - 1, following], 0, len(order) - 1)]
    starts = np.minimum(np.tile(anchors.starts, 2), other.starts[nearest])
    stops = np.maximum(np.tile(anchors.stops, 2), other.stops[nearest])
    close = (stops - starts <= _WIDEST_SPAN * sourced.tokens_per_word) & (stops <= sourced.chain.sentence_of(starts)[1])
    return Anchors(starts[close], stops[close])
