"""One server's archive as the event loop sees it, and the set of them in a data folder.

Reads never wait long. One waits for earlier writes only while they are quick. If an erasure, a wipe or an import has
the file, it reads the last committed state, and its view leaves out whatever those writes will take away.
"""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial, reduce
from operator import or_
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from bot.archive.db.connection import Db, transaction
from bot.archive.db.replacing import remove_abandoned
from bot.archive.folder import get_archive_path, list_stored_guilds
from bot.archive.pool import SLOW_THREADS, ArchiveFile, Pool
from bot.archive.queue import ChangeQueue
from bot.archive.read.read_set import ReadSet
from bot.archive.read.withheld import NOTHING, Withheld
from bot.archive.tables import ignored, meta, rows
from bot.archive.wiper import PlannedWipe, Wiper
from bot.archive.write import changes, wiping
from bot.config import Config
from bot.settings import Settings
from bot.text.lexer import forget_cached_words

if TYPE_CHECKING:
    from bot.archive.read.view import Audience, View

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_LINGER_SECONDS = 0.1  # lets a burst share one transaction
_WAIT_FOR_WRITE_SECONDS = 0.02  # how long reads wait for a job of the writer's, or for another program's lock
_WAIT_FOR_BATCH_SECONDS = 0.15  # and for a batch of changes, which a reply may be expected to know of


class Archive:
    """A server's messages and settings. It is cheap to keep, as its file is open only while the pool has room."""

    def __init__(self, guild_id: int, config: Config, pool: Pool) -> None:
        self.guild_id = guild_id
        self.config = config
        self.path = get_archive_path(config.folder, guild_id)
        self.settings = Settings()  # as last loaded or changed
        self.on_settings_loaded: Callable[[], None] = lambda: None  # when they differ from those believed
        self._pool = pool
        self._file = ArchiveFile(self.path, config.encryption_key)
        self._queue = ChangeQueue(self.path.name, self._apply, self._linger)
        self._slow_places = asyncio.Semaphore(SLOW_THREADS // 2)  # one server cannot take every thread
        self._wiper = Wiper(self._wipe_in_steps)
        self._withheld: list[Withheld] = []
        self._writes_under_way = 0
        self._reads_wait_until = math.inf  # on the monotonic clock; set by the writer's thread

    def submit(self, change: changes.Change) -> None:
        """Queue a change. No later view shows text that it takes away, and every later `write` sees it."""
        self._queue.submit(change)

    async def flush(self) -> None:
        """Write the queued changes, however long that takes."""
        await self._queue.flush()

    async def catch_up(self) -> None:
        """Wait for the writes that were asked for earlier, unless one of them is slow or the file is locked."""

        def is_held_up() -> bool:
            return self._queue.has_backlog or time.monotonic() > self._reads_wait_until

        async def drain() -> None:
            await self.flush()
            if self._writes_under_way:
                await self._pool.write(self._file, lambda db: None)

        if (self._queue.pending or self._writes_under_way) and not is_held_up():
            draining = asyncio.create_task(drain())
            draining.add_done_callback(lambda task: task.cancelled() or task.exception())  # the queue logs failures
            while not (draining.done() or is_held_up()):
                await asyncio.wait([draining], timeout=_WAIT_FOR_WRITE_SECONDS)
            if draining.done():
                draining.result()

    async def with_view(
        self,
        audience_under: Callable[[Settings], "Audience"],
        read_set: ReadSet | None,
        job: Callable[["View"], Result],
        *,
        quick: bool = False,
    ) -> Result:
        """Run a job, off the event loop, on what an audience may read. It holds the archive only while it reads.

        Jobs take turns on a few generation threads. A `quick` one, which only looks something up, never waits for them.
        """
        from bot.archive.read.view import View  # it loads NumPy, which an import does without

        async with nullcontext() if quick else self._slow_places:
            if not self._queue.is_flooded:  # nobody misses a flood's last few lines, and deletes are withheld below
                await self.catch_up()
            withdrawals = self._queue.withdrawals
            withheld = reduce(or_, self._withheld, Withheld(withdrawals=withdrawals) if withdrawals else NOTHING)
            read = self._pool.read if quick else self._pool.read_slowly
            return await read(self._file, lambda db: job(View(db, audience_under, read_set, withheld)))

    async def read(
        self,
        job: Callable[Concatenate[Db, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a quick job on one snapshot. That holds every earlier change, unless the writer is busy for long."""

        def run(db: Db) -> Result:
            with transaction(db, "DEFERRED"):
                return job(db, *args, **kwargs)

        await self.catch_up()
        return await self._pool.read(self._file, run)

    async def write(
        self,
        job: Callable[Concatenate[Db, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a job as one transaction, after the queued changes."""

        def run(db: Db) -> Result:
            with transaction(db):
                return job(db, *args, **kwargs)

        return await self._write_after_queue(run)

    @contextmanager
    def withholding(self, withheld: Withheld) -> Iterator[None]:
        """Keep text out of every view while the write that takes it out of use is under way."""
        self._withheld.append(withheld)
        try:
            yield
        finally:
            self._withheld.remove(withheld)

    async def wipe(self) -> None:
        """Clear the disk of every trace of what has been deleted or erased so far, and shrink a sparse file."""
        await asyncio.shield(self._wiper.start())
        await self._write_after_queue(wiping.shrink)

    async def plan_wipe(self) -> PlannedWipe:
        """Have the traces cleared soon, in a wipe that other erasures may share."""
        return self._wiper.plan(await self.read(rows.get_last))

    async def load_settings(self) -> Settings:
        """Reload the server's settings, which another process may have changed."""
        before = self.settings
        loaded = await self.read(meta.get_settings) if self.path.exists() else Settings()
        self._adopt(loaded, before)
        return self.settings

    async def change_settings(self, change: Callable[[Settings], Settings]) -> Settings:
        """Store and return a change of the settings as they stand in the file."""
        self.settings = await self.write(ignored.change_settings, change)
        return self.settings

    async def finish(self) -> None:
        """Write what is queued, and stop all work in the background."""
        self._wiper.cancel()
        await self._queue.close()

    async def _write_after_queue(self, job: Callable[[Db], Result]) -> Result:
        self._writes_under_way += 1
        try:
            await self.flush()
            return await self._write(job)
        finally:
            self._writes_under_way -= 1

    async def _write(self, job: Callable[[Db], Result]) -> Result:
        def run(db: Db) -> Result:
            self._reads_wait_until = time.monotonic() + _WAIT_FOR_WRITE_SECONDS
            try:
                return job(db)
            finally:
                self._reads_wait_until = math.inf

        return await self._pool.write(self._file, run)

    async def _wipe_in_steps(self) -> None:
        await asyncio.to_thread(remove_abandoned, self.path.parent)
        forget_cached_words()
        if segments := await self._write_after_queue(wiping.list_unwiped):
            for segment in segments:
                await self._write_after_queue(partial(wiping.wipe_segment, segment=segment))
            await self._write_after_queue(wiping.finish)

    async def _linger(self) -> None:
        # The more servers are talking, the longer the wait for a turn, and the larger their batches.
        await (asyncio.sleep(_LINGER_SECONDS) if self._file.is_open else self._pool.wait_for_turn())

    async def _apply(self, batch: list[changes.Change]) -> None:
        retention, may_advance = self.config.retention_days, not self._queue.has_dropped
        believed = self.settings

        def apply(db: Db) -> Settings:
            with transaction(db):
                self._reads_wait_until = time.monotonic() + _WAIT_FOR_BATCH_SECONDS  # now that it has the lock
                stored = meta.get_settings(db)
                changes.apply(db, changes.restrict_stopped(batch, believed, stored), retention, may_advance)
                return stored

        self._adopt(await self._write(apply), believed)

    def _adopt(self, stored: Settings, believed: Settings) -> None:
        """Take on the stored settings, unless this process has changed its own since it believed those."""
        if self.settings is believed and stored != believed:
            self._queue.pending = changes.restrict_stopped(self._queue.pending, believed, stored)
            self.settings = stored
            self.on_settings_loaded()


class Archives:
    """The archives in the data folder, by server ID. Closing it writes all that is queued."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.pool = Pool()
        self._archives: dict[int, Archive] = {}

    def __getitem__(self, guild_id: int) -> Archive:
        if guild_id not in self._archives:
            self._archives[guild_id] = Archive(guild_id, self.config, self.pool)
        return self._archives[guild_id]

    def stored(self) -> list[int]:
        return list_stored_guilds(self.config.folder)

    async def close(self) -> None:
        try:
            await asyncio.gather(*(archive.finish() for archive in self._archives.values()))
        finally:
            await self.pool.close()

    async def __aenter__(self) -> "Archives":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
