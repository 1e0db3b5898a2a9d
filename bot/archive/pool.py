"""Bounds the files and threads that a process's archives use, however many servers it has."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar

from bot.archive.db.connection import Db, connect, explain_failures
from bot.archive.db.writer import Writer
from bot.archive.upgrade import open_current
from bot.errors import ArchiveBusy

Result = TypeVar("Result")

MAX_OPEN = 24
_SPARE_PLACES = 4  # freed ahead of need, since closing a file waits for the disk
READ_THREADS = 8  # for jobs of a few milliseconds, which therefore never queue behind a remix
SLOW_THREADS = 4  # more would only compete with the event loop for the interpreter's lock
_IDLE_READERS = 6  # of one file; opening another takes 0.1 s if it is encrypted
_TURN_SECONDS = 0.02  # between two files that background work opens


class ArchiveFile:
    """The connections to one file: a writer with a thread of its own, and readers that are lent to any thread."""

    def __init__(self, path: Path, key: str) -> None:
        self.path, self._key = path, key
        self._writer: Writer | None = None
        self._opening = asyncio.Lock()
        self._readers: list[Db] = []  # the idle ones
        self._lending = threading.Lock()

    @property
    def is_open(self) -> bool:
        return self._writer is not None

    async def open(self) -> Writer:
        """Open the file if need be, which also brings it up to date."""
        async with self._opening:
            if self._writer is None:
                # Opened apart, since a thread of aiosqlite's that fails to connect can outlive the event loop.
                db = await asyncio.to_thread(open_current, self.path, self._key)
                writer = Writer(lambda: db, iter_chunk_size=64)
                await writer
                self._writer = writer
            return self._writer

    def lend_reader(self, job: Callable[[Db], Result]) -> Result:
        """Run a job on the calling thread, with a connection that nobody else is using."""
        with self._lending:
            db = self._readers.pop() if self._readers else None
        db = db or connect(self.path, self._key)
        try:
            return job(db)
        finally:
            with self._lending:
                if self.is_open and len(self._readers) < _IDLE_READERS:
                    self._readers.append(db)
                else:
                    db.close()

    async def close(self) -> None:
        async with self._opening:
            with self._lending:
                writer, self._writer = self._writer, None
                while self._readers:
                    self._readers.pop().close()
            if writer:
                await writer.close()


class Pool:
    """Runs jobs on files, and closes the least recently used ones to keep a few places free."""

    def __init__(self) -> None:
        self.turn_to_open = asyncio.Lock()
        self._users: OrderedDict[ArchiveFile, int] = OrderedDict()  # the open ones, least recently used first
        self._closing: dict[asyncio.Task[None], ArchiveFile] = {}
        self._closed = False
        self._released = asyncio.Event()
        self._next_in_line = asyncio.Lock()  # or else each release would wake every waiter
        self._read_threads = ThreadPoolExecutor(READ_THREADS, "read")
        self._slow_threads = ThreadPoolExecutor(SLOW_THREADS, "generate")
        self._slow_places = asyncio.Semaphore(SLOW_THREADS)  # so that a job keeps no file open while it queues

    async def write(self, file: ArchiveFile, job: Callable[[Db], Result]) -> Result:
        """Run a job on the file's writer."""
        async with self._keep_open(file) as writer:
            return await writer.run(job)

    async def read(self, file: ArchiveFile, job: Callable[[Db], Result]) -> Result:
        """Run a quick job on one of the file's readers."""
        async with self._keep_open(file):
            return await asyncio.wrap_future(self._read_threads.submit(file.lend_reader, job))

    async def read_slowly(self, file: ArchiveFile, job: Callable[[Db], Result]) -> Result:
        """Run a job that may take long on one of the file's readers."""
        async with self._slow_places, self._keep_open(file):
            return await asyncio.wrap_future(self._slow_threads.submit(file.lend_reader, job))

    async def wait_for_turn(self) -> None:
        """Pause before work that nobody is waiting for. Opening a file is slow, and requests must still find room."""
        async with self.turn_to_open:
            await asyncio.sleep(_TURN_SECONDS)

    async def close(self) -> None:
        """Wait for the jobs under way, close every file, and refuse any further job."""
        self._closed = True
        for threads in (self._read_threads, self._slow_threads):
            await asyncio.to_thread(threads.shutdown)
        for file in [*self._users, *self._closing.values()]:
            await file.close()

    @asynccontextmanager
    async def _keep_open(self, file: ArchiveFile) -> AsyncIterator[Writer]:
        if self._has_no_room_for(file):
            await self._wait_for_room(file)
        self._users[file] = self._users.pop(file, 0) + 1
        self._free_places()
        try:
            with explain_failures(file.path):
                writer = None if self._closed else await file.open()
                if writer is None or self._closed:
                    await file.close()  # a thread left running would keep the process from exiting
                    raise ArchiveBusy("The bot is stopping: try again once it is back.")
                yield writer
        finally:
            self._users[file] -= 1
            self._free_places()

    def _has_no_room_for(self, file: ArchiveFile) -> bool:
        return file not in self._users and len(self._users) + len(self._closing) >= MAX_OPEN

    async def _wait_for_room(self, file: ArchiveFile) -> None:
        async with self._next_in_line:
            while self._has_no_room_for(file):
                self._released.clear()
                await self._released.wait()

    def _free_places(self) -> None:
        """Begin to close idle files, in the background, until enough places will be free."""
        excess = max(len(self._users) + _SPARE_PLACES - MAX_OPEN, 0)
        for idle in [file for file, users in self._users.items() if not users][:excess]:
            del self._users[idle]
            closing = asyncio.create_task(self._close_unless_wanted(idle))
            self._closing[closing] = idle
            closing.add_done_callback(self._note_closed)

    async def _close_unless_wanted(self, file: ArchiveFile) -> None:
        if file not in self._users:
            await file.close()

    def _note_closed(self, closing: asyncio.Task[None]) -> None:
        del self._closing[closing]
        self._released.set()
