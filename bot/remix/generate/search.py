"""Finds candidates for a sentence, in stages that each cost more or read worse than the one before."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from bot.chain.free_walk import walk_freely
from bot.chain.index import Positions
from bot.chain.limits import Limits
from bot.chain.score.splices import Splices
from bot.chain.walk import walk
from bot.remix.chaos import LEVELS
from bot.remix.generate.ranking import Aim, Ranker
from bot.remix.result import Phrase
from bot.remix.select.anchors import Locate
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import SourcedChain
from bot.remix.spec import DEFAULT_CHAOS, RemixSpec, Unit

_WALKS, _SCORED = 1600, 200  # for each unit of effort: walks, and the most that are rated
_QUICK_EFFORT = 0.4
_SENTENCES_PER_EFFORT = 4
_FREE_WALKS = 150
_JUDGED_EFFORT = 6  # times as much: the critic is far slower than a search, so it may as well read the best
_MOST_EFFORT = 12
_FEW_WORDS, _FEW_WORDS_EFFORT = 7, 3  # few walks are so short, so more are made
_PLENTY_TOKENS = 20_000  # from here on the fetch takes the time, and a few dozen candidates hold a good one
_PHRASE_WORDS = 3.5  # sentences of one reply that share a phrase this long sound like an echo
_CAPITALS = 2.4
_TEMPERATURE = 0.2  # of the noise that lets any good candidate win
_FIRST_FETCH, _FIRST_FETCH_FOR_VOICE, _LARGEST_FETCH = 4, 10, 16  # candidates whose texts are fetched at once


class Candidate(NamedTuple):
    """A walk that keeps the limits, and has yet to be spelt. Its ratings are as in `Ratings`."""

    sourced: SourcedChain
    starts: Positions
    stops: Positions
    score: float = 0
    soundness: float = 0
    appeal: float = 0
    fresh: bool = True
    promising: bool = False

    def list_codes(self) -> list[int]:
        codes: list[int] = []
        for start, stop in zip(self.starts.tolist(), self.stops.tolist(), strict=True):
            codes += self.sourced.chain.codes[start:stop].tolist()
        return codes

    def list_phrases(self) -> frozenset[Phrase]:
        """List every run of a few words in it, by which an echo is recognised."""
        codes = self.list_codes()
        length = min(round(_PHRASE_WORDS * self.sourced.tokens_per_word), len(codes))
        return frozenset(zip(*(codes[offset:] for offset in range(length)), strict=False))


Needs = Callable[[Candidate], bool]


class Stage(NamedTuple):
    """One way of looking for candidates."""

    run_below: int  # it runs once fewer promising candidates than this are left
    chain: Callable[[], SourcedChain]
    order: int
    joins: int = 1
    effort: float = 2
    last_resort: bool = False  # for deciding whether it runs, any candidate counts as promising


class Search:
    """Walks and rates the chains of one request."""

    def __init__(self, chains: ChainSet, spec: RemixSpec, rng: np.random.Generator) -> None:
        self._chains, self._spec, self._rng = chains, spec, rng
        self._ranker = Ranker(chains, spec, rng)
        self._order = spec.order or (3 if spec.unit is Unit.LETTER else 2)
        self._in_words = spec.unit in (None, Unit.WORD)

    def find_candidates(
        self, locate: Locate, limits: Limits, wanted: int, needs: Needs, *, quick: bool
    ) -> Iterator[Candidate]:
        """Yield candidates, the best first. A `quick` search settles for its first few, and has no last resorts."""
        if not LEVELS[self._spec.chaos].joins:
            yield from self._walk_freely(locate, limits, wanted)
        aim = self._ranker.draw_aim(limits, wanted)
        stages = (stage for stage in self._plan_stages(aim) if stage.order == self._order or not self._spec.order)
        if quick:
            stages = (stage._replace(run_below=1) for stage in stages if not stage.last_resort)
        pool: list[Candidate] = []
        # An imitation fetches more than it needs, to choose among them by their capitals.
        batch = min(_FIRST_FETCH_FOR_VOICE * wanted, _LARGEST_FETCH) if self._chains.voice else _FIRST_FETCH
        offered = 0
        for stage in chain(stages, [None]):
            while (spare := _count_spare(pool, stage)) > 0:
                taken = list(islice(filter(needs, (pool.pop() for _ in range(spare))), batch))
                _fetch_texts(taken)
                yield from self._favour_capitals(taken)
                offered += len(taken)
                if offered >= 2 * wanted - 1:  # most are being turned down
                    batch = min(2 * batch, _LARGEST_FETCH)
            if stage:
                effort = max(stage.effort, wanted // _SENTENCES_PER_EFFORT) * (_QUICK_EFFORT if quick else 1)
                pool += self._run_stage(stage._replace(effort=effort), locate, limits, aim)
                pool.sort(key=lambda candidate: candidate.score)

    def _favour_capitals(self, candidates: list[Candidate]) -> list[Candidate]:
        """Reorder an imitation's candidates by the capitals of their first sources, which only fetched text shows."""
        voice = self._chains.voice
        if voice is None or len(candidates) < 2:
            return candidates
        bonuses = voice.rate_capitals([one.sourced.peek_text(one.starts[:1]) for one in candidates])
        rated = [
            one._replace(score=one.score + _CAPITALS * bonus, appeal=one.appeal + _CAPITALS * bonus)
            for one, bonus in zip(candidates, bonuses, strict=True)
        ]
        return sorted(rated, key=lambda one: -one.score)

    def _plan_stages(self, aim: Aim) -> Iterator[Stage]:
        """Yield each stage only when the one before has run, since planning it may take the wide chain."""
        spec, chains, order, widest = self._spec, self._chains, self._order, self._build_widest
        enough = 15 if len(chains.narrow.chain.codes) > _PLENTY_TOKENS else 40
        first = (lambda: chains.narrow) if self._in_words and not spec.critic else widest
        yield Stage(run_below=1, chain=first, order=order, joins=aim.joins, effort=aim.joins)
        if spec.chaos > DEFAULT_CHAOS:
            yield Stage(run_below=enough, chain=widest, order=order, joins=aim.joins, effort=4)
            yield Stage(run_below=enough, chain=widest, order=1, joins=aim.joins)
        yield Stage(run_below=enough, chain=widest, order=order, effort=3)
        if not spec.unit and chains.wide.is_sparse:
            subwords = partial(chains.split_into, Unit.SUBWORD)
            yield Stage(run_below=5, chain=subwords, order=order, effort=4, last_resort=True)
            yield Stage(run_below=5, chain=subwords, order=order, joins=2, last_resort=True)
        yield Stage(run_below=enough, chain=widest, order=1)
        yield Stage(run_below=15, chain=widest, order=order, joins=2, effort=4, last_resort=True)
        yield Stage(run_below=3, chain=widest, order=1, joins=2, effort=4, last_resort=True)
        yield Stage(run_below=1, chain=widest, order=order, joins=4, effort=12, last_resort=True)

    def _build_widest(self) -> SourcedChain:
        unit = self._spec.unit
        return self._chains.split_into(unit) if unit and not self._in_words else self._chains.wide

    def _run_stage(self, stage: Stage, locate: Locate, limits: Limits, aim: Aim) -> list[Candidate]:
        sourced = stage.chain()
        anchors = self._ranker.narrow_anchors(sourced, locate(sourced))
        if not len(anchors.starts):
            return []
        effort = min(stage.effort * (_JUDGED_EFFORT if self._spec.critic else 1), _MOST_EFFORT)
        lengths = range(1, int(min(limits.run_words, limits.max_words) * sourced.tokens_per_word) + 4)
        count = int(_WALKS * effort) * (_FEW_WORDS_EFFORT if limits.max_words <= _FEW_WORDS else 1)
        walks = walk(sourced.chain, anchors, stage.joins, stage.order, lengths, count, self._rng)
        walks = self._ranker.shortlist(sourced, walks, limits, aim, int(_SCORED * effort))
        if limits.form and not sourced.is_split and len(walks.starts):  # few fit it, and only those are worth rating
            walks = walks.only(np.isfinite(limits.form(Splices(sourced.chain, walks, limits).codes)))
        if not len(walks.starts):
            return []
        total, *ratings = self._ranker.rate(sourced, walks, anchors, limits, aim)
        total += self._rng.gumbel(scale=_TEMPERATURE, size=len(total))
        allowed = np.flatnonzero(np.isfinite(total))
        columns = (column[allowed].tolist() for column in (total, *ratings))
        return [Candidate(sourced, *row) for row in zip(*walks.only(allowed), *columns, strict=True)]

    def _walk_freely(self, locate: Locate, limits: Limits, wanted: int) -> Iterator[Candidate]:
        """Yield walks with a draw at every token, as they come: nothing rates them."""
        sourced = self._build_widest()
        anchors = locate(sourced)
        if not len(anchors.starts):
            return
        most_tokens = int(limits.max_words * sourced.tokens_per_word)
        walks = walk_freely(sourced.chain, anchors, self._order, most_tokens, _FREE_WALKS + 4 * wanted, self._rng)
        yield from fetch_ahead([Candidate(sourced, *stretches) for stretches in walks])


def fetch_ahead(candidates: list[Candidate]) -> Iterator[Candidate]:
    """Yield candidates once their texts are fetched, which is done in ever larger batches."""
    start, batch = 0, _FIRST_FETCH
    while taken := candidates[start : start + batch]:
        _fetch_texts(taken)
        yield from taken
        start, batch = start + batch, min(2 * batch, _LARGEST_FETCH)


def _count_spare(pool: list[Candidate], stage: Stage | None) -> int:
    """Count the candidates that may be taken before this stage has to run."""
    if stage is None:
        return len(pool)
    left = len(pool) if stage.last_resort else sum(candidate.promising for candidate in pool)
    return left + 1 - stage.run_below


def _fetch_texts(candidates: list[Candidate]) -> None:
    for sourced in {candidate.sourced for candidate in candidates}:
        sourced.fetch_texts(np.concatenate([one.starts for one in candidates if one.sourced is sourced]))
