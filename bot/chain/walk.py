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
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Walks(self.starts.take(rows, axis=0), self.stops.take(rows, axis=0))  # far quicker than indexing


def walk(
    chain: Chain, anchors: Anchors, joins: int, order: int, lengths: range, count: int, rng: np.random.Generator
) -> Walks:
    """Try `count` walks whose stretches have so many tokens, and return those that get through.

    Each makes its joins after the anchor first, and then those before it. All take each step in one draw.
    """
    shortest, reach = lengths[0], lengths[-1]
    picks = rng.integers(len(anchors.starts), size=count)
    kept_from, kept_to = anchors.starts[picks], anchors.stops[picks]
    first, last = chain.sentence_of(kept_from)
    before = np.arange(count) * (1 if anchors.opening else joins + 1) // count  # joins, and so the anchor's column
    walks, rows = Walks(*np.zeros((2, count, joins + 1), dtype=np.int64)), np.arange(count)
    opens_at = kept_from if anchors.opening else np.where(before, kept_from, _skip_addressee(chain, first, kept_from))
    walks.starts[rows, before], walks.stops[rows, before] = opens_at, last
    earliest_ahead, latest_behind = np.maximum(kept_to, first + max(order, shortest)), kept_from.copy()

    for step in range(joins):
        ahead, behind = rows[before[rows] + step < joins], rows[before[rows] + step >= joins]
        front, back = before[ahead] + step, joins - step  # the columns of the stretches that are cut
        latest_ahead = np.minimum(walks.stops[ahead, front], walks.starts[ahead, front] + reach)
        stops = walks.stops[behind, back]
        latest_behind[behind] = np.minimum(latest_behind[behind], stops - shortest)
        earliest = np.append(earliest_ahead[ahead], np.maximum(first[behind] + order, stops - reach))
        alive, cuts, partners = _step(chain, earliest, np.append(latest_ahead, latest_behind[behind]), order, rng)
        rows, turn = np.append(ahead, behind)[alive], alive.searchsorted(len(ahead))
        (ahead, behind), front = np.split(rows, [turn]), front[alive[:turn]]

        landed = partners[:turn]
        walks.stops[ahead, front], walks.starts[ahead, front + 1] = cuts[:turn], landed
        walks.stops[ahead, front + 1], earliest_ahead[ahead] = chain.sentence_of(landed)[1], landed + 2

        landed = partners[turn:]
        walks.starts[behind, back], walks.stops[behind, back - 1] = cuts[turn:], landed
        first[behind], latest_behind[behind] = chain.sentence_of(landed - 1)[0], landed - 2
        walks.starts[behind, back - 1] = _skip_addressee(chain, first[behind], landed - order)

    sizes = walks.stops[rows] - walks.starts[rows]
    return walks.only(rows[((sizes >= shortest) & (sizes <= reach)).all(axis=1)])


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
