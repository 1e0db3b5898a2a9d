"""One server's archive as the event loop sees it, and the bounded pool of those that are open."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Concatenate, ParamSpec, TypeVar

from bot.archive.db.connection import Db, Mode, Worker, connect, explained, transaction
from bot.archive.db.migrate import open_current
from bot.archive.db.replacing import remove_abandoned
from bot.archive.folder import archive_path, stored_guilds
from bot.archive.tables import meta
from bot.archive.write import changes, erasure
from bot.config import Config
from bot.errors import ArchiveBusy, ArchiveError, RamblebotError
from bot.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MAX_OPEN = 24
_MAX_PENDING = 200_000
_BATCH = 1000
_LINGER_SECONDS = 0.1  # lets a burst share one transaction
_TURN_SECONDS = 0.02  # between two archives that background work opens
_RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class Archive:
    """Cheap to keep: the file is opened on use, and closed again when others need the room."""

    def __init__(self, guild_id: int, pool: "Archives") -> None:
        self.guild_id = guild_id
        self.on_settings_loaded: Callable[[], None] = lambda: None  # when they differ from those believed
        self.config = pool.config
        self.path = archive_path(pool.config.folder, guild_id)
        self.settings = Settings()  # as last loaded or changed
        self._pool = pool
        self._writer: Worker | None = None
        self._reader: Worker | None = None
        self._opening = asyncio.Lock()
        self._pending: list[changes.Change] = []
        self._applied = 0
        self._flushing = asyncio.Lock()
        self._flusher: asyncio.Task[None] | None = None
        self._dropped_messages = False

    def submit(self, change: changes.Change) -> None:
        """Queue a change. Every later `read` and `write` sees it."""
        if len(self._pending) >= _MAX_PENDING and isinstance(change, changes.Save):
            self._dropped_messages = True  # cursors now stay put, so the next start fetches these again
            return
        self._pending.append(change)
        if self._flusher is None or self._flusher.done():
            self._flusher = asyncio.create_task(self._keep_flushing())

    async def flush(self) -> None:
        if not self._pending:
            return
        goal = self._applied + len(self._pending)
        async with self._flushing:
            while self._pending and self._applied < goal:
                await self._apply(self._pending[:_BATCH])

    async def read(
        self,
        job: Callable[Concatenate[Db, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a job on one snapshot. Writers do not wait for it."""
        await self.flush()
        return await self._run(lambda db: job(db, *args, **kwargs), "DEFERRED")

    async def read_briefly(self, job: Callable[[Db], Result]) -> Result:
        """Run a quick job on the writer's connection, so that it does not wait behind the remixes under way."""
        await self.flush()
        return await self._run(job, "DEFERRED", on_writer=True)

    async def write(
        self,
        job: Callable[Concatenate[Db, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a job as one transaction."""
        await self.flush()
        return await self._run(lambda db: job(db, *args, **kwargs), "IMMEDIATE")

    async def wait_for_turn(self) -> None:
        """Before work that nobody is waiting for. Opening a file is slow, and requests must still find room."""
        async with self._pool.turn_to_open:
            await asyncio.sleep(_TURN_SECONDS)

    async def scrub(self) -> None:
        """Wipe every trace of what has been deleted."""
        await asyncio.to_thread(remove_abandoned, self.path.parent)
        await self._run(erasure.scrub, None)

    async def load_settings(self) -> Settings:
        """Another process may have changed them."""
        before = self.settings
        loaded = await self.read(meta.settings) if self.path.exists() else Settings()
        self._adopt(loaded, before)
        return self.settings

    async def change_settings(self, change: Callable[[Settings], Settings]) -> Settings:
        self.settings = await self.write(meta.change_settings, change)
        return self.settings

    async def _apply(self, batch: list[changes.Change]) -> None:
        retention, may_advance = self.config.retention_days, not self._dropped_messages
        believed = self.settings

        def apply(db: Db) -> Settings:
            stored = meta.settings(db)
            changes.apply(db, changes.without_stopped(batch, believed, stored), retention, may_advance)
            return stored

        try:
            stored = await self._run(apply, "IMMEDIATE")
        except ArchiveBusy:
            raise
        except Exception:
            # The file is unusable. Retrying cannot help, and would block every later change.
            self._dropped_messages = True
            self._retire(batch)
            raise
        self._retire(batch)  # if this is cancelled sooner, the batch is applied again, which changes nothing
        self._adopt(stored, believed)

    def _adopt(self, stored: Settings, believed: Settings) -> None:
        """Take on the stored settings, unless this process has changed its own since it believed those."""
        if self.settings is believed and stored != believed:
            self._pending = changes.without_stopped(self._pending, believed, stored)
            self.settings = stored
            self.on_settings_loaded()

    def _retire(self, batch: list[changes.Change]) -> None:
        del self._pending[: len(batch)]
        self._applied += len(batch)

    async def _keep_flushing(self) -> None:
        reported = False
        while self._pending:
            if reported:
                await asyncio.sleep(_RETRY_SECONDS)
            elif self._writer:
                await asyncio.sleep(_LINGER_SECONDS)
            else:
                await self.wait_for_turn()  # the more servers are talking, the larger their batches
            try:
                await self.flush()
                reported = False
            except Exception as error:
                if not reported:
                    # Another exception's message may quote what someone typed.
                    known = isinstance(error, RamblebotError)
                    log.error("%s", error if known else f"{type(error).__name__} while writing {self.path.name}.")
                reported = True

    async def _run(self, job: Callable[[Db], Result], mode: Mode | None, on_writer: bool = False) -> Result:
        """Without a mode, the job manages its own transactions."""

        def whole_job(db: Db) -> Result:
            with transaction(db, mode) if mode else nullcontext():
                return job(db)

        async with self._pool.room_for(self):
            with explained(self.path):
                worker = await self._worker(reading=mode == "DEFERRED" and not on_writer)
                return await worker.run(whole_job)

    async def _worker(self, reading: bool) -> Worker:
        async with self._opening:
            if self._pool.closed:  # a thread started now would keep the process from exiting
                raise ArchiveBusy("The bot is stopping: try again once it is back.")
            if self._writer is None:
                self._writer = await Worker.start(lambda: open_current(self.path, self.config.encryption_key))
            if not reading:
                return self._writer
            if self._reader is None:
                self._reader = await Worker.start(lambda: connect(self.path, self.config.encryption_key))
            return self._reader

    async def close_file(self) -> None:
        async with self._opening:
            workers, self._reader, self._writer = (self._reader, self._writer), None, None
            for worker in filter(None, workers):
                await worker.close()

    async def finish(self) -> None:
        if self._flusher:
            self._flusher.cancel()
        with suppress(ArchiveError):  # already logged, and the next start catches up
            await self.flush()


class Archives:
    """The archives in the data folder. Each open one costs two threads, so few are open at once."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._archives: dict[int, Archive] = {}
        self._users: OrderedDict[Archive, int] = OrderedDict()  # the open ones, least recently used first
        self._closing = 0
        self.closed = False
        self._released = asyncio.Event()
        self._next_in_line = asyncio.Lock()  # or else each release would wake every waiter
        self.turn_to_open = asyncio.Lock()

    def __getitem__(self, guild_id: int) -> Archive:
        if guild_id not in self._archives:
            self._archives[guild_id] = Archive(guild_id, self)
        return self._archives[guild_id]

    def stored(self) -> list[int]:
        return stored_guilds(self.config.folder)

    @asynccontextmanager
    async def room_for(self, archive: Archive) -> AsyncIterator[None]:
        while self._has_no_room_for(archive):
            await self._make_room(archive)
        self._users[archive] = self._users.pop(archive, 0) + 1
        try:
            yield
        finally:
            self._users[archive] -= 1
            self._released.set()

    def _has_no_room_for(self, archive: Archive) -> bool:
        return archive not in self._users and len(self._users) + self._closing >= MAX_OPEN

    async def _make_room(self, archive: Archive) -> None:
        async with self._next_in_line:
            while self._has_no_room_for(archive) and all(self._users.values()):
                self._released.clear()
                await self._released.wait()
        if not self._has_no_room_for(archive):
            return
        idle = next(other for other, users in self._users.items() if not users)
        del self._users[idle]
        self._closing += 1
        try:
            await idle.close_file()
        finally:
            self._closing -= 1
            self._released.set()

    async def close(self) -> None:
        try:
            await asyncio.gather(*(archive.finish() for archive in self._archives.values()))
        finally:
            self.closed = True
            for archive in list(self._archives.values()):
                await archive.close_file()

    async def __aenter__(self) -> "Archives":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
