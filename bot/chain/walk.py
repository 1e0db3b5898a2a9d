"""Walks many candidate sentences at once.

A walk follows one sentence of the history and, at a few places, takes the chain's step to another that has
the same context. Stepping at every word is as valid a chain, and reads far worse.

With the anchor "goose", order 2, and one join after the anchor:

    the goose is hiding in the | shed again         cut at a random place after the anchor
    I left my keys in the | washing machine         draw another place that follows "in the"
    the goose is hiding in the washing machine      copy up to the cut, and on from the draw

A join before the anchor is the same, backwards. A walk is only the start and stop of each stretch that it copies,
so thousands are made in a few array operations, and those that meet a dead end are dropped.
"""

from typing import NamedTuple

import numpy as np

from bot.chain.index import Chain, Positions
from bot.text.kinds import KIND_MASK, Kind

# After a mention, these show that it was not the sentence's subject.
_STARTS_AFRESH = np.isin(
    np.arange(KIND_MASK + 1), [Kind.WORD, Kind.DETERMINER, Kind.SUBJECT, Kind.SUBJECT_VERB, Kind.SUBORDINATOR]
)


class Anchors(NamedTuple):
    """Stretches of which each walk keeps one whole."""

    starts: Positions
    stops: Positions
    opening: bool = False  # the sentence has to begin with it
    on_topic: bool = False  # it is what the sentence should be about


class Walks(NamedTuple):
    """A row for each candidate, and a column for each stretch that it copies."""

    starts: Positions
    stops: Positions

    def only(self, rows: np.ndarray) -> "Walks":
        return Walks(self.starts[rows], self.stops[rows])


class Shape(NamedTuple):
    """How many joins come before the anchor, and how many after it."""

    before: int
    after: int


def walk(
    chain: Chain, anchors: Anchors, shape: Shape, order: int, lengths: range, count: int, rng: np.random.Generator
) -> Walks:
    """Try `count` walks whose stretches have so many tokens, and return those that get through."""
    shortest, reach = lengths[0], lengths[-1]
    picks = rng.integers(len(anchors.starts), size=count)
    kept_from, kept_to = anchors.starts[picks], anchors.stops[picks]
    first, last = chain.sentence_of(kept_from)
    stretches = shape.before + 1 + shape.after
    walks = Walks(*np.zeros((2, count, stretches), dtype=np.int64))
    opens_at = kept_from if anchors.opening or shape.before else _skip_addressee(chain, first, kept_from)
    walks.starts[:, shape.before], walks.stops[:, shape.before] = opens_at, last

    # Forwards from the anchor, a join at a time.
    earliest = np.maximum(kept_to, first + max(order, shortest))
    for column in range(shape.before, stretches - 1):
        latest = np.minimum(walks.stops[:, column], walks.starts[:, column] + reach)
        alive, cuts, partners = _step(chain, earliest, latest, order, rng)
        walks, kept_from, first = walks.only(alive), kept_from[alive], first[alive]
        walks.stops[:, column], walks.starts[:, column + 1] = cuts, partners
        walks.stops[:, column + 1] = chain.sentence_of(partners)[1]
        earliest = partners + 2

    # Then backwards from it.
    latest = np.minimum(kept_from, walks.stops[:, shape.before] - shortest)
    for column in range(shape.before, 0, -1):
        earliest = np.maximum(first + order, walks.stops[:, column] - reach)
        alive, cuts, partners = _step(chain, earliest, latest, order, rng)
        walks, first = walks.only(alive), chain.sentence_of(partners - 1)[0]
        walks.starts[:, column], walks.stops[:, column - 1] = cuts, partners
        walks.starts[:, column - 1] = _skip_addressee(chain, first, partners - order)
        latest = partners - 2

    sizes = walks.stops - walks.starts
    return walks.only(np.flatnonzero(((sizes >= shortest) & (sizes <= reach)).all(axis=1)))


def _step(
    chain: Chain, earliest: Positions, latest: Positions, order: int, rng: np.random.Generator
) -> tuple[Positions, Positions, Positions]:
    """Cut somewhere in each range and step elsewhere: the rows that could, their cuts, and where they land."""
    rows = np.flatnonzero(earliest <= latest)
    earliest = earliest[rows]
    cuts = earliest + (rng.random(len(rows)) * (latest[rows] - earliest + 1)).astype(np.int64)
    partners = chain.draw(cuts, order, rng, elsewhere=True)
    # Where both go on with the same token, the real join is further on, and other walks find it.
    turned = (partners > 0) & (chain.codes[partners] != chain.codes[cuts])
    return rows[turned], cuts[turned], partners[turned]


def _skip_addressee(chain: Chain, starts: Positions, needed_from: Positions) -> Positions:
    """Skip the `name:` or `@name` with which chat lines so often begin, and `name,` where that is the custom."""
    name_stops = starts + 1 + (chain.kinds[starts + 1] == int(Kind.POSSESSIVE))
    opening, following = chain.kinds[starts], chain.kinds[name_stops]
    mentioned, comma = opening == int(Kind.MENTION), following == int(Kind.PAUSE)
    customary = 5 * np.count_nonzero(comma) > len(starts)
    labelled = (following == int(Kind.COLON)) | (comma & (mentioned | customary))
    past = np.where(labelled, name_stops + 1, starts + (mentioned & _STARTS_AFRESH[chain.kinds[starts + 1]]))
    return np.where(past <= needed_from, past, starts)
