"""Decides when an archive is wiped, so that erasures share a wipe and nobody can force one after another."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

_SMALL_ARCHIVE_ROWS = 100_000  # wiped in about half a second
_REST_SECONDS_A_ROW = 0.0001  # after the wipe of a small archive: some twenty times as long as it took
_GATHER_SECONDS = 20  # before the wipe of a large one
_HEAD_START_SECONDS_A_ROW = 2e-6  # a long wipe starts sooner, as later erasures share what is left of it
_QUICK_SECONDS = 1


class PlannedWipe(NamedTuple):
    done: "asyncio.Future[None]"  # which others await too, so it must be shielded
    is_quick: bool


class Wiper:
    """Runs `wipe`, one at a time. Whoever asks gets a wipe that has not begun yet, which therefore covers them."""

    def __init__(self, wipe: Callable[[], Awaitable[None]]) -> None:
        self._wipe = wipe
        self._tasks: set[asyncio.Task[None]] = set()
        self._next: asyncio.Task[None] | None = None
        self._wiping = asyncio.Lock()
        self._ended_at_seconds = -float("inf")

    def plan(self, archive_rows: int) -> PlannedWipe:
        """Plan a wipe that a member or manager has asked for. Its timing does not tell whether anything was erased."""
        rested_for = 0 if self._wiping.locked() else time.monotonic() - self._ended_at_seconds
        if archive_rows > _SMALL_ARCHIVE_ROWS:
            head_start = min(archive_rows * _HEAD_START_SECONDS_A_ROW, rested_for)
            return PlannedWipe(self.start(max(_GATHER_SECONDS - head_start, 0)), is_quick=False)
        delay = max(archive_rows * _REST_SECONDS_A_ROW - rested_for, 0)
        return PlannedWipe(self.start(delay), is_quick=delay <= _QUICK_SECONDS)

    def start(self, delay_seconds: float = 0) -> "asyncio.Future[None]":
        """Return the next wipe, which starts after a delay unless one is planned already."""
        if self._next is None:
            self._next = asyncio.create_task(self._run(delay_seconds))
            self._tasks.add(self._next)
            self._next.add_done_callback(self._tasks.discard)
        return self._next

    def cancel(self) -> None:
        """Stop. The archive remembers what is still to be wiped."""
        for task in self._tasks:
            task.cancel()

    async def _run(self, delay_seconds: float) -> None:
        await asyncio.sleep(delay_seconds)
        async with self._wiping:
            self._next = None
            try:
                await self._wipe()
            finally:
                self._ended_at_seconds = time.monotonic()
