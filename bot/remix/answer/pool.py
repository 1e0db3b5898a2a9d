"""Gathers the lines that might answer a prompt, with the evidence for each."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np

from bot.archive.read.answers import Evidence
from bot.archive.read.selection import Sample, Selection
from bot.archive.read.view import View
from bot.remix.answer.bags import Bags, Frequencies
from bot.remix.answer.lines import Line, read_line
from bot.remix.answer.prompt import Prompt
from bot.remix.answer.sentences import Words
from bot.remix.answer.similar import rate_similarity, search_similar
from bot.text.lexer import search_terms
from bot.text.tokens import Token

_SAMPLE_TOKENS, _VOICE_TOKENS = 100_000, 50_000
_MOST_SIMILAR, _LEAST_SIMILARITY = 100, 0.3
_TRUST = {Evidence.REPLY: 1.0, Evidence.NAMED: 0.8, Evidence.NEXT: 0.6, Evidence.NEXT_IN_CROWD: 0.3}
_PRIOR_ANSWERS = 2.0  # so many answers are imagined to be like any message
_SMOOTHING = 0.25
_MOST_REACTIONS = 60
_BRIEF, _FEW, _MOST_SEARCHED = 3, 15, 400  # with so few reactions of so few words in the sample, more are searched for
_LEAST_PROMISE, _LAST_RESORT_PROMISE, _OPENING_PROMISE = 0.3, 0.5, 2.0
_REACTION_LENGTH = 0.25  # the cost of each word, when choosing which reactions to read


class Pool(NamedTuple):
    """Candidates for an answer."""

    lines: list[Line]
    links: dict[int, float]  # by row, from 0 to 1: how surely it answered a message, and how like the prompt that was
    lifts: dict[int, float]  # by code: the log of how much commoner it is in such answers than elsewhere


class PoolGatherer:
    """Reads the history for one reply. Anyone's exchanges show what answers what, whoever is to speak."""

    def __init__(self, view: View, selection: Selection, rng: np.random.Generator) -> None:
        self._view, self._rng = view, rng
        self._selection = replace(selection, except_rows=frozenset())  # what may not be said may still have answers
        self._samples: dict[Selection, Sample] = {}
        self._everyones = Bags(self._take_sample(selection).tokens)
        self.frequencies = Frequencies(self._everyones)

    def gather(self, prompt: Prompt, speakers: Selection) -> Pool:
        """Gather the answers to messages like the prompt, and other lines that resemble those, from `speakers`."""
        links, answers = self._read_answers(self._find_similar(prompt))
        lifts = self._measure_lifts(answers, links)
        rows = frozenset(answers)
        allowed = Bags(self._view.first_tokens(replace(speakers, rows=rows), len(rows))).rows.tolist() if rows else []
        others = self._view.messages(set(self._find_reactions(prompt, speakers, lifts)) - links.keys())
        reactions = (read_line(row, message) for row, message in sorted(others.items()))
        return Pool([*map(answers.__getitem__, allowed), *filter(None, reactions)], links, lifts)

    def _find_similar(self, prompt: Prompt) -> dict[int, float]:
        messages = self._everyones
        if not self._take_sample(self._selection).whole:
            messages = Bags(search_similar(self._view, self._selection, prompt, self.frequencies))
        similarity = rate_similarity(messages, prompt, self.frequencies)
        _, distinct = np.unique(messages.rows, return_index=True)
        alike = self._rng.permutation(distinct[similarity[distinct] >= _LEAST_SIMILARITY])
        best = alike[np.argsort(-similarity[alike], kind="stable")[:_MOST_SIMILAR]]
        return dict(zip(messages.rows[best].tolist(), similarity[best].tolist(), strict=True))

    def _read_answers(self, similar: dict[int, float]) -> tuple[dict[int, float], dict[int, Line]]:
        links: dict[int, float] = defaultdict(float)
        answered: dict[int, list[int]] = defaultdict(list)
        for question, answers in sorted(self._view.answers(similar).items()):
            for row, evidence in answers:
                links[row] = max(links[row], _TRUST[evidence] * similar[question] ** 2)
                answered[row].append(question)
        messages = self._view.messages({*answered, *(row for rows in answered.values() for row in rows)})
        lines = (
            read_line(row, messages[row], [messages[one] for one in questions if one in messages])
            for row, questions in answered.items()
            if row in messages
        )
        return dict(links), {line.row: line for line in lines if line}

    def _measure_lifts(self, answers: dict[int, Line], links: dict[int, float]) -> dict[int, float]:
        """Measure which words recur among the answers. One use is no recurrence, so a word's best is left out."""
        total: dict[int, float] = defaultdict(float)
        best: dict[int, float] = defaultdict(float)
        for row, line in answers.items():
            for code in set(line.codes):
                total[code] += links[row]
                best[code] = max(best[code], links[row])
        weight = sum(links[row] for row in answers) + _PRIOR_ANSWERS
        shares = self.frequencies.estimate(list(total)).tolist()
        ratios = (
            (total[code] - best[code] + _SMOOTHING) / (weight * share + _SMOOTHING)
            for code, share in zip(total, shares, strict=True)
        )
        return {code: log(ratio) for code, ratio in zip(total, ratios, strict=True) if ratio > 1}

    def _find_reactions(self, prompt: Prompt, speakers: Selection, lifts: dict[int, float]) -> list[int]:
        """Find messages that have the words which answers have, or that open as the prompt's act calls for."""
        openings = prompt.act.openings if prompt.act else {}
        sample = self._take_sample(speakers)
        messages = Bags(sample.tokens)
        may_search = openings and not (sample.whole or speakers.people)  # the index is slow to find one person's
        if may_search and (messages.opens_with(openings) & (messages.sizes <= _BRIEF)).sum() < _FEW:
            messages = Bags(sample.tokens + self._search_openings(openings, speakers))
        promise = messages.add_up(messages.look_up(lifts)) / np.maximum(messages.sizes, 1)
        promise += _OPENING_PROMISE * messages.opens_with(openings)
        if prompt.act and sample.whole:
            promise += _LAST_RESORT_PROMISE * (messages.opens_with(prompt.act.last_resorts) & (messages.sizes == 1))
        found = np.flatnonzero((promise > _LEAST_PROMISE) & ~np.isin(messages.rows, list(speakers.except_rows)))
        scores = promise[found] - _REACTION_LENGTH * messages.sizes[found] + self._rng.gumbel(size=len(found))
        rows: list[int] = messages.rows[found[np.argsort(-scores)[:_MOST_REACTIONS]]].tolist()
        return rows

    def _search_openings(self, openings: Mapping[Words, list[Token]], speakers: Selection) -> bytes:
        """Fetch brief messages that have the rarest word of some opening."""
        rarest = (tokens[self.frequencies.estimate(codes).argmin()] for codes, tokens in openings.items())
        terms = tuple(dict.fromkeys(search_terms(token)[0] for token in rarest))
        return self._view.first_tokens(replace(speakers, terms=(terms,), max_tokens=2 * _BRIEF), _MOST_SEARCHED)

    def _take_sample(self, selection: Selection) -> Sample:
        selection = replace(selection, except_rows=frozenset())
        if selection not in self._samples:
            budget = _VOICE_TOKENS if selection.people else _SAMPLE_TOKENS
            self._samples[selection] = self._view.sample(selection, budget, self._rng)
        return self._samples[selection]
