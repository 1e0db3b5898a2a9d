import asyncio
import random
import re
import sqlite3
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from bot.archive.archive import Archives
from bot.archive.importing import import_messages
from bot.archive.read import export
from bot.archive.read.selection import Selection
from bot.archive.tables import channels, consents
from bot.archive.write import erasure, wiping
from bot.archive.write.changes import Save
from bot.errors import ArchiveBusy
from bot.jobs import maintenance
from bot.records import Message, Person
from bot.text import lexer
from tests.archive.events import CHANNEL, START, apply, delete, everything, message, save
from tests.archive.on_disk import all_bytes, assert_whole, query, texts

SIZE = 24_000
AUTHORS = range(1, 9)


def tag(author):
    return f"q{'zyxwvjkq'[author - 1] * 5}"


def tagged(number, **fields):
    """The tag also ends a word with a varied start, since the search index stores shared starts once."""
    rng = random.Random(number + fields.get("edited_at", 0))
    # People speak in runs. Erasing one empties pages, and SQLite leaves copies of the rows it then moves.
    author = random.Random(number // 25).choice(AUTHORS)
    filler = " ".join(f"w{rng.randrange(3000)}" for _ in range(rng.choice((1, 3, 8, 20))))
    return save(number, f"{tag(author)} {filler} n{rng.randrange(9999)}{tag(author)}", author, **fields)


async def forget(archive, author, now=START):
    await archive.write(erasure.erase_person, author, now, opt_out=True)
    await archive.wipe()


async def test_erased_people_leave_no_byte_in_a_large_archive(archive):
    rng = random.Random(1)
    await apply(archive, *map(tagged, range(SIZE)))
    for author in AUTHORS[:5]:
        edits = [tagged(n, edited_at=author) for n in rng.sample(range(SIZE), 40)]
        await apply(archive, *edits, delete(*rng.sample(range(SIZE), 40)))
        others = [text for text in texts(archive.path) if tag(author) not in text]
        traces = re.compile(f"{tag(author)}|member{author}".encode())
        assert traces.search(all_bytes(archive.path))
        await forget(archive, author)
        assert not traces.search(all_bytes(archive.path))
        assert not any(tag(author) in word for word in lexer._derived)
        assert texts(archive.path) == others
    assert_whole(archive.path)
    found = query(archive.path, "SELECT count(*) FROM search_0(?)", tag(8))
    assert found == [(sum(tag(8) in text for text in others),)]


async def test_messages_that_arrive_during_an_erasure_are_kept(archive):
    await apply(archive, *map(tagged, range(2000)))
    erasing, arrived = asyncio.create_task(forget(archive, 1)), 0
    while not erasing.done():
        arrived += 1
        archive.submit(save(SIZE + 2 * arrived, "meanwhile", author=2))
        archive.submit(save(SIZE + 2 * arrived + 1, tag(1), author=1))
        await asyncio.sleep(0.001)
    await erasing
    await archive.flush()
    assert texts(archive.path).count("meanwhile") == arrived > 0
    assert tag(1).encode() not in all_bytes(archive.path)


async def test_an_opt_out_holds_against_backfill_edits_imports_and_a_restart(archive):
    await apply(archive, save(1, "secret"))
    await forget(archive, 1)
    async with Archives(archive.config) as restarted:
        again = restarted[archive.guild_id]
        await apply(again, save(1, "secret"), save(1, "secret", edited_at=5), save(50, "secret"))
        await import_messages(again, [message(2, "secret"), message(3, "kept", author=2)], "export")
        await again.write(consents.set_consent, 1, opted_in=True)
        await apply(again, save(1, "secret"), save(60, "new"))
    assert texts(archive.path) == ["kept", "new"]
    assert b"secret" not in all_bytes(archive.path)


async def test_a_deleted_or_edited_message_leaves_the_disk_within_the_stated_time(archive, monkeypatch):
    await apply(archive, save(1, "deletedword"), save(2, "editedword"), *map(tagged, range(3, 20)))
    await apply(archive, delete(1), save(2, "kept", edited_at=5))
    await maintenance.maintain(archive, present=True)
    assert b"deletedword" in all_bytes(archive.path)
    last_round = time.time() + wiping.WIPE_WITHIN_HOURS * 3600 - maintenance.EVERY_SECONDS
    monkeypatch.setattr(time, "time", lambda: last_round)
    await maintenance.maintain(archive, present=True)
    assert not re.search(b"deletedword|editedword", all_bytes(archive.path))


async def test_a_reader_that_blocks_the_wipe_is_reported_and_maintenance_finishes_it(archive, monkeypatch):
    monkeypatch.setattr("bot.archive.db.connection._LOCK_WAIT_SECONDS", 0.05)
    await apply(archive, save(1, "secret"))
    with closing(sqlite3.connect(archive.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM originals").fetchall()
        with pytest.raises(ArchiveBusy, match="traces of it remain"):
            await forget(archive, 1)
    await maintenance.maintain(archive, present=True)
    assert b"secret" not in all_bytes(archive.path)


async def test_retention_erases_old_messages_and_refuses_them_afterwards(archive):
    today = (int(time.time() * 1000) - START) // 1000
    await apply(archive, save(today - 31 * 86_400, "old"), save(today - 29 * 86_400, "recent"))
    await import_messages(archive, [message(1, "undated", sent_at=0, id=None)], "book")
    async with Archives(replace(archive.config, retention_days=30)) as restarted:
        again = restarted[archive.guild_id]
        await maintenance.maintain(again, present=True)
        await apply(again, save(today - 31 * 86_400, "old"))
    assert texts(archive.path) == ["recent", "undated"]


@pytest.mark.parametrize("change", [delete(1), save(1, "reworded", edited_at=5)], ids=["deleted", "edited"])
async def test_a_copy_imported_without_an_id_goes_with_its_message(archive, change):
    in_india = (START + 1000) // 60_000 * 60_000 + 330 * 60_000
    copies = [
        message(1, "regret", id=None, sent_at=in_india),
        message(1, "regret", author=2, id=None, sent_at=in_india),
        message(1, "regret", id=None, sent_at=in_india + 120_000),
        message(1, "other", id=None, sent_at=in_india),
    ]
    await import_messages(archive, copies, "export.csv")
    await apply(archive, save(1, "regret"), change)
    assert texts(archive.path).count("regret") == 2 and "other" in texts(archive.path)
    assert_whole(archive.path)


async def test_a_delete_under_a_clock_that_was_ahead_does_not_put_off_the_wipe(archive, monkeypatch):
    with monkeypatch.context() as wrong_clock:
        wrong_clock.setattr("time.time", lambda right=time.time: right() + 30 * 86_400)
        await apply(archive, save(1, "regret"), delete(1))
        assert not await archive.read(wiping.is_due)
    assert await archive.read(wiping.is_due)


@pytest.mark.parametrize("wrong_clock", ["was ahead", "is behind"])
async def test_an_erasure_dated_by_a_clock_that_was_ahead_does_not_stop_logging(archive, monkeypatch, wrong_clock):
    month_ms, now_ms = 30 * 86_400_000, int(time.time() * 1000)
    today = (now_ms - START) // 1000
    await archive.write(erasure.erase_person, 1, now_ms + month_ms * (wrong_clock == "was ahead"), opt_out=False)
    if wrong_clock == "is behind":
        monkeypatch.setattr(time, "time", lambda: (now_ms - month_ms) / 1000)
    await apply(archive, Save(message(today + 2, "said since"), advance=True), save(today - 2, "erased"))
    assert texts(archive.path) == ["said since"]


async def test_an_unlearned_channel_is_out_of_use_before_the_wipe_which_spares_what_is_learned_again(archive):
    lines = [Message(channel="irc", author="ada", content=text) for text in ("imported again", "zebrafish imported")]
    await apply(archive, save(1, "learned again"), save(2, "zebrafish logged"))
    await import_messages(archive, lines, "log")
    imported = [one.row for one in await archive.read(channels.list_channels) if one.name == "irc"]
    assert await archive.write(erasure.erase_channels, [CHANNEL], imported) == 4

    async def list_in_use():
        shown = await archive.with_view(everything, None, lambda view: view.messages(range(10)))
        exported = await archive.read(lambda db: [one.content for one in export.read_all(db)])
        counted = await archive.with_view(everything, None, lambda view: view.count(Selection(), 10))
        assert sorted(one.content for one in shown.values()) == sorted(exported) and counted == len(exported)
        return sorted(exported)

    assert not await list_in_use() and not await archive.read(channels.list_channels)
    assert not await archive.read(export.list_rows, Person("member1", 1))
    assert await archive.read(wiping.is_due)  # so a restart would finish the job
    await apply(archive, save(1, "learned again"))
    await import_messages(archive, lines[:1], "log")
    assert await list_in_use() == ["imported again", "learned again"]
    await archive.wipe()
    assert await list_in_use() == texts(archive.path) == ["imported again", "learned again"]
    assert b"zebrafish" not in all_bytes(archive.path)
    assert_whole(archive.path)


async def test_an_export_may_stand_in_for_an_unlearned_message_before_the_wipe(archive):
    await apply(archive, save(1, "said once"))
    await archive.write(erasure.erase_channels, [CHANNEL])
    await import_messages(archive, [message(1, "said once", id=None)], "export")
    await archive.wipe()
    assert texts(archive.path) == ["said once"]
