"""Counts the uses of a word: by whom, as a share of their own messages, and when."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from dateutil.relativedelta import relativedelta

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.chain.index import kinds_of, pad_codes
from bot.records import Person
from bot.remix.select.topics import narrow_to_words
from bot.text.kinds import KIND_BITS, Kind
from bot.text.tokens import Token

FEWEST_MESSAGES = 50  # for someone's share to mean much, unless that is over a hundredth of the history

_TOKENS = 200_000
_WINDOWS = 256  # of a sample; with few, a bar's height would depend on how many fell into its period
_MOST_COMPARED = 40
_FEWEST_USES = 2
_MOST_BARS = 60
_FEWEST_DAYS = 7


class Uses(NamedTuple):
    """The messages that hold a word, or an even sample of them."""

    authors: list[Person]
    times_ms: list[int]
    weight: float  # how many messages each stands for


class Share(NamedTuple):
    """How many of someone's messages hold a word."""

    person: Person
    uses: int
    messages: int

    @property
    def fraction(self) -> float:
        return self.uses / self.messages


class Timeline(NamedTuple):
    """Uses by day, week, month or year."""

    period: str
    starts: list[date]
    counts: list[float]


def find_uses(
    view: View, selection: Selection, tokens: list[Token], rng: np.random.Generator, budget: int | None = None
) -> Uses:
    """Find the messages with a word or, if it is several tokens, with all of them in a row."""
    holding = narrow_to_words(selection, tokens)
    sample = view.sample(holding, budget or _TOKENS, rng, _WINDOWS)
    codes = pad_codes(sample.tokens)
    headers = np.flatnonzero(kinds_of(codes) == int(Kind.HEADER))
    if len(holding.terms) > 1 or len(tokens) > 1:
        starts = np.flatnonzero(codes == tokens[0].code)
        for offset, token in enumerate(tokens[1:], 1):
            starts = starts[codes[starts + offset] == token.code]
        headers = headers[np.unique(headers.searchsorted(starts) - 1)]
    found = view.find_authors((codes[headers] >> KIND_BITS).tolist()).values()
    return Uses([one.person for one in found], [one.sent_at for one in found], 1 / sample.share)


def rank_sayers(
    view: View, selection: Selection, uses: Uses, may_name: Callable[[Person], bool], wanted: int
) -> list[Share]:
    """Rank those who use a word most often by its share of their own messages."""
    often = [(one, count) for one, count in Counter(uses.authors).most_common(_MOST_COMPARED) if may_name(one)]
    often = [(person, count) for person, count in often if count >= _FEWEST_USES] or often
    if not often:
        return []
    enough = max(view.count(selection, 100 * FEWEST_MESSAGES) / 100, 1)
    totals = view.count_by_person(replace(selection, people=tuple(key_of(person) for person, _ in often)))
    shares = [
        Share(person, min(round(count * uses.weight), messages), messages)
        for person, count in often
        if (messages := totals.get(key_of(person), 0)) >= enough
    ]
    return sorted(shares, key=lambda share: (-share.fraction, -share.uses))[:wanted]


def count_over_time(uses: Uses, until_ms: int, zone: ZoneInfo) -> Timeline | None:
    """Count uses from the first one until a moment, by the shortest period that gives few enough bars."""
    if not (times := [moment for moment in uses.times_ms if 0 < moment <= until_ms]):  # some imports have no times
        return None
    first, last = (datetime.fromtimestamp(moment / 1000, zone).date() for moment in (min(times), until_ms))
    first = min(first, last - timedelta(days=_FEWEST_DAYS - 1))
    period, start, step = _choose_period(first, last)
    starts = [start]
    while starts[-1] <= last:
        starts.append(starts[-1] + step)
    edges = [datetime.combine(day, time(), zone).timestamp() * 1000 for day in starts]
    return Timeline(period, starts[:-1], (np.histogram(times, edges)[0] * uses.weight).tolist())


def _choose_period(first: date, last: date) -> tuple[str, date, relativedelta]:
    """Give the period's name, the start of the one that holds the first day, and its length."""
    days_a_bar = (last - first).days / _MOST_BARS
    if days_a_bar <= 1:
        return "day", first, relativedelta(days=1)
    if days_a_bar <= 7:
        return "week", first - timedelta(days=first.weekday()), relativedelta(weeks=1)
    if days_a_bar <= 61:  # twice the bars read better than a handful of years
        return "month", first.replace(day=1), relativedelta(months=1)
    return "year", first.replace(month=1, day=1), relativedelta(years=1)
