"""Counts the uses of a word: by whom, as a share of their own messages, and when."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import regex
from dateutil.relativedelta import relativedelta

from bot.archive.read.selection import Counts, Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.chain.index import kinds_of, pad_codes
from bot.records import Person
from bot.remix.select.topics import narrow_to_words
from bot.text.kinds import KIND_BITS, Kind
from bot.text.tokens import Token

FEWEST_MESSAGES = 50  # for someone's share to mean much, unless that is over a hundredth of the history

_LONG_HISTORY = 100 * FEWEST_MESSAGES
_TOKENS = 200_000
_WINDOWS = 256  # of a sample; with few, a bar's height would depend on how many fell into its period
_FEWEST_USES = 2
_FEWEST_SAMPLED_USES = 40  # with fewer, the luckiest would lead
_RECOUNTED_SHARE, _FEWEST_RECOUNTED = 0.02, 8  # of the messages, and of the people
_ENOUGH_SAMPLED = 80  # of someone's messages, to estimate how many they have
_MOST_BARS = 60
_FEWEST_DAYS = 7
_SIGNED = regex.compile(r"[\p{Sc}#%+]\w.*|\w.*[\p{Sc}#%+]")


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
    is_estimate: bool  # its place in a ranking, at least, rests on a sample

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
    # The search index knows neither the order of words nor a sign, such as that of "$5".
    if len(tokens) > 1 or len(holding.terms) > 1 or _SIGNED.fullmatch(tokens[0].text):
        starts = np.flatnonzero(codes == tokens[0].code)
        for offset, token in enumerate(tokens[1:], 1):
            starts = starts[codes[starts + offset] == token.code]
        headers = headers[np.unique(headers.searchsorted(starts) - 1)]
    found = view.find_authors((codes[headers] >> KIND_BITS).tolist()).values()
    return Uses([one.person for one in found], [one.sent_at for one in found], 1 / sample.share)


def rank_sayers(
    view: View, selection: Selection, uses: Uses, may_name: Callable[[Person], bool], wanted: int
) -> list[Share]:
    """Rank those who use a word by its share of their own messages. One use alone counts if nobody has more."""
    sayers = Counter(uses.authors)
    usual_fewest = _FEWEST_USES if uses.weight == 1 else min(_FEWEST_SAMPLED_USES, sayers.most_common(wanted)[-1][1])
    for fewest in (usual_fewest, 1):
        often = {person: round(count * uses.weight) for person, count in sayers.items() if count >= fewest}
        shares = _find_shares(view, selection, often)
        is_long = sum(share.messages for share in shares) >= _LONG_HISTORY  # which spares a slow count
        enough = FEWEST_MESSAGES if is_long else max(view.count(selection, _LONG_HISTORY) / 100, 1)
        shares = [share for share in shares if share.messages >= enough]
        shares.sort(key=lambda share: (-share.fraction, -share.uses))
        if named := list(islice((share for share in shares if may_name(share.person)), wanted)):
            return named
    return []


def _find_shares(view: View, selection: Selection, uses: dict[Person, int]) -> list[Share]:
    """Set people's uses against their messages.

    Where counting everyone's would be slow, a sample tells who may be ahead. Those of them who are rare in it are
    then counted exactly, which is quick.
    """

    def count(people: Iterable[Person], may_sample: bool) -> Counts:
        keys = tuple(map(key_of, people))
        return view.count_by_person(replace(selection, people=keys), may_sample) if keys else Counts({})

    rough = count(uses, may_sample=True)
    seen = {person: rough.by_person.get(key_of(person), 0) for person in uses}
    totals = {one: round(seen[one] / rough.share) for one in uses if rough.share == 1 or seen[one] >= _ENOUGH_SAMPLED}
    if rare := sorted((one for one in uses if one not in totals), key=lambda one: (seen[one] + 1) / uses[one]):
        costs = np.cumsum([seen[one] + 1 for one in rare])
        ahead = rare[: max(int(costs.searchsorted(_RECOUNTED_SHARE * sum(seen.values()))), _FEWEST_RECOUNTED)]
        exact = count(ahead, may_sample=False).by_person
        totals |= {one: exact.get(key_of(one), 0) for one in ahead}
    return [Share(one, min(uses[one], total), total, rough.share < 1) for one, total in totals.items()]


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
