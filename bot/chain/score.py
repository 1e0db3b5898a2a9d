"""Scores candidates from their codes alone, so that only a winner has to be spelt.

The best candidate is a whole sentence with one join, at a place where both of its sources are at the same
point of a clause. The weights are in rough nats; they come from reading replies and from the fluency
benchmark.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import Chain, Positions
from bot.chain.walk import Walks
from bot.text.kinds import KIND_MASK, Kind

Scores = NDArray[np.float64]

_LOOK = np.arange(8)  # tokens examined on each side of a join


def _by_kind(values: Mapping[Kind, float], default: float = 0) -> Scores:
    table = np.full(KIND_MASK + 1, float(default))
    table[list(values)] = list(values.values())
    return table


_BOUNDARIES = (Kind.HEADER, Kind.BREAK, Kind.GAP)
_VERBS = (Kind.VERB, Kind.MODAL, Kind.NEGATED, Kind.SUBJECT_VERB)
WORDS_PER_TOKEN = _by_kind(
    {kind: 0 for kind in Kind if kind <= Kind.EMOJI}
    | {Kind.PIECE: 0, Kind.GLYPH: 0.5, Kind.KANA: 0.4}
    | {Kind.ODD: 2, Kind.NEGATED: 2, Kind.SUBJECT_VERB: 2},
    default=1,
)
_DEPTH = _by_kind({Kind.OPEN: 1, Kind.CLOSE: -1})
_CLUTTER = _by_kind(
    {Kind.ODD: 0.7, Kind.SYMBOL: 1, Kind.NUMBER: 0.3, Kind.MENTION: 0.6, Kind.COLON: 0.6, Kind.OPEN: 0.1}
    | {Kind.EMOJI: 0.2, Kind.PAUSE: 0.1, Kind.CONJUNCTION: 0.15, Kind.STOP: 0.6, Kind.QUESTION: 0.6}
)
_OPENING = _by_kind(
    {kind: -3 for kind in Kind if kind < Kind.NUMBER}
    | {Kind.OPEN: -0.5, Kind.CONJUNCTION: -0.6, Kind.PREPOSITION: -0.5, Kind.TO: -0.7, Kind.ODD: -0.5}
    | {Kind.SUBJECT: 0.5, Kind.SUBJECT_VERB: 0.5, Kind.DETERMINER: 0.4, Kind.KANA: -0.3, Kind.PIECE: -3}
)
_CLOSING = _by_kind(
    {kind: -2.5 for kind in Kind if kind >= Kind.DETERMINER}
    | {Kind.SUBJECT: -0.5, Kind.PAUSE: -3, Kind.COLON: -3, Kind.SYMBOL: -1, Kind.EMOJI: 0.4}
    | {Kind.STOP: 1.3, Kind.QUESTION: 1.2}  # these also cancel their cost as clutter
)
# What tells how far a clause has got. Kinds with the same number count as the same.
_LANDMARK = _by_kind(
    dict.fromkeys((*_BOUNDARIES, Kind.STOP, Kind.QUESTION, Kind.COLON), 1)
    | {Kind.PAUSE: 2, Kind.CONJUNCTION: 3, Kind.SUBORDINATOR: 4, Kind.SUBJECT: 5, Kind.TO: 6}
    | dict.fromkeys(_VERBS, 7)
)
_AGREEMENT = np.array([0, -1.5, 0, 0.7, 0.9, 0.8, 0.2, -1, -1])  # by tokens; a long one is a near copy
_LAST_AGREED = _by_kind(
    {Kind.DETERMINER: 0.4, Kind.PREPOSITION: 0.3, Kind.TO: 0.3, Kind.MODAL: 0.4, Kind.NEGATED: 0.4}
    | {Kind.SUBJECT: 0.2, Kind.KANA: 0.3, Kind.GLYPH: -1, Kind.SYMBOL: -1, Kind.COLON: -1, Kind.PAUSE: -0.3}
)


@dataclass(frozen=True)
class Limits:
    """What a sentence must satisfy. A run is a stretch of it that stands in one message."""

    min_words: int = 6
    max_words: int = 50
    run_words: float = 15
    run_share: float = 0.7
    banned: Sequence[int] = ()  # codes
    coin_words: bool = False  # whether a join inside a word is wanted


def score(chain: Chain, walks: Walks, limits: Limits) -> Scores:
    """Higher is better; minus infinity breaks a limit."""
    positions, ends = _positions(walks)
    codes, kinds = chain.codes[positions], chain.kinds[positions]
    rows = np.arange(len(positions))
    words_so_far = WORDS_PER_TOKEN[kinds].cumsum(axis=1)
    words = words_so_far[:, -1]
    joins, overlap = _joins(chain, walks, limits)

    runs = np.diff(words_so_far[rows[:, None], ends - 1], axis=1, prepend=0)
    runs[:, 1:] += overlap
    longest = runs.max(axis=1)
    depth = _DEPTH[kinds].cumsum(axis=1)
    allowed = (words >= limits.min_words) & (words <= limits.max_words)
    allowed &= (longest <= limits.run_words) & (longest <= limits.run_share * words)
    allowed &= (depth[:, -1] == 0) & (depth.min(axis=1) >= 0)
    allowed &= (overlap > 0).all(axis=1) | limits.coin_words  # a shared comma is no reason to join
    if limits.banned:
        allowed &= ~np.isin(codes, limits.banned).any(axis=1)

    total = joins + _OPENING[kinds[:, 0]] + _CLOSING[kinds[rows, ends[:, -1] - 1]] - _CLUTTER[kinds].sum(axis=1)
    total -= 1.5 * (chain.kinds[walks.starts[:, 0] - 1] == int(Kind.GAP))
    total -= 2.0 * (chain.kinds[walks.stops[:, -1]] == int(Kind.GAP))
    total -= 0.35 * np.maximum(12 - words, 0) + 0.12 * np.maximum(words - 19, 0)
    # A short sentence that barely passes is likely to stand in some message outside this chain.
    total -= 1.0 * ((words < 13) & (longest + 1 > limits.run_share * words))
    content = (kinds >= int(Kind.GLYPH)) & (kinds <= int(Kind.PAST))
    repeated = _repeated_words(codes * (content & (kinds >= int(Kind.WORD))))
    total -= 0.9 * repeated**2
    rarity = (chain.rarity(codes) - chain.usual_rarity) * (positions > 0)
    total -= 1.0 * rarity.sum(axis=1) / ends[:, -1]
    total -= 0.8 * ((rarity[:, 0] > 3) & (kinds[:, min(1, kinds.shape[1] - 1)] == int(Kind.PAUSE)))  # "nick, …"
    # The turn only surprises if each stretch brings something of its own.
    telling = np.diff((content & (rarity > 0.5)).cumsum(axis=1)[rows[:, None], ends - 1], axis=1, prepend=0)
    total += 0.5 * np.minimum(telling.min(axis=1), 2)
    return np.where(allowed, total, -np.inf)


def _positions(walks: Walks) -> tuple[Positions, Positions]:
    """Each candidate's positions, padded with 0, and the column after each of its stretches."""
    ends = (walks.stops - walks.starts).cumsum(axis=1)
    columns = np.arange(ends[:, -1].max())
    positions = walks.starts[:, :1] + columns
    for join in range(ends.shape[1] - 1):
        positions += (columns >= ends[:, join, None]) * (walks.starts[:, join + 1] - walks.stops[:, join])[:, None]
    return positions * (columns < ends[:, -1:]), ends


def _joins(chain: Chain, walks: Walks, limits: Limits) -> tuple[Scores, Scores]:
    """How well each candidate's joins read, and how many words both sides share at each."""
    sides = np.stack([walks.stops[:, :-1], walks.starts[:, 1:]])  # side, candidate, join
    behind = sides[..., None] - 1 - _LOOK
    codes, kinds = chain.codes[behind], chain.kinds[behind]
    ahead = chain.kinds[sides[..., None] + _LOOK]
    shared = np.logical_and.accumulate((codes[0] == codes[1]) & (kinds[0] > int(Kind.GAP)), axis=-1)
    agreement = shared.sum(axis=-1)

    quality = _AGREEMENT[agreement] + _LAST_AGREED[kinds[0, ..., 0]] - 2.0
    quality += 0.9 * _same_landmark(kinds) + 0.7 * _same_landmark(ahead)
    quality += 0.6 * (ahead[0, ..., 0] == ahead[1, ..., 0]) + 0.3 * (ahead[0, ..., 1] == ahead[1, ..., 1])
    differing = chain.kinds[sides - 1 - agreement]
    quality += 0.4 * (differing[0] == differing[1])
    asks = chain.kinds[chain.sentence_of(sides - 1)[1] - 1] == int(Kind.QUESTION)
    quality -= 0.8 * (asks[0] != asks[1])
    inside_word = (ahead[..., 0] == int(Kind.PIECE)).any(axis=0)
    quality += (2.5 if limits.coin_words else -1.5) * inside_word
    return quality.sum(axis=1), (WORDS_PER_TOKEN[kinds[0]] * shared).sum(axis=-1)


def _same_landmark(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    landmarks = _LANDMARK[kinds]
    nearest = np.take_along_axis(landmarks, (landmarks > 0).argmax(axis=-1)[..., None], axis=-1)[..., 0]
    return np.asarray(nearest[0] == nearest[1])


def _repeated_words(words: NDArray[np.uint32]) -> NDArray[np.int64]:
    ranked = np.sort(words, axis=1)
    return np.asarray(((ranked[:, 1:] == ranked[:, :-1]) & (ranked[:, 1:] > 0)).sum(axis=1))
