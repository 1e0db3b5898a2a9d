"""While something else has the file, reads go on, and show nothing that is waiting to be deleted."""

import asyncio
import sqlite3
import threading
from contextlib import asynccontextmanager, closing

import numpy as np
import pytest

from bot.archive.importing import import_messages
from bot.archive.read.selection import Selection
from bot.archive.read.withheld import Withheld
from bot.remix.select.sourced_chain import list_rows
from tests.archive.events import CHANNEL, apply, delete, everything, message, save
from tests.archive.on_disk import texts


@asynccontextmanager
async def slow_write(archive):
    finish = threading.Event()
    writing = asyncio.create_task(archive.write(lambda db: finish.wait()))
    await asyncio.sleep(0)
    try:
        yield
    finally:
        finish.set()
    await writing


@asynccontextmanager
async def another_program(archive):
    with closing(sqlite3.connect(archive.path, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


def read_texts(view):
    found = view.messages(range(50))
    for selection in (Selection(), Selection(terms=(("said",),)), Selection(people=(1, 2, 3))):
        assert sorted(list_rows(view.tokens(selection, 10**6, np.random.default_rng(1)), 10**6)) == sorted(found)
    return sorted(one.content.removeprefix("said ") for one in found.values())


@pytest.mark.parametrize("busy_with", [slow_write, another_program])
async def test_a_read_neither_waits_nor_shows_what_was_deleted_and_nothing_is_lost(archive, monkeypatch, busy_with):
    monkeypatch.setattr("bot.archive.tables.blocks.PROLIFIC_MESSAGES", 1)
    monkeypatch.setattr("bot.archive.tables.blocks._PACKED_AT_ONCE", 2)
    await import_messages(archive, [message(500, "said copy", id=None)], "export")
    await apply(archive, save(1, "said deleted"), save(2, "said edited"), save(3, "said kept", edited_at=5))
    await apply(
        archive, save(4, "said by another", 2), save(5, "said in a thread", 3, channel_id=7, parent_id=CHANNEL + 1)
    )
    earlier = await archive.with_view(everything, None, lambda view: read_texts(view) and view.read_set)
    async with busy_with(archive):
        for change in (delete(1, 500), save(2, "said anew", edited_at=5), save(3, "said kept", edited_at=5)):
            archive.submit(change)
        archive.submit(save(6, "said meanwhile"))
        assert await archive.with_view(everything, None, read_texts) == ["by another", "in a thread", "kept"]
        assert not await archive.with_view(everything, None, lambda view: view.still_holds(earlier), quick=True)
        with archive.withholding(Withheld(people={2})), archive.withholding(Withheld(channel_ids={CHANNEL + 1})):
            assert await archive.with_view(everything, None, read_texts) == ["kept"]
        assert "said deleted" in texts(archive.path)
    await archive.flush()
    expected = ["anew", "by another", "in a thread", "kept", "meanwhile"]
    assert await archive.with_view(everything, None, read_texts) == expected


async def test_in_a_flood_a_read_leaves_the_queue_alone_and_shows_nothing_that_was_deleted(archive, monkeypatch):
    monkeypatch.setattr("bot.archive.archive._LINGER_SECONDS", 600)
    await apply(archive, save(1, "said deleted"), save(2, "said kept"))
    monkeypatch.setattr("bot.archive.queue._FLOOD_ROUNDS", 0)
    archive.submit(delete(1))
    archive.submit(save(3, "said meanwhile"))
    assert await archive.with_view(everything, None, read_texts) == ["kept"]
    monkeypatch.setattr("bot.archive.queue._FLOOD_ROUNDS", 1)  # a long wait for a turn to write is no flood
    assert await archive.with_view(everything, None, read_texts) == ["kept", "meanwhile"]
