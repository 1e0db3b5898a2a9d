"""Stops one person from flooding the bot."""

import math
from collections.abc import Hashable
from enum import Enum, auto
from typing import NamedTuple

from cachetools import LRUCache

_BURST = 6


class Use(Enum):
    """What is counted. Each kind has an allowance of its own."""

    REMIX = auto()  # one a period
    OTHER = auto()  # these two may come in a short burst
    REFUSAL = auto()


class Wait(NamedTuple):
    """How long someone has to wait."""

    seconds: int
    first: bool  # nobody has told them yet


class Cooldown:
    """Counts each person's commands against a period of so many seconds. A period of 0 holds nobody up."""

    def __init__(self) -> None:
        self._busy_until: LRUCache[tuple[Hashable, Use], tuple[float, bool]] = LRUCache(10_000)

    def count(self, who: Hashable, use: Use, period_seconds: float, now: float) -> Wait | None:
        """Count this use, or say how long it has to wait."""
        if not period_seconds:
            return None
        credit = 0 if use is Use.REMIX else period_seconds * (_BURST - 1)
        until, warned = self._busy_until.get((who, use), (now, False))
        until = min(until, now + credit + period_seconds)  # the period may have been shortened since
        if until - credit > now:
            self._busy_until[who, use] = (until, True)
            return Wait(math.ceil(until - credit - now), first=not warned)
        self._busy_until[who, use] = (max(until, now) + period_seconds, False)
        return None

    def refund(self, who: Hashable, period_seconds: float, now: float) -> None:
        """Take back a remix that was refused, unless refusals are themselves becoming a flood."""
        if not self.count(who, Use.REFUSAL, period_seconds, now):
            self._busy_until.pop((who, Use.REMIX), None)
