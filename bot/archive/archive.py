"""One server's archive as the event loop sees it, and the set of them in a data folder."""

import asyncio
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from bot.archive.db.connection import Db, Mode, transaction
from bot.archive.db.replacing import remove_abandoned
from bot.archive.folder import archive_path, stored_guilds
from bot.archive.pool import SLOW_THREADS, ArchiveFile, Pool
from bot.archive.queue import ChangeQueue
from bot.archive.read.read_set import ReadSet
from bot.archive.read.view import Audience, View
from bot.archive.tables import meta
from bot.archive.write import changes, wiping
from bot.config import Config
from bot.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_LINGER_SECONDS = 0.1  # lets a burst share one transaction


class Archive:
    """A server's messages and settings. It is cheap to keep, as its file is open only while the pool has room."""

    def __init__(self, guild_id: int, config: Config, pool: Pool) -> None:
        self.guild_id = guild_id
        self.config = config
        self.path = archive_path(config.folder, guild_id)
        self.settings = Settings()  # as last loaded or changed
        self.on_settings_loaded: Callable[[], None] = lambda: None  # when they differ from those believed
        self._pool = pool
        self._file = ArchiveFile(self.path, config.encryption_key)
        self._queue = ChangeQueue(self.path.name, self._apply, self._linger)
        self._slow_places = asyncio.Semaphore(SLOW_THREADS // 2)  # one server cannot take every thread

    def submit(self, change: changes.Change) -> None:
        """Queue a change. Every later `read` and `write` sees it."""
        self._queue.submit(change)

    async def flush(self) -> None:
        """Write the queued changes now."""
        await self._queue.flush()

    async def with_view(
        self,
        audience_under: Callable[[Settings], Audience],
        read_set: ReadSet | None,
        job: Callable[[View], Result],
        *,
        quick: bool = False,
    ) -> Result:
        """Run a job, off the event loop, on what an audience may read. It holds the archive only while it reads.

        Jobs take turns on a few generation threads. A `quick` one, which only looks something up, never waits for them.
        """

        def run(db: Db) -> Result:
            return job(View(db, audience_under, read_set))

        if quick:
            await self.flush()
            return await self._pool.read(self._file, run)
        async with self._slow_places:
            await self.flush()
            return await self._pool.read_slowly(self._file, run)

    async def read(
        self,
        job: Callable[Concatenate[Db, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a quick job on one snapshot. Writers do not wait for it."""
        await self.flush()
        return await self._pool.read(self._file, _in_transaction("DEFERRED", lambda db: job(db, *args, **kwargs)))

    async def write(
        self,
        job: Callable[Concatenate[Db, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a job as one transaction."""
        await self.flush()
        return await self._pool.write(self._file, _in_transaction("IMMEDIATE", lambda db: job(db, *args, **kwargs)))

    async def wait_for_turn(self) -> None:
        """Pause before background work, so that it does not crowd requests out of the pool."""
        await self._pool.wait_for_turn()

    async def wipe(self) -> None:
        """Wipe every trace of what has been deleted."""
        await asyncio.to_thread(remove_abandoned, self.path.parent)
        await self._pool.write(self._file, wiping.wipe)

    async def load_settings(self) -> Settings:
        """Reload the server's settings, which another process may have changed."""
        before = self.settings
        loaded = await self.read(meta.settings) if self.path.exists() else Settings()
        self._adopt(loaded, before)
        return self.settings

    async def change_settings(self, change: Callable[[Settings], Settings]) -> Settings:
        """Store and return a change of the settings as they stand in the file."""
        self.settings = await self.write(meta.change_settings, change)
        return self.settings

    async def close_file(self) -> None:
        """Close the file until it is next used."""
        await self._file.close()

    async def finish(self) -> None:
        """Write what is queued, and stop all work in the background."""
        await self._queue.close()

    async def _linger(self) -> None:
        # The more servers are talking, the longer the wait for a turn, and the larger their batches.
        await (asyncio.sleep(_LINGER_SECONDS) if self._file.is_open else self.wait_for_turn())

    async def _apply(self, batch: list[changes.Change]) -> None:
        retention, may_advance = self.config.retention_days, not self._queue.has_dropped
        believed = self.settings

        def apply(db: Db) -> Settings:
            stored = meta.settings(db)
            changes.apply(db, changes.without_stopped(batch, believed, stored), retention, may_advance)
            return stored

        self._adopt(await self._pool.write(self._file, _in_transaction("IMMEDIATE", apply)), believed)

    def _adopt(self, stored: Settings, believed: Settings) -> None:
        """Take on the stored settings, unless this process has changed its own since it believed those."""
        if self.settings is believed and stored != believed:
            self._queue.pending = changes.without_stopped(self._queue.pending, believed, stored)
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
        return stored_guilds(self.config.folder)

    async def close(self) -> None:
        try:
            await asyncio.gather(*(archive.finish() for archive in self._archives.values()))
        finally:
            await self.pool.close()

    async def __aenter__(self) -> "Archives":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


def _in_transaction(mode: Mode, job: Callable[[Db], Result]) -> Callable[[Db], Result]:
    def run(db: Db) -> Result:
        with transaction(db, mode):
            return job(db)

    return run
