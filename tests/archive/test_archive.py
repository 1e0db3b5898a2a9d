import asyncio
import os
import threading

import pytest

from bot.archive.archive import Archives
from bot.archive.db.connection import fetch_value
from bot.archive.pool import MAX_OPEN, READ_THREADS
from bot.archive.tables import meta
from bot.config import Config
from bot.errors import ArchiveBusy, ArchiveError
from tests.archive.events import apply, delete, save
from tests.archive.on_disk import assert_whole, close_file, locked, query, texts
from tests.support.loopback import until


def count(db):
    return fetch_value(db, "SELECT count(*) FROM messages")


async def test_a_read_sees_every_change_submitted_before_it(archive):
    for number in range(1000):
        archive.submit(save(number, "text"))
    assert await archive.read(count) == 1000


async def test_a_failing_job_changes_nothing(archive):
    def job(db):
        meta.put(db, "half", "done")
        raise KeyError

    with pytest.raises(KeyError):
        await archive.write(job)
    assert await archive.read(meta.get, "half") is None


async def test_closing_writes_what_is_queued_and_nothing_reopens_afterwards(tmp_path):
    async with Archives(Config(data_dir=str(tmp_path))) as archives:
        archives[1].submit(save(1, "last words"))
    assert texts(archives[1].path) == ["last words"]
    with pytest.raises(ArchiveBusy, match="stopping"):
        await archives[1].read(count)


async def test_many_servers_share_a_bounded_number_of_threads(tmp_path):
    idle, seen = threading.active_count(), []

    async def use(archive):
        archive.submit(save(1, f"server {archive.guild_id}"))
        seen.append(await archive.read(lambda db: threading.active_count()))

    guilds = range(1, 4 * MAX_OPEN)
    async with Archives(Config(data_dir=str(tmp_path))) as archives:
        await asyncio.gather(*(use(archives[guild]) for guild in guilds))
    assert max(seen) - idle <= MAX_OPEN + READ_THREADS + 32 + 8  # asyncio's own 32, and those that are ending
    assert all(texts(archives[guild].path) == [f"server {guild}"] for guild in guilds)


async def test_files_are_the_owners_alone_whatever_the_umask(archive):
    umask = os.umask(0)
    try:
        await apply(archive, save(1, "private"))
    finally:
        os.umask(umask)
    folder = archive.path.parent
    modes = {file.name: file.stat().st_mode & 0o777 for file in (folder, *folder.iterdir())}
    assert modes == {"data": 0o700, "1.db": 0o600, "1.db-wal": 0o600, "1.db-shm": 0o600}


def overwrite(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 3000)


@pytest.mark.parametrize(
    ("damage", "advice"),
    [
        (lambda path: overwrite(path, 0), "is corrupt.*restore a backup"),
        (lambda path: overwrite(path, 100), "is corrupt: restore it"),
        (lambda path: os.truncate(path, 9000), "is corrupt: restore it"),
        (lambda path: query(path, "PRAGMA user_version = 999"), "newer version"),
        (lambda path: query(path, "PRAGMA application_id = 7"), "not a ramblebot archive"),
    ],
)
async def test_an_unusable_file_is_explained_and_left_untouched(archive, damage, advice, caplog):
    await apply(archive, save(1, "text"))
    await close_file(archive)
    damage(archive.path)
    before = archive.path.read_bytes()
    archive.submit(save(2, "more"))
    await until(lambda: "1.db" in caplog.text)
    with pytest.raises(ArchiveError, match=advice):
        await archive.read(count)
    assert archive.path.read_bytes() == before


async def test_changes_wait_out_a_lock(archive, monkeypatch):
    monkeypatch.setattr("bot.archive.db.connection._LOCK_WAIT_SECONDS", 0.05)
    await apply(archive, save(1, "before"))
    await close_file(archive)
    with locked(archive.path), pytest.raises(ArchiveBusy, match="locked by another program"):
        await apply(archive, save(2, "during"), delete(1))
    await archive.flush()
    assert texts(archive.path) == ["during"]


async def test_changes_wait_out_a_full_disk(archive):
    await archive.write(fetch_value, "PRAGMA max_page_count = 1")  # as small as the file is now
    with pytest.raises(ArchiveBusy, match="disk is full"):
        await apply(archive, *(save(number, "some text " * 20) for number in range(500)))
    assert_whole(archive.path)
    await close_file(archive)  # which lifts the limit
    assert await archive.read(count) == 500
