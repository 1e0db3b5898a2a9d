"""Scores walks from their codes alone, so that only a winner has to be spelt.

The best walk is a whole sentence with one join, at a place where both of its sources are at the same point of a
clause. Each term measures one thing, and `WEIGHTS` says what it is worth, in rough nats.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.chain.limits import tabulate
from bot.chain.splices import Flags, Scores, Splices
from bot.text.kinds import BOUNDARIES, CONTENT, CONTENT_WORDS, FUNCTION_WORDS, WORDLIKE, Kind

_FEWEST_IDEAL_WORDS, _MOST_IDEAL_WORDS = 12, 19
_TELLING_RARITY, _RARE_AS_A_NAME = 0.5, 3  # nats above the chain's mean
_CLUTTER = tabulate(
    {Kind.ODD: 0.7, Kind.SYMBOL: 1, Kind.NUMBER: 0.3, Kind.MENTION: 0.6, Kind.COLON: 0.6, Kind.OPEN: 0.1}
    | {Kind.EMOJI: 0.2, Kind.PAUSE: 0.1, Kind.CONJUNCTION: 0.15, Kind.STOP: 0.6, Kind.QUESTION: 0.6}
)
_OPENING = tabulate(
    {kind: -3 for kind in Kind if kind not in WORDLIKE}
    | {Kind.OPEN: -0.5, Kind.CONJUNCTION: -0.6, Kind.PREPOSITION: -0.5, Kind.TO: -0.7, Kind.ODD: -0.5}
    | {Kind.SUBJECT: 0.5, Kind.SUBJECT_VERB: 0.5, Kind.DETERMINER: 0.4, Kind.KANA: -0.3, Kind.PIECE: -3}
)
_CLOSING = tabulate(
    dict.fromkeys(FUNCTION_WORDS, -2.5)
    | {Kind.SUBJECT: -0.5, Kind.PAUSE: -3, Kind.COLON: -3, Kind.SYMBOL: -1, Kind.EMOJI: 0.4}
    | {Kind.STOP: 1.3, Kind.QUESTION: 1.2}  # these also cancel their cost as clutter
)
# What tells how far a clause has got. Kinds with the same number count as the same.
_LANDMARK = tabulate(
    dict.fromkeys((*BOUNDARIES, Kind.STOP, Kind.QUESTION, Kind.COLON), 1)
    | {Kind.PAUSE: 2, Kind.CONJUNCTION: 3, Kind.SUBORDINATOR: 4, Kind.SUBJECT: 5, Kind.TO: 6}
    | dict.fromkeys((Kind.VERB, Kind.MODAL, Kind.NEGATED, Kind.SUBJECT_VERB), 7)
)
_AGREEMENT = np.array([0, -1.5, 0, 0.7, 0.9, 0.8, 0.2, -1, -1])  # by tokens; a long one is a near copy
_LAST_AGREED = tabulate(
    {Kind.DETERMINER: 0.4, Kind.PREPOSITION: 0.3, Kind.TO: 0.3, Kind.MODAL: 0.4, Kind.NEGATED: 0.4}
    | {Kind.SUBJECT: 0.2, Kind.KANA: 0.3, Kind.GLYPH: -1, Kind.SYMBOL: -1, Kind.COLON: -1, Kind.PAUSE: -0.3}
)


def score(splices: Splices) -> Scores:
    """Score each walk. Higher is better, and minus infinity breaks a limit."""
    total = sum(weight * np.asarray(term(splices)) for term, weight in WEIGHTS.items())
    return np.where(splices.keep_limits(), total, -np.inf)


def joins(splices: Splices) -> Any:
    """Count the joins, each of which is a risk."""
    return np.full(len(splices.rows), splices.sides.shape[-1])


def shared_context(splices: Splices) -> Any:
    """Rate the tokens on which both sources agree, by their number and by the last of them."""
    return (_AGREEMENT[splices.shared_tokens] + _LAST_AGREED[splices.behind[0, ..., 0]]).sum(axis=1)


def same_landmark_behind(splices: Splices) -> Any:
    """Count the joins before which both sources have got equally far in a clause."""
    return _have_same_landmark(splices.behind).sum(axis=1)


def same_landmark_ahead(splices: Splices) -> Any:
    """Count the joins after which both sources head for the same part of a clause."""
    return _have_same_landmark(splices.ahead).sum(axis=1)


def same_next_kind(splices: Splices) -> Any:
    """Count the joins after which both sources go on with the same kind of token; the second counts half."""
    return (splices.ahead[0, ..., :2] == splices.ahead[1, ..., :2]).sum(axis=1) @ [1, 0.5]


def same_kind_before(splices: Splices) -> Any:
    """Count the joins whose shared tokens follow the same kind of token in both sources."""
    return np.equal(*splices.chain.kinds[splices.sides - 1 - splices.shared_tokens]).sum(axis=1)


def mixed_moods(splices: Splices) -> Any:
    """Count the joins between a question and a statement."""
    stops = splices.chain.sentence_of(splices.sides - 1)[1]
    asks = splices.chain.kinds[stops - 1] == Kind.QUESTION
    return (asks[0] != asks[1]).sum(axis=1)


def broken_words(splices: Splices) -> Any:
    """Count the joins inside a word, unless new words are wanted."""
    return _count_joins_in_words(splices) * (not splices.limits.coin_words)


def coined_words(splices: Splices) -> Any:
    """Count the joins inside a word, if new words are wanted."""
    return _count_joins_in_words(splices) * splices.limits.coin_words


def opening(splices: Splices) -> Any:
    """Rate the first token as the start of a sentence."""
    return _OPENING[splices.kinds[:, 0]]


def closing(splices: Splices) -> Any:
    """Rate the last token as the end of a sentence."""
    return _CLOSING[splices.kinds[splices.rows, splices.ends[:, -1] - 1]]


def clutter(splices: Splices) -> Any:
    """Weigh the symbols, numbers and inner stops, which make a sentence hard to read."""
    return _CLUTTER[splices.kinds].sum(axis=1)


def cut_start(splices: Splices) -> Any:
    """Tell whether something, such as a link, was cut out just before the sentence."""
    return splices.chain.kinds[splices.walks.starts[:, 0] - 1] == Kind.GAP


def cut_end(splices: Splices) -> Any:
    """Tell whether something was cut out just after the sentence."""
    return splices.chain.kinds[splices.walks.stops[:, -1]] == Kind.GAP


def too_short(splices: Splices) -> Any:
    """Count the words by which the sentence falls short of the ideal length."""
    return np.maximum(_FEWEST_IDEAL_WORDS - splices.words, 0)


def too_long(splices: Splices) -> Any:
    """Count the words by which the sentence exceeds the ideal length."""
    return np.maximum(splices.words - _MOST_IDEAL_WORDS, 0)


def barely_new(splices: Splices) -> Any:
    """Tell whether a short sentence only just passes as new, and so may stand in a message outside this chain."""
    return (splices.words < _FEWEST_IDEAL_WORDS + 1) & (
        splices.longest_run + 1 > splices.limits.run_share * splices.words
    )


def repeated_words(splices: Splices) -> Any:
    """Count the content words that come again, squared."""
    ranked = np.sort(splices.codes * CONTENT_WORDS.mask(splices.kinds), axis=1)
    return ((ranked[:, 1:] == ranked[:, :-1]) & (ranked[:, 1:] > 0)).sum(axis=1) ** 2


def obscurity(splices: Splices) -> Any:
    """Average the rarity of the tokens."""
    return splices.rarity.sum(axis=1) / splices.ends[:, -1]


def addressee(splices: Splices) -> Any:
    """Tell whether the sentence opens with a rare word and a comma, which is likely a name."""
    return (splices.rarity[:, 0] > _RARE_AS_A_NAME) & (splices.kinds[:, :2][:, -1] == Kind.PAUSE)


def telling_stretches(splices: Splices) -> Any:
    """Count the telling words of the stretch that has fewest, up to two: each must bring something of its own."""
    telling = CONTENT.mask(splices.kinds) & (splices.rarity > _TELLING_RARITY)
    return np.minimum(splices.sum_by_stretch(telling).min(axis=1), 2)


WEIGHTS: dict[Callable[[Splices], Any], float] = {
    joins: -2.0,
    shared_context: 1.0,
    same_landmark_behind: 0.9,
    same_landmark_ahead: 0.7,
    same_next_kind: 0.6,
    same_kind_before: 0.4,
    mixed_moods: -0.8,
    broken_words: -1.5,
    coined_words: 2.5,
    opening: 1.0,
    closing: 1.0,
    clutter: -1.0,
    cut_start: -1.5,
    cut_end: -2.0,
    too_short: -0.35,
    too_long: -0.12,
    barely_new: -1.0,
    repeated_words: -0.9,
    obscurity: -1.0,
    addressee: -0.8,
    telling_stretches: 0.5,
}


def _count_joins_in_words(splices: Splices) -> Scores:
    return np.asarray((splices.ahead[..., 0] == Kind.PIECE).any(axis=0).sum(axis=1))


def _have_same_landmark(kinds: NDArray[np.uint8]) -> Flags:
    landmarks = _LANDMARK[kinds]
    nearest = np.take_along_axis(landmarks, (landmarks > 0).argmax(axis=-1)[..., None], axis=-1)[..., 0]
    return np.asarray(nearest[0] == nearest[1])
