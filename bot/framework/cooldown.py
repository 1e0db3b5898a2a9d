"""Stops one person from flooding the bot."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from cachetools import LRUCache

from bot.framework.declaration import Access

_OTHER_COMMANDS_AT_ONCE = 6


class Wait(NamedTuple):
    """How long someone has to wait."""

    seconds: int
    first: bool  # nobody has told them yet


class Cooldown:
    """Allows one remix a period. Other commands may come in a short burst, and a manager's are never held up."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._busy_until: LRUCache[Hashable, tuple[float, bool]] = LRUCache(10_000)

    def wait_for(self, who: Hashable, access: Access, manager: bool, now: float) -> Wait | None:
        """Count this use, or say how long it has to wait."""
        if not self._seconds or (manager and access is Access.MANAGER):
            return None
        key = (who, access is Access.REMIX)
        credit = 0 if access is Access.REMIX else self._seconds * (_OTHER_COMMANDS_AT_ONCE - 1)
        until, warned = self._busy_until.get(key, (now, False))
        if until - credit > now:
            self._busy_until[key] = (until, True)
            return Wait(math.ceil(until - credit - now), first=not warned)
        self._busy_until[key] = (max(until, now) + self._seconds, False)
        return None
