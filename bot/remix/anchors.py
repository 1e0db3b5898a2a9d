"""Where in a corpus a sentence may grow from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bot.chain.index import Positions
from bot.chain.walk import Anchors
from bot.remix.corpus import Corpus
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import fold

Locate = Callable[[Corpus], Anchors]

_RANDOM_ANCHORS = 2000
_WIDEST_SPAN = 12  # tokens, from the first word of a topic to its last


class Topic(NamedTuple):
    """Words that a sentence has to contain: together as typed where the history has them so."""

    phrase: str
    forms: tuple[tuple[str, ...], ...]  # for each word that matters, the spellings that count as it
    apart: tuple["Topic", ...] = ()  # its words, where no sentence has them together

    def locate(self, corpus: Corpus) -> Anchors:
        if self.apart:
            found = [piece.locate(corpus) for piece in self.apart]
            return Anchors(np.concatenate([one.starts for one in found]), np.concatenate([one.stops for one in found]))
        anchors = _occurrences(corpus, (self.phrase,))
        if len(anchors.starts) or not self.forms:
            return anchors
        anchors, *others = (_occurrences(corpus, forms) for forms in self.forms)
        for other in others:
            anchors = _with_nearest(corpus, anchors, other)
        return anchors

    def is_in(self, text: str) -> bool:
        if self.apart:
            return any(piece.is_in(text) for piece in self.apart)
        said = _spaced(text)
        has_forms = self.forms and all(any(_spaced(form) in said for form in forms) for forms in self.forms)
        return _spaced(self.phrase) in said or bool(has_forms)


def opening_with(words: str, strict: bool) -> Locate:
    def locate(corpus: Corpus) -> Anchors:
        starts, stops, _ = _occurrences(corpus, (words,))
        fitting = corpus.chain.kinds[starts - 1] <= int(Kind.BREAK) if strict else slice(None)
        return Anchors(starts[fitting], stops[fitting], opening=True)

    return locate


def anywhere(rng: np.random.Generator, part: int | None = None) -> Locate:
    def locate(corpus: Corpus) -> Anchors:
        first, last = corpus.edges[[0, -1] if part is None else [part, part + 1]]
        starts = rng.integers(first, last, size=_RANDOM_ANCHORS) if first < last else np.arange(0)
        starts = starts[corpus.chain.kinds[starts] >= int(Kind.NUMBER)]
        later = corpus.chain.kinds[starts - 1] > int(Kind.GAP)  # a first word may be an addressee, best left off
        starts = starts[later] if later.any() else starts
        return Anchors(starts, starts + 1)

    return locate


def _spaced(text: str) -> str:
    return f" {' '.join(fold(token.text) for token in WORDS.phrase(text) if token.text)} "


def _occurrences(corpus: Corpus, phrases: tuple[str, ...]) -> Anchors:
    starts: list[Positions] = [np.arange(0)]
    stops: list[Positions] = [np.arange(0)]
    for codes in filter(None, map(corpus.codes_of, phrases)):
        found = corpus.chain.after(codes)
        found = found[corpus.chain.kinds[found] != int(Kind.PIECE)]
        stops.append(found)
        starts.append(found - len(codes))
    return Anchors(np.concatenate(starts), np.concatenate(stops))


def _with_nearest(corpus: Corpus, anchors: Anchors, other: Anchors) -> Anchors:
    """Stretch each anchor to a near occurrence of another word in its sentence, or drop it."""
    if not len(other.starts):
        return other
    order = other.starts.argsort()
    following = other.starts[order].searchsorted(anchors.starts)
    nearest = order[np.clip(np.r_[following - 1, following], 0, len(order) - 1)]
    starts = np.minimum(np.tile(anchors.starts, 2), other.starts[nearest])
    stops = np.maximum(np.tile(anchors.stops, 2), other.stops[nearest])
    close = (stops - starts <= _WIDEST_SPAN * corpus.tokens_per_word) & (stops <= corpus.chain.sentence_of(starts)[1])
    return Anchors(starts[close], stops[close])
