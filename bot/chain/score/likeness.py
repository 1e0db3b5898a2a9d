"""Measures how far tokens set one person apart from their server."""

import numpy as np

from bot.chain.index import Codes, kinds_of
from bot.chain.score.splices import Scores
from bot.text.kinds import VISIBLE

_SLOT_SHIFT = 16  # tokens are counted by the top of their codes
_PRIOR_USES = 2.0  # keep a rare word's odds near even, since one use makes no habit
_MOST_NATS = 1.5


class Likeness:
    """The log-odds of each token in a sample of someone's text, against a sample of everyone's."""

    def __init__(self, own: Codes, everyones: Codes) -> None:
        self._own, self._own_total = _count(own)
        self._everyones, self._everyones_total = _count(everyones)

    def rate_tokens(self, codes: Codes) -> Scores:
        """Rate each token: above 0 if the person uses it more than others do. A boundary gets 0."""
        slots = codes >> _SLOT_SHIFT
        expected = (self._everyones[slots] + 0.5) * self._own_total / (self._everyones_total + 1)
        odds = np.log((self._own[slots] + _PRIOR_USES) / (expected + _PRIOR_USES))
        return np.asarray(odds.clip(-_MOST_NATS, _MOST_NATS) * VISIBLE.mask(kinds_of(codes)))


def _count(codes: Codes) -> tuple[np.ndarray, int]:
    visible = codes[VISIBLE.mask(kinds_of(codes))]
    return np.bincount(visible >> _SLOT_SHIFT, minlength=1 << (32 - _SLOT_SHIFT)), len(visible)
