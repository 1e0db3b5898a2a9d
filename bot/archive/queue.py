"""Holds what has happened on Discord until it is written, so that a burst of events shares one transaction."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.archive.read.withheld import Withdrawal
from bot.archive.write.changes import Change, Save, list_withdrawals
from bot.errors import ArchiveBusy, ArchiveError, RamblebotError

_MAX_PENDING = 200_000
_BATCH = 1000
_RETRY_SECONDS = 1
_FLOOD_ROUNDS = 5

log = logging.getLogger(__name__)


class ChangeQueue:
    """Passes changes to `apply` in batches, in order. In the background it awaits `linger` before each round."""

    def __init__(
        self, name: str, apply: Callable[[list[Change]], Awaitable[None]], linger: Callable[[], Awaitable[None]]
    ) -> None:
        self.pending: list[Change] = []
        self.has_dropped = False  # cursors then stay put, so that the next start fetches those messages again
        self._name, self._apply, self._linger = name, apply, linger
        self._applied = 0
        self._withdrawals: deque[tuple[int, Withdrawal]] = deque()  # each with the number of its change
        self._flushing = asyncio.Lock()
        self._flusher: asyncio.Task[None] | None = None
        self._rounds = 0  # of writing in the background, since the queue was last found empty

    def submit(self, change: Change) -> None:
        """Queue a change. Past a limit, new messages are dropped, but deletes never are."""
        if len(self.pending) >= _MAX_PENDING and isinstance(change, Save):
            self.has_dropped = True
            return
        self._withdrawals.extend((self._applied + len(self.pending), one) for one in list_withdrawals(change))
        self.pending.append(change)
        if self._flusher is None or self._flusher.done():
            self._flusher, self._rounds = asyncio.create_task(self._keep_flushing()), 0

    @property
    def withdrawals(self) -> list[Withdrawal]:
        """The deletes and edits that have not been written yet."""
        return [withdrawal for _, withdrawal in self._withdrawals]

    @property
    def has_backlog(self) -> bool:
        return len(self.pending) > _BATCH

    @property
    def is_flooded(self) -> bool:
        """Whether, round after round, more changes have come while the last were written."""
        return bool(self.pending) and self._rounds >= _FLOOD_ROUNDS

    async def flush(self) -> None:
        """Write all that has been submitted so far."""
        if not self.pending:
            return
        goal = self._applied + len(self.pending)
        async with self._flushing:
            while self.pending and self._applied < goal:
                await self._write_batch()

    async def close(self) -> None:
        if self._flusher:
            self._flusher.cancel()
        with suppress(ArchiveError):  # already logged, and the next start catches up
            await self.flush()

    async def _write_batch(self) -> None:
        batch = self.pending[:_BATCH]
        try:
            await self._apply(batch)
        except ArchiveBusy:
            raise
        except Exception:
            # The file is unusable. Retrying cannot help, and would block every later change.
            self.has_dropped = True
            self._retire(batch)
            raise
        self._retire(batch)  # if this is cancelled sooner, the batch is applied again, which changes nothing

    def _retire(self, batch: list[Change]) -> None:
        del self.pending[: len(batch)]
        self._applied += len(batch)
        while self._withdrawals and self._withdrawals[0][0] < self._applied:
            self._withdrawals.popleft()

    async def _keep_flushing(self) -> None:
        failing = False
        while self.pending:
            await (asyncio.sleep(_RETRY_SECONDS) if failing else self._linger())
            try:
                await self.flush()
                failing = False
                self._rounds += 1
            except Exception as error:
                if not failing:
                    # Another exception's message may quote what someone typed.
                    known = isinstance(error, RamblebotError)
                    log.error("%s", error if known else f"{type(error).__name__} while writing {self._name}.")
                failing = True
