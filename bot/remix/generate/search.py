"""Finds candidates for a sentence, in stages that each cost more or read worse than the one before."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bot.chain.freshness import RecentUse
from bot.chain.index import Positions
from bot.chain.limits import Limits
from bot.chain.score import score
from bot.chain.splices import Scores, Splices
from bot.chain.walk import Shape, Walks, walk
from bot.remix.result import Phrase
from bot.remix.select.anchors import Locate
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import SourcedChain
from bot.remix.spec import RemixSpec, Unit

_ONE_JOIN = (Shape(0, 1), Shape(1, 0))
_TWO_JOINS = (Shape(1, 1), Shape(0, 2), Shape(2, 0))
_MANY_JOINS = (Shape(2, 2), Shape(0, 4))
_WALKS, _SCORED = 500, 200  # for each unit of effort: walks of each shape, and the most that are scored
_PLENTY_TOKENS = 20_000  # from here on the fetch takes the time, and a few dozen candidates hold a good one
_PHRASE_WORDS = 3.5  # sentences of one reply that share a phrase this long sound like an echo
_BLEND_BONUS = 4.0
_REUSE_COST = 0.6  # for each token
_REPEAT_COST = 20
_LEVELLED = 20
_TEMPERATURE = 0.25  # of the noise that lets any good candidate win
_FIRST_FETCH, _LARGEST_FETCH = 4, 64  # candidates whose texts are fetched at once


class Candidate(NamedTuple):
    """A walk that keeps the limits, and has yet to be spelt."""

    score: float
    sourced: SourcedChain
    starts: Positions
    stops: Positions

    def list_phrases(self) -> frozenset[Phrase]:
        """List every run of a few words in it, by which an echo is recognised."""
        stretches = map(slice, self.starts.tolist(), self.stops.tolist())
        codes = [code for stretch in stretches for code in self.sourced.chain.codes[stretch].tolist()]
        length = min(round(_PHRASE_WORDS * self.sourced.tokens_per_word), len(codes))
        return frozenset(zip(*(codes[offset:] for offset in range(length)), strict=False))


class Stage(NamedTuple):
    """One way of looking for candidates."""

    run_below: int  # it runs once fewer candidates than this are left
    chain: Callable[[], SourcedChain | None]
    order: int
    shapes: tuple[Shape, ...]
    penalty: float = 0
    effort: int = 4
    shortest: int = 1  # stretch, in tokens


class Search:
    """Walks and scores the chains of one request."""

    def __init__(self, chains: ChainSet, spec: RemixSpec, rng: np.random.Generator) -> None:
        self._chains, self._spec, self._rng = chains, spec, rng
        self._recent = RecentUse(spec.recent)

    def find_candidates(self, locate: Locate, limits: Limits, wanted: int) -> Iterator[Candidate]:
        """Yield candidates, the best first, having fetched their texts in batches of growing size."""
        pool: list[Candidate] = []
        batch = min(_FIRST_FETCH * wanted, _LARGEST_FETCH)
        for stage in (*self._list_stages(), None):
            while (spare := len(pool) + 1 - (stage.run_below if stage else 1)) > 0:
                _fetch_texts(pool[-batch:])
                for _ in range(min(batch, spare)):
                    yield pool.pop()
                batch = min(2 * batch, _LARGEST_FETCH)
            if stage and (sourced := stage.chain()):
                pool += self._run_stage(stage, sourced, locate, limits, wanted)
                pool.sort(key=lambda candidate: candidate.score)

    def _list_stages(self) -> list[Stage]:
        spec, chains = self._spec, self._chains
        order = spec.order or (3 if spec.unit is Unit.LETTER else 2)
        in_words = spec.unit in (None, Unit.WORD)

        def narrow() -> SourcedChain | None:
            return chains.narrow if in_words else None

        def widest() -> SourcedChain:
            return chains.split_into(spec.unit) if spec.unit and not in_words else chains.wide

        def subwords() -> SourcedChain | None:
            return chains.split_into(Unit.SUBWORD) if not spec.unit and chains.wide.is_sparse else None

        enough = 25 if len(chains.narrow.chain.codes) > _PLENTY_TOKENS else 80
        stages = [
            Stage(run_below=1, chain=narrow, order=order, shapes=_ONE_JOIN, effort=1, shortest=5),
            Stage(run_below=enough, chain=narrow, order=order, shapes=_ONE_JOIN),
            Stage(run_below=min(enough, 50), chain=widest, order=order, shapes=_ONE_JOIN, penalty=0.5),
            Stage(run_below=15, chain=widest, order=order, shapes=_TWO_JOINS, penalty=0.5),
            Stage(run_below=5, chain=subwords, order=order, shapes=_ONE_JOIN + _TWO_JOINS[:1], penalty=1),
            Stage(run_below=8, chain=widest, order=1, shapes=_ONE_JOIN, penalty=0.5),
            Stage(run_below=3, chain=widest, order=1, shapes=_TWO_JOINS, penalty=0.5),
            Stage(run_below=1, chain=widest, order=order, shapes=_MANY_JOINS, effort=8),
        ]
        return [stage for stage in stages if stage.order == order or not spec.order]

    def _run_stage(
        self, stage: Stage, sourced: SourcedChain, locate: Locate, limits: Limits, wanted: int
    ) -> list[Candidate]:
        anchors = locate(sourced)
        if not len(anchors.starts):
            return []
        effort = max(stage.effort, min(wanted // 4, 10))
        reach = int(min(limits.run_words, limits.max_words) * sourced.tokens_per_word) + 3
        lengths = range(stage.shortest if limits.max_words >= 4 * stage.shortest else 1, reach + 1)
        by_joins: dict[int, list[Walks]] = {}
        for shape in stage.shapes:
            if not (anchors.opening and shape.before):
                walks = walk(sourced.chain, anchors, shape, stage.order, lengths, _WALKS * effort, self._rng)
                by_joins.setdefault(sum(shape), []).append(walks)
        found = []
        for group in by_joins.values():
            walks = _keep_promising(Walks(*map(np.concatenate, zip(*group, strict=True))), limits, _SCORED * effort)
            if len(walks.starts):
                scores = score(Splices(sourced.chain, walks, limits)) - stage.penalty + self._rate_blend(sourced, walks)
                scores = _level_at_the_top(scores) + self._rng.gumbel(scale=_TEMPERATURE, size=len(scores))
                rows, offsets = sourced.find_places(walks.starts)
                scores -= _REUSE_COST * self._recent.count_uses(rows, offsets, offsets + walks.stops - walks.starts)
                scores -= _REPEAT_COST * self._recent.repeats_join(rows)
                allowed = np.flatnonzero(np.isfinite(scores))
                found += [
                    Candidate(value, sourced, *rows)
                    for value, *rows in zip(scores[allowed].tolist(), *walks.only(allowed), strict=True)
                ]
        return found

    def _rate_blend(self, sourced: SourcedChain, walks: Walks) -> Scores | float:
        """Reward passing from one voice to another. A blend's parts take the voices in turn."""
        if len(self._spec.people) < 2:
            return 0
        voices = sourced.edges.searchsorted(walks.starts, "right") % len(self._spec.people)
        return np.asarray(_BLEND_BONUS * (voices[:, 1:] != voices[:, :-1]).any(axis=1))


def _fetch_texts(candidates: list[Candidate]) -> None:
    for sourced in {candidate.sourced for candidate in candidates}:
        sourced.fetch_texts(np.concatenate([one.starts for one in candidates if one.sourced is sourced]))


def _level_at_the_top(scores: Scores) -> Scores:
    """Give the best few the same chance, or a history's one best sentence would win nearly every time."""
    ranked = np.sort(scores[np.isfinite(scores)])
    return np.minimum(scores, ranked[-min(len(ranked) // 5 + 1, _LEVELLED)]) if len(ranked) else scores


def _keep_promising(walks: Walks, limits: Limits, most: int) -> Walks:
    """Keep distinct walks that no one stretch dominates, which is cheap to tell before scoring."""
    lengths = walks.stops - walks.starts
    total = lengths.sum(axis=1)
    walks = walks.only((total >= limits.min_words) & (lengths.max(axis=1, initial=0) <= limits.run_share * total))
    mixers = np.arange(1, walks.starts.shape[1] + 1) * 0x1F123BB5159A55E5
    identity = ((walks.starts * 0x2545F491 + walks.stops) * mixers).sum(axis=1)
    return walks.only(np.unique(identity, return_index=True)[1][:most])
