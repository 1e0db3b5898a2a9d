"""Generates the sentences of one reply: takes the search's candidates in order, and spells those that are fresh."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from bot.chain.limits import Limits
from bot.remix.generate.search import Candidate, Search
from bot.remix.generate.spelling import Speller
from bot.remix.result import Phrase, Sentence
from bot.remix.select.anchors import Locate
from bot.remix.select.chain_set import ChainSet
from bot.remix.spec import RemixSpec, Unit
from bot.text.blocking.blocklist import Blocklist

_MOST_SPELT = 400  # for one call, so that a hopeless request ends soon
_MOST_QUOTED = 200
_MOST_ECHO = 0.25  # of a sentence's phrases


class SentenceGenerator:
    """Offers sentences from a set of chains, and avoids echoing those that the reply has kept."""

    def __init__(self, chains: ChainSet, spec: RemixSpec, blocklist: Blocklist, rng: np.random.Generator) -> None:
        self.chains = chains
        self._spec, self._blocklist, self._rng = spec, blocklist, rng
        self._search = Search(chains, spec, rng)
        self._spell = Speller(chains, spec, blocklist).spell
        self._used: set[Phrase] = set()  # in the sentences kept so far

    def generate(self, locate: Locate, limits: Limits, wanted: int = 1) -> Iterator[Sentence]:
        """Yield new sentences, the best first. Those that echo one already kept come last."""
        limits = replace(limits, banned=self._blocklist.codes, coin_words=self._spec.unit is Unit.LETTER)
        stale: list[Candidate] = []
        for candidate in islice(self._search.find_candidates(locate, limits, wanted), _MOST_SPELT):
            if self._used and not self._used.isdisjoint(candidate.list_phrases()):
                stale.append(candidate)
            elif sentence := self._spell(candidate, limits):
                yield sentence
        for candidate in stale:
            phrases = candidate.list_phrases()
            if len(phrases & self._used) <= _MOST_ECHO * len(phrases) and (sentence := self._spell(candidate, limits)):
                yield sentence

    def quote(self, locate: Locate, min_words: int, max_words: int, *, bare: bool = False) -> Iterator[Sentence]:
        """Yield sentences as they were said or, if `bare`, just their anchors. They pass every check but being new."""
        sourced = self.chains.wide
        anchors = locate(sourced)
        picks = self._rng.permutation(len(anchors.starts))[:_MOST_QUOTED]
        starts, stops = anchors.starts[picks], anchors.stops[picks]
        if not bare:
            starts, stops = sourced.chain.sentence_of(starts)
        sourced.fetch_texts(starts)
        limits = Limits(min_words, max_words, run_words=max_words, run_share=1)
        for start, stop in dict.fromkeys(zip(starts.tolist(), stops.tolist(), strict=True)):
            if sentence := self._spell(Candidate(0, sourced, np.array([start]), np.array([stop])), limits):
                yield sentence

    def keep(self, sentence: Sentence) -> Sentence:
        """Note that the reply uses this sentence, so that later ones do not echo it."""
        self._used |= sentence.phrases
        return sentence
