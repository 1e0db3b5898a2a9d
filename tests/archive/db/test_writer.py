"""What `Writer` needs of aiosqlite's private members."""

import asyncio
import sqlite3
import threading

from bot.archive.db.writer import Writer


async def test_a_cancelled_job_runs_to_its_end_on_the_connections_thread_before_the_next():
    started, finish = threading.Event(), threading.Event()

    def first(db):  # sqlite3 refuses this on any thread but the one that connected
        started.set()
        finish.wait()
        db.execute("CREATE TABLE finished AS SELECT 1")

    async with Writer(lambda: sqlite3.connect(":memory:"), iter_chunk_size=1) as writer:
        cancelled = asyncio.create_task(writer.run(first))
        await asyncio.to_thread(started.wait)
        cancelled.cancel()
        second = asyncio.create_task(writer.run(lambda db: db.execute("SELECT * FROM finished").fetchall()))
        await asyncio.sleep(0)
        finish.set()
        assert await second == [(1,)]
