"""Generates the sentences of one reply: takes the search's candidates in order, and spells those that are fresh."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from bot.chain.limits import Limits
from bot.critic import Critic
from bot.remix.generate.judge import Judge
from bot.remix.generate.search import Candidate, Needs, Search, fetch_ahead
from bot.remix.generate.spelling import Speller
from bot.remix.result import Phrase, Sentence
from bot.remix.select.anchors import Locate
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.voice import SHORT_WORDS
from bot.remix.spec import RemixSpec, Unit
from bot.text.blocking.blocklist import Blocklist
from bot.text.kinds import VISIBLE

_MOST_SPELT, _MOST_SPELT_QUICKLY = 400, 50  # for one call, so that a hopeless request ends soon
_MOST_QUOTED = 200
_LANGUAGE_TOKENS = 300  # of text, by which the critic tells whether it knows the language
_MOST_ECHO = 0.25  # of a sentence's phrases
_CATCHPHRASE_REST = 20  # stretches of other replies, before it is fresh again


Accept = Callable[[Sentence], bool]


class SentenceGenerator:
    """Offers sentences from a set of chains, and avoids echoing those that the reply has kept.

    The generators of one reply share a `judge`, and with it the critic's time.
    """

    def __init__(
        self,
        chains: ChainSet,
        spec: RemixSpec,
        blocklist: Blocklist,
        rng: np.random.Generator,
        judge: Judge | None = None,
    ) -> None:
        if spec.critic and not _is_readable(chains, spec.critic):
            spec, judge = replace(spec, critic=None), None
        self.chains = chains
        self._spec, self._blocklist, self._rng = spec, blocklist, rng
        self._judge = judge or Judge(spec, rng)
        self._search = Search(chains, spec, rng)
        speller = Speller(chains, spec, blocklist)
        self._spell, self.blocks = speller.spell, speller.blocks
        self._used: set[Phrase] = set()  # in the sentences kept so far

    def choose(
        self,
        locate: Locate,
        limits: Limits,
        accept: Accept,
        wanted: int = 1,
        *,
        quick: bool = False,
        needs: Needs = bool,
    ) -> Iterator[Sentence]:
        """Yield the sentences of `generate` that are accepted, with those that the critic likes first."""
        sentences = filter(accept, self.generate(locate, limits, wanted, quick=quick, needs=needs))
        sifted = self._judge.sift(sentences, self.chains.voice)
        # Some were spelt before the last one was kept.
        return (one for one in sifted if not self._echoes(one.phrases, quick) and accept(one))

    def generate(
        self, locate: Locate, limits: Limits, wanted: int = 1, *, quick: bool = False, needs: Needs = bool
    ) -> Iterator[Sentence]:
        """Yield new sentences, the best first. Those that share a phrase with one already kept come last.

        A `quick` search is for a caller that has another way: it tries less hard, and allows no such phrase.
        A candidate that the caller no longer `needs` is neither fetched nor spelt.
        """

        def is_useful(candidate: Candidate) -> bool:
            return needs(candidate) and not (quick and self._is_stale(candidate))

        limits = replace(limits, banned=self._blocklist.codes, coin_words=self._spec.unit is Unit.LETTER)
        stale: list[Candidate] = []
        most = _MOST_SPELT_QUICKLY + wanted if quick else _MOST_SPELT
        candidates = self._search.find_candidates(locate, limits, wanted, is_useful, quick=quick)
        for candidate in islice(filter(needs, candidates), most):
            if self._is_stale(candidate):
                stale.append(candidate)
            elif sentence := self._spell(candidate, limits):
                yield sentence
        for candidate in stale:
            if not self._echoes(candidate.list_phrases(), quick) and (sentence := self._spell(candidate, limits)):
                yield sentence

    def quote_catchphrases(self, *, fresh: bool) -> Iterator[Sentence]:
        """Yield the voice's catchphrases, the most typical likeliest first. If `fresh`, none that was used lately."""
        phrases = self.chains.voice.catchphrases if self.chains.voice else []
        last_use = {row: index - len(self._spec.recent) for index, (row, _, _) in enumerate(self._spec.recent)}
        ages = np.array([min(-last_use.get(row, -np.inf) for row in phrase.rows) for phrase in phrases])
        weights = np.array([phrase.weight for phrase in phrases]) * np.minimum(ages / _CATCHPHRASE_REST, 1) ** 2
        for index in np.argsort(self._rng.exponential(size=len(phrases)) / weights)[:_MOST_QUOTED].tolist():
            if fresh and ages[index] < _CATCHPHRASE_REST:
                continue
            sourced = self.chains.build_apart(phrases[index].packed)
            spoken = np.flatnonzero(VISIBLE.mask(sourced.chain.kinds))
            if sentence := self._spell(Candidate(sourced, spoken[:1], spoken[-1:] + 1), _allow_copy(0, SHORT_WORDS)):
                yield sentence

    def quote(self, locate: Locate, min_words: int, max_words: int, *, bare: bool = False) -> Iterator[Sentence]:
        """Yield sentences as they were said or, if `bare`, just their anchors. They pass every check but being new."""
        sourced = self.chains.wide
        anchors = locate(sourced)
        picks = self._rng.permutation(len(anchors.starts))[:_MOST_QUOTED]
        starts, stops = anchors.starts[picks], anchors.stops[picks]
        if not bare:
            starts, stops = sourced.chain.sentence_of(starts)
        limits = _allow_copy(min_words, max_words)
        distinct = dict.fromkeys(zip(starts.tolist(), stops.tolist(), strict=True))
        for candidate in fetch_ahead([Candidate(sourced, *np.array(one)[:, None]) for one in distinct]):
            if sentence := self._spell(candidate, limits):
                yield sentence

    def keep(self, sentence: Sentence) -> Sentence:
        """Note that the reply uses this sentence, so that later ones do not echo it."""
        self._used |= sentence.phrases
        return sentence

    def _is_stale(self, candidate: Candidate) -> bool:
        return bool(self._used) and not self._used.isdisjoint(candidate.list_phrases())

    def _echoes(self, phrases: frozenset[Phrase], strictly: bool) -> bool:
        return len(phrases & self._used) > (0 if strictly else _MOST_ECHO * len(phrases))


def _is_readable(chains: ChainSet, critic: Critic) -> bool:
    """Whether the selection is in the critic's language. A few lines of jargon go by the wider history."""
    return critic.can_read(chains.narrow.sample_texts(_LANGUAGE_TOKENS)) or critic.can_read(
        chains.wide.sample_texts(_LANGUAGE_TOKENS)
    )


def _allow_copy(min_words: int, max_words: int) -> Limits:
    return Limits(min_words, max_words, run_words=max_words, run_share=1)
