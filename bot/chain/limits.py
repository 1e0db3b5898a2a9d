"""What a sentence must satisfy, and how its words are counted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.text.kinds import BOUNDARIES, KIND_MASK, MARKS, Kind


@dataclass(frozen=True)
class Limits:
    """What a sentence must satisfy. A run is a stretch of it that stands in one message."""

    min_words: int = 6
    max_words: int = 50
    run_words: float = 15
    run_share: float = 0.7
    banned: Sequence[int] = ()  # codes
    coin_words: bool = False  # whether a join inside a word is wanted
    # Rates rows of word codes, padded with boundaries, as a verse form. Minus infinity rules one out.
    form: Callable[[NDArray[np.uint32]], NDArray[np.float64]] | None = None


def tabulate(values: Mapping[Kind, float], default: float = 0) -> NDArray[np.float64]:
    """Make a table that an array of kinds can index."""
    table = np.full(KIND_MASK + 1, float(default))
    table[list(values)] = list(values.values())
    return table


WORDS_PER_TOKEN = tabulate(
    dict.fromkeys(BOUNDARIES | MARKS, 0)
    | {Kind.PIECE: 0, Kind.GLYPH: 0.5, Kind.KANA: 0.4}
    | {Kind.ODD: 2, Kind.NEGATED: 2, Kind.SUBJECT_VERB: 2},
    default=1,
)
