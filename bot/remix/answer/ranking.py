"""Weighs everything that makes one line a better answer than another."""

from collections import defaultdict
from collections.abc import Container, Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bot.chain.score.lexicon import Role, any_of, find_roles, is_vivid
from bot.remix.answer.acts import ANY_OPENINGS, Demand
from bot.remix.answer.bags import Frequencies
from bot.remix.answer.lines import Line, cut_line
from bot.remix.answer.pool import Pool
from bot.remix.answer.prompt import Prompt
from bot.remix.answer.sentences import Words, list_terms
from bot.text.kinds import WORDLIKE, Kind
from bot.text.tokens import fold

_LINK, _LINK_POWER, _RECURRENCE, _SHARED_WORD = 3.6, 0.75, 1.0, 0.8
_OPENING, _DODGE = 2.2, 1.4  # for opening as the act calls for; the second where the prompt wants more than that
_RUN_ON = 0.6  # if no mark follows the opening: "no luck" is not "no"
_CUT, _LAST_RESORT = 0.6, 0.9  # the loss for a mere opening, and the fit of a last resort
_WRONG_OPENING = 1.2  # such as "yes" to "where?"
_STRAY_WORD, _STRAY_QUESTION, _PARROTING = 0.8, 0.8, 2.0
_REMIX_RISK, _REMIXED_LATELY = 0.5, 2.0
_WORD, _MOST_WORDS_REWARDED, _VIVID, _SPECIFIC = 0.25, 5, 0.5, 0.8
_SPECIFIC_EVIDENCE = 2.2  # for a line that would have done for any such prompt
_SURE_LINK = 0.5  # from here on a line is known to answer, so none of its words is stray
_MOST_STRAY_WORDS = 8
_EXPECTED_LIFT = 1.0
_LONGEST_OPENING = 4
_RARE_SHARE = 0.02  # of messages
_STRAY_RARE, _STRAY_COMMON, _STRAY_GRAMMAR = 1.0, 0.7, 0.45
_HAS_SUBJECT_MATTER = any_of(Role.NOUN, Role.VERB, Role.GERUND, Role.PARTICIPLE)


class Rated(NamedTuple):
    """A line, and how well it would do."""

    line: Line
    fit: float  # how likely it is to read as an answer
    appeal: float  # all else that speaks for it
    is_specific: bool  # the history shows that it answers this very prompt, and not just any of its kind

    @property
    def score(self) -> float:
        return self.fit + self.appeal


class Ranker:
    """Rates lines as answers to one prompt."""

    def __init__(self, prompt: Prompt, pool: Pool, frequencies: Frequencies) -> None:
        self._pool = pool
        self._openings = prompt.act.openings if prompt.act else {}
        self._last_resorts = prompt.act.last_resorts if prompt.act else {}
        self._heard = frozenset(list_terms(prompt.tokens))
        self._subjects = {token.code for token in prompt.list_subjects()}
        self._opening_worth = _DODGE if self._subjects and prompt.demand is Demand.CONTENT else _OPENING
        codes = np.unique(np.array([code for line in pool.lines for code in line.codes], dtype=np.uint32))
        self._vivid = set(codes[is_vivid(codes)].tolist())
        # How strongly each word ties a line to some other conversation.
        by_rarity = np.where(frequencies.estimate(codes) < _RARE_SHARE, _STRAY_RARE, _STRAY_COMMON)
        weights = np.where(_HAS_SUBJECT_MATTER[find_roles(codes)], by_rarity, _STRAY_GRAMMAR)
        expected = self._heard | {code for code, lift in pool.lifts.items() if lift > _EXPECTED_LIFT}
        self._strayness = dict(zip(codes.tolist(), weights.tolist(), strict=True)) | dict.fromkeys(expected, 0.0)

    def rate_pool(self, staleness: Mapping[Words, float], used_rows: Container[int]) -> list[Rated]:
        """Rate each distinct line but the prompt's. Copies add up their evidence, and the surest stands for all."""
        copies: dict[Words, list[Line]] = defaultdict(list)
        cuts: dict[Words, Line] = {}
        for line in self._pool.lines:
            copies[line.codes].append(line)
            # A small history may have "thank you" only at the start of something else.
            if 0 < (length := _measure_opening(line, self._openings)) < len(line.codes):
                cuts.setdefault(line.codes[:length], cut_line(line, length))
        links = self._pool.links
        rated = []
        for codes, lines in ({codes: [line] for codes, line in cuts.items()} | copies).items():
            if set(codes) != self._heard:
                line = max(lines, key=lambda line: links.get(line.row, 0))
                one = self._rate(line, sum(links.get(line.row, 0) for line in lines), is_cut=codes not in copies)
                stale = staleness.get(codes, 0) if line.is_short else _REMIXED_LATELY * (line.row in used_rows)
                rated.append(one._replace(appeal=one.appeal - stale))
        return rated

    def list_possible_names(self, line: Line) -> list[str]:
        """List the stray words at either end of a line, where the name of whoever it was said to would stand."""
        words = [token for token in line.tokens if token.kind in WORDLIKE]
        return [fold(token.text) for token in words[:1] + words[-1:] if self._strayness[token.code] >= _STRAY_COMMON]

    def _rate(self, line: Line, link: float, *, is_cut: bool) -> Rated:
        opening = _measure_opening(line, self._openings)
        opens_wrongly = bool(self._openings) and _measure_opening(line, ANY_OPENINGS) > opening
        opening *= not opens_wrongly  # "no idea" is not "no"
        runs_on = opening < len(line.tokens) and line.tokens[opening].kind in WORDLIKE
        stray = sum(map(self._strayness.__getitem__, line.codes[opening:][:_MOST_STRAY_WORDS]))
        evidence = (
            _LINK * link**_LINK_POWER
            + _RECURRENCE * fmean(self._pool.lifts.get(code, 0) for code in line.codes)
            + _SHARED_WORD * bool(self._subjects.intersection(line.codes))
        )
        fit = (
            evidence
            + (self._opening_worth - _RUN_ON * runs_on) * bool(opening)
            - (_STRAY_WORD * stray + _WRONG_OPENING * opens_wrongly) * max(1 - link / _SURE_LINK, 0)
            - _STRAY_QUESTION * (line.tokens[-1].kind is Kind.QUESTION)
            - _PARROTING * (not opening and self._parrots(line))
            - _REMIX_RISK * (not line.is_short)
            - _CUT * is_cut
        )
        if line.codes in self._last_resorts and fit < _LAST_RESORT:
            return Rated(line, _LAST_RESORT, -_LAST_RESORT, is_specific=False)
        appeal = _WORD * min(len(line.codes), _MOST_WORDS_REWARDED) + _VIVID * bool(self._vivid & set(line.codes))
        is_specific = not opening or evidence >= _SPECIFIC_EVIDENCE
        return Rated(line, fit, appeal + _SPECIFIC * (is_specific and fit > 0 and bool(self._subjects)), is_specific)

    def _parrots(self, line: Line) -> bool:
        """Whether a line mostly says the prompt again."""
        return 2 * len(self._heard.intersection(line.codes)) > max(len(self._heard), len(line.codes))


def _measure_opening(line: Line, openings: Container[Words]) -> int:
    """Count the tokens of the longest of these openings that a line has."""
    codes = tuple(token.code for token in line.tokens[:_LONGEST_OPENING])
    return max((count for count in range(1, len(codes) + 1) if codes[:count] in openings), default=0)
