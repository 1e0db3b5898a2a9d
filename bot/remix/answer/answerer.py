"""Chooses the line that best answers a prompt, and spells it: a short one as it was said, a longer one as a remix."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.chain.index import kinds_of
from bot.chain.limits import Limits
from bot.remix.answer.acts import Demand
from bot.remix.answer.lines import Line
from bot.remix.answer.pool import PoolGatherer
from bot.remix.answer.prompt import Prompt
from bot.remix.answer.ranking import Ranker, Rated
from bot.remix.answer.relevance import rate_relevance
from bot.remix.answer.sentences import TERM_KINDS, Words, list_terms
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.generate.judge import Judge
from bot.remix.result import Sentence
from bot.remix.select.anchors import locate_opening, locate_words
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.gather import select_people
from bot.remix.select.sourced_chain import pack_messages
from bot.remix.select.voice import SHORT_WORDS
from bot.remix.spec import RemixSpec
from bot.text.kinds import KIND_BITS, KIND_MASK, Kind
from bot.text.tokens import join

_LEAST_FIT = 0.7
_TEMPERATURE = 0.25  # of the noise that lets any good line win
_LINES_READ, _FEWEST_READ = 24, 6  # by the critic: for a whole reply, and for one turn
_RELEVANCE = 0.8  # the weight of the critic's log-odds
_LINES_TRIED, _REMIXES_TRIED = 12, 2
_REMIX_TOKENS, _REMIX_WORDS = 120_000, 18
_STALE, _STALE_SPANS, _STALE_HALF_LIFE = 3.0, 80, 25


class Answer(NamedTuple):
    """A sentence that answers a prompt."""

    sentence: Sentence
    fit: float
    is_complete: bool  # it is fresh, and no mere reaction that would suit many a message
    is_stale: bool  # it was said lately


class Answerer:
    """Answers the prompts of one reply, which has so many `turns` if it is a conversation."""

    def __init__(self, view: View, spec: RemixSpec, rng: np.random.Generator, judge: Judge, turns: int = 1) -> None:
        self._view, self._rng, self._judge, self._critic = view, rng, judge, spec.critic
        self._lines_read = max(_LINES_READ // turns, _FEWEST_READ)
        self._gatherer = PoolGatherer(view, spec.selection, rng)
        self._staleness = _measure_staleness(view, spec)
        self._used_rows = {row for row, _, _ in spec.recent[-_STALE_SPANS:]}
        self._kept: list[Sentence] = []

    def answer(self, prompt: Prompt, spec: RemixSpec) -> Answer | None:
        """Answer in the words that the spec selects, or return None if nothing fits."""
        pool = self._gatherer.gather(prompt, select_people(spec))
        ranker = Ranker(prompt, pool, self._gatherer.frequencies)
        remixes_left = _REMIXES_TRIED
        ranked = self._rank(prompt, ranker.rate_pool(self._staleness, self._used_rows))
        for line, fit, _, is_specific in ranked[:_LINES_TRIED]:
            if not (line.is_short or remixes_left) or self._names_someone(line, ranker):
                continue
            remixes_left -= not line.is_short
            if sentence := next(self._quote(line, spec) if line.is_short else self._remix(line, spec), None):
                is_stale = self._staleness.get(line.codes, 0) > _STALE / 2
                says_enough = is_specific or not line.is_short or prompt.demand is Demand.FORMULA
                return Answer(sentence, fit, says_enough and not is_stale, is_stale)
        return None

    def keep(self, sentence: Sentence) -> None:
        """Note that the reply uses this sentence, so that no later turn says it again."""
        self._kept.append(sentence)
        self._staleness[list_terms(sentence.tokens)] = np.inf

    def _rank(self, prompt: Prompt, rated: list[Rated]) -> list[Rated]:
        """Sort the lines that fit, the best first."""
        noise = self._rng.gumbel(scale=_TEMPERATURE, size=len(rated)).tolist()
        rated = [one._replace(appeal=one.appeal + luck) for one, luck in zip(rated, noise, strict=True)]
        rated = sorted((one for one in rated if np.isfinite(one.score)), key=lambda one: -one.score)
        best = rated[: self._lines_read]
        lines = [one.line.tokens for one in best]
        if self._critic and (odds := rate_relevance(self._critic, prompt, lines, self._judge.budget)) is not None:
            bonuses = (_RELEVANCE * odds).tolist()
            rated = [one._replace(fit=one.fit + bonus) for one, bonus in zip(best, bonuses, strict=True)]
        return sorted((one for one in rated if one.fit >= _LEAST_FIT), key=lambda one: -one.score)

    def _names_someone(self, line: Line, ranker: Ranker) -> bool:
        """Whether a line was said to someone by name, as "thanks bob" was."""
        words = ranker.list_possible_names(line)
        return any(self._view.people_named(word) or self._view.people_starting(word + " ", 1) for word in words)

    def _quote(self, line: Line, spec: RemixSpec) -> Iterator[Sentence]:
        most = min(SHORT_WORDS, spec.words or SHORT_WORDS)
        return self._build_generator(line, spec).quote(locate_words(join(line.tokens)), 0, most, bare=True)

    def _remix(self, line: Line, spec: RemixSpec) -> Iterator[Sentence]:
        """Yield sentences that begin as the line does, and end as some other."""
        opening = locate_opening(join(line.kept_tokens), strict=False)
        limits = Limits(max_words=min(_REMIX_WORDS, spec.words or _REMIX_WORDS))
        generator = self._build_generator(line, spec, self._view.tokens(select_people(spec), _REMIX_TOKENS, self._rng))
        for sentence in self._kept:
            generator.keep(sentence)
        return generator.choose(opening, limits, lambda _: True, quick=True)

    def _build_generator(self, line: Line, spec: RemixSpec, others: bytes = b"") -> SentenceGenerator:
        chains = ChainSet([pack_messages({line.row: line.message}), others], self._view.messages)
        return SentenceGenerator(chains, spec, self._view.blocklist, self._rng, self._judge)


def _measure_staleness(view: View, spec: RemixSpec) -> dict[Words, float]:
    """Rate how lately each stretch of words was used. It goes by words, since a short line has many copies."""
    spans = spec.recent[-_STALE_SPANS:]
    rows = frozenset(row for row, _, _ in spans)
    codes = np.frombuffer(view.first_tokens(Selection(rows=rows), len(rows)) if rows else b"", dtype="<u4")
    headers = np.flatnonzero(kinds_of(codes) == int(Kind.HEADER))
    firsts = dict(zip((codes[headers] >> KIND_BITS).tolist(), (headers + 1).tolist(), strict=True))
    staleness = {}
    for age, (row, start, stop) in zip(range(len(spans), 0, -1), spans, strict=True):
        if row in firsts:
            used = codes[firsts[row] + start : firsts[row] + stop].tolist()
            words = tuple(code for code in used if code & KIND_MASK in TERM_KINDS)
            staleness[words] = _STALE * 0.5 ** (age / _STALE_HALF_LIFE)
    return staleness
