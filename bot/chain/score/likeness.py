"""Measures how far tokens set one person apart from their server."""

from copy import copy

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import Chain, Codes, Positions, kinds_of
from bot.chain.score.splices import Scores
from bot.chain.walk import Walks
from bot.text.kinds import KIND_MASK, VISIBLE, Kind

Counts = NDArray[np.intp]

_SLOT_SHIFT = 17  # tokens are counted by the top of their codes
_PRIOR_USES = 8.0  # keep a rare word's odds near even: it tells of one day's subject, and not of a habit
_MOST_NATS = 1.5
_REACH = 5  # tokens to either side of a place: about what a walk keeps of its sentence
_LEAST_SPREAD = 0.1  # nats; keeps chance from being magnified where one person wrote nearly everything


class Likeness:
    """The log-odds of each token in a sample of someone's text, against a sample of everyone's."""

    def __init__(self, own: Codes, everyones: Codes) -> None:
        (own_tokens, own_endings), (tokens, endings) = _count(own), _count(everyones)
        self._of_tokens, self._of_endings = compare_counts(own_tokens, tokens), compare_counts(own_endings, endings)
        self._emoji = own[kinds_of(own) == int(Kind.EMOJI)]
        self._spread = max(float(self.rate_tokens(own[:: len(own) // 2000 + 1]).std()), _LEAST_SPREAD)

    def against_emoji(self) -> "Likeness":
        """Return a copy to which the person's emoji are as unlike them as can be."""
        turned = copy(self)
        turned._of_tokens, turned._of_endings = self._of_tokens.copy(), self._of_endings.copy()
        turned._of_tokens[self._emoji >> _SLOT_SHIFT] = turned._of_endings[Kind.EMOJI] = -_MOST_NATS
        return turned

    def rate_tokens(self, codes: Codes) -> Scores:
        """Rate each token in nats: above 0 if the person uses it more than others do."""
        return self._of_tokens.take(codes >> _SLOT_SHIFT)

    def rate_places(self, chain: Chain, positions: Positions) -> Scores:
        """Rate the tokens around each position, within its sentence, in standard deviations."""
        first, last = chain.sentence_of(positions)
        around = positions[:, None] + np.arange(-_REACH, _REACH + 1)
        inside = (around >= first[:, None]) & (around < last[:, None])
        totals = (self.rate_tokens(chain.codes.take(around)) * inside).sum(axis=1)
        return np.asarray(totals / (self._spread * np.sqrt(inside.sum(axis=1))))

    def rate_walks(self, chain: Chain, walks: Walks) -> Scores:
        """Rate each walk's tokens and its last mark, in standard deviations, so that all voices weigh the same."""
        sizes = walks.stops - walks.starts
        firsts = sizes.cumsum() - sizes.ravel()
        positions = np.arange(sizes.sum()) + (walks.starts.ravel() - firsts).repeat(sizes.ravel())
        totals = np.add.reduceat(self.rate_tokens(chain.codes.take(positions)), firsts[:: sizes.shape[1]])
        totals += self._of_endings[_classify_endings(chain.kinds[walks.stops[:, -1] - 1])]
        return np.asarray(totals / (self._spread * np.sqrt(sizes.sum(axis=1))))


def _count(codes: Codes) -> tuple[Counts, Counts]:
    """Count the tokens, and the ways in which sentences end."""
    kinds = kinds_of(codes)
    visible = VISIBLE.mask(kinds)
    endings = _classify_endings(kinds[:-1][visible[:-1] & ~visible[1:]])
    return (
        np.bincount(codes[visible] >> _SLOT_SHIFT, minlength=1 << (32 - _SLOT_SHIFT)),
        np.bincount(endings, minlength=KIND_MASK + 1),
    )


def _classify_endings(kinds: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Tell marks apart, and count every word as the same: an ending without a mark."""
    return np.minimum(kinds, int(Kind.POSSESSIVE))


def compare_counts(own: Counts, everyones: Counts) -> Scores:
    """Give the log-odds of each counted thing in the person's text, against everyone's."""
    expected = (everyones + 0.5) * (own.sum() / (everyones.sum() + 1))
    return np.asarray(np.log((own + _PRIOR_USES) / (expected + _PRIOR_USES)).clip(-_MOST_NATS, _MOST_NATS))
