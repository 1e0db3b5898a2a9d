"""Background work takes turns at opening archives, and requests do not."""

import asyncio
import threading

import pytest

from bot.archive.archive import Archives
from bot.archive.db.connection import fetch_column
from bot.archive.pool import MAX_OPEN, SLOW_THREADS, ArchiveFile
from bot.archive.read.selection import Selection
from bot.config import Config
from tests.archive.events import everything, save
from tests.archive.on_disk import texts
from tests.support.loopback import until


@pytest.fixture
async def archives(tmp_path):
    async with Archives(Config(data_dir=str(tmp_path))) as pool:
        yield pool


def contents(db):
    return fetch_column(db, "SELECT content AS value FROM texts")


def note_flushes(archive, flushed):
    flush = archive._queue.flush

    async def noting():
        await flush()
        flushed.append(archive.guild_id)

    archive._queue.flush = noting


async def test_a_closed_archive_is_written_only_at_its_turn_but_a_read_does_not_wait(archives, monkeypatch):
    monkeypatch.setattr("bot.archive.archive._LINGER_SECONDS", 0)
    monkeypatch.setattr("bot.archive.pool._TURN_SECONDS", 0)
    waiting, asked, flushed = archives[1], archives[2], []
    note_flushes(waiting, flushed)
    async with archives.pool.turn_to_open:
        waiting.submit(save(1, "can wait"))
        asked.submit(save(1, "is needed"))
        assert await asked.read(contents) == ["is needed"]
        assert not waiting.path.exists()
    await until(lambda: flushed)
    assert texts(waiting.path) == ["can wait"]


async def test_an_open_archive_needs_no_turn(archives):
    archive, flushed = archives[1], []
    await archive.read(contents)
    note_flushes(archive, flushed)
    async with archives.pool.turn_to_open:
        archive.submit(save(1, "at once"))
        await until(lambda: flushed)
    assert texts(archive.path) == ["at once"]


async def test_turns_come_in_the_order_they_were_asked_for(archives):
    served = []

    async def take_turn(guild):
        await archives.pool.wait_for_turn()
        served.append(guild)

    await asyncio.gather(*map(take_turn, [3, 1, 4, 2]))
    assert served == [3, 1, 4, 2]


async def test_closing_writes_what_still_waits_for_its_turn(archives):
    async with archives.pool.turn_to_open:
        archives[1].submit(save(1, "last words"))
        await archives.close()
    assert texts(archives[1].path) == ["last words"]


async def test_a_full_pool_lets_in_those_who_wait_even_if_the_first_gives_up(archives):
    started, finish = [], threading.Event()

    def hold(db):
        started.append(db)
        finish.wait()

    holders = [asyncio.create_task(archives[guild].write(hold)) for guild in range(MAX_OPEN)]
    try:
        await until(lambda: len(started) == MAX_OPEN)
        first, second = (asyncio.create_task(archives[MAX_OPEN + n].read(contents)) for n in (0, 1))
        await asyncio.sleep(0)
        first.cancel()
        await asyncio.wait([first])
        assert not archives[MAX_OPEN + 1].path.exists()
    finally:
        finish.set()
    assert await second == []
    await asyncio.gather(*holders)


async def test_a_request_does_not_wait_for_another_file_to_close(archives, monkeypatch):
    for guild in range(MAX_OPEN):
        await archives[guild].read(contents)
    await until(lambda: not archives.pool._closing)
    disk_is_free, close = asyncio.Event(), ArchiveFile.close

    async def close_slowly(file):
        await disk_is_free.wait()
        await close(file)

    monkeypatch.setattr(ArchiveFile, "close", close_slowly)
    try:
        assert await asyncio.wait_for(archives[MAX_OPEN].read(contents), 10) == []
    finally:
        disk_is_free.set()


async def test_blocked_remixes_hold_up_neither_their_server_nor_another(archives):
    started, finish = [], threading.Event()

    def block(view):
        started.append(view.count(Selection(), 9))
        finish.wait()

    def start_remixes(guild):
        return [asyncio.create_task(archives[guild].with_view(everything, None, block)) for _ in range(SLOW_THREADS)]

    def count(guild, **options):
        archives[guild].submit(save(len(remixes), "said meanwhile"))
        return archives[guild].with_view(everything, None, lambda view: view.count(Selection(), 9), **options)

    remixes = start_remixes(1)
    try:
        await until(lambda: started)
        assert await count(1, quick=True) == await count(2) == 1
        remixes += [remix for guild in range(2, MAX_OPEN + 5) for remix in start_remixes(guild)]
        await until(lambda: len(started) == SLOW_THREADS)
        assert await count(1, quick=True) == 2
        assert await archives[99].read(contents) == []
    finally:
        finish.set()
    await asyncio.gather(*remixes)
