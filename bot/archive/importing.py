"""Writes one import: all of it or, in the end, none.

It commits in batches, so that a running bot can go on writing. Each row carries the import's number, by
which a failed import is taken out again. A lock file tells a running import from one that was killed.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.archive import channels, erasure, people, rows, store
from bot.archive.archive import Archive
from bot.archive.batches import prepared
from bot.archive.connection import Db, column, listed, scalar
from bot.errors import ArchiveError
from bot.records import ChannelKind, Message


class ImportRecord(NamedTuple):
    number: int
    started_at: int
    source: str
    added: int | None


@dataclass
class Imported:
    number: int = 0
    added: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    authors: set[int | str] = field(default_factory=set)
    earliest: int | None = None
    latest: int | None = None

    def count(self, outcome: store.Outcome) -> None:
        self.added += len(outcome.added)
        self.skipped += outcome.refused + Counter({"already in the archive": len(outcome.known)})
        self.authors.update([message.author_id or message.author for message in outcome.added])
        times = [message.sent_at for message in outcome.added]
        if known := list(filter(None, (*times, self.earliest, self.latest))):
            self.earliest, self.latest = min(known), max(known)


async def import_messages(
    archive: Archive,
    messages: Iterable[Message],
    source: str,
    *,
    file_number: Callable[[], int] = lambda: 0,
    public: bool = False,
    aliases: Mapping[str, int] | None = None,
    on_progress: Callable[[], object] = lambda: None,
) -> Imported:
    aliases = aliases or {}
    await archive.write(_prepare_to_import)
    with _import_lock(archive) as held:
        if not held:
            raise ArchiveError("Another import into this archive is running: wait for it to finish.")
        await archive.write(_discard_unfinished)
        result = Imported(await archive.write(_begin, source))
        batches = prepared(messages, file_number)
        try:
            # One thread prepares the next batch while SQLite stores this one.
            batch = await asyncio.to_thread(next, batches, None)
            while batch:
                writing = archive.write(_add, batch, archive.config.retention_days, result.number, public, aliases)
                outcome, batch = await asyncio.gather(writing, asyncio.to_thread(next, batches, None))
                result.count(outcome)
                on_progress()
            await archive.write(_finish, result, aliases)
        except BaseException:
            await archive.write(erasure.erase_import, result.number)
            raise
    if aliases:
        await archive.scrub()
    return result


async def discard_killed_imports(archive: Archive) -> None:
    if await archive.read(_unfinished):
        with _import_lock(archive) as held:
            if held:
                await archive.write(_discard_unfinished)


def all_imports(db: Db) -> list[ImportRecord]:
    return [ImportRecord(*row) for row in db.execute("SELECT * FROM imports WHERE added IS NOT NULL")]


@contextmanager
def _import_lock(archive: Archive) -> Iterator[bool]:
    from filelock import FileLock, Timeout

    lock = FileLock(archive.path.with_suffix(".importing"), mode=0o600)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def _prepare_to_import(db: Db) -> None:
    db.execute("PRAGMA cache_size = -48000")
    db.execute("PRAGMA wal_autocheckpoint = 10000")  # each batch rewrites a page for each of its authors
    # What becomes public, or counts as imported, only once the whole import has succeeded.
    db.execute("CREATE TEMP TABLE IF NOT EXISTS seen_again (id INTEGER PRIMARY KEY, publish)")
    db.execute("CREATE TEMP TABLE IF NOT EXISTS published (discord_id INTEGER PRIMARY KEY)")
    db.execute("DELETE FROM seen_again")
    db.execute("DELETE FROM published")


def _begin(db: Db, source: str) -> int:
    started = (int(time.time() * 1000), source)
    return db.execute("INSERT INTO imports (started_at, source) VALUES (?, ?)", started).lastrowid or 0


def _add(
    db: Db, batch: list[store.Entry], retention_days: float, number: int, public: bool, aliases: Mapping[str, int]
) -> store.Outcome:
    outcome = store.add(db, batch, retention_days, number, public, aliases)
    known = listed(store.stored_rows(db, outcome.known))
    db.execute(f"INSERT OR IGNORE INTO seen_again SELECT id, ? FROM originals WHERE id IN {known}", (public,))
    if public:
        ids = listed(filter(None, {entry.message.channel_id for entry in batch}))
        db.execute(f"INSERT OR IGNORE INTO published SELECT discord_id FROM channels WHERE discord_id IN {ids}")
    return outcome


def _finish(db: Db, result: Imported, aliases: Mapping[str, int]) -> None:
    if aliases:  # only now, so that a failed import leaves none
        people.add_aliases(db, aliases)
        erasure.erase_refused(db)
    tagged = db.execute(
        "UPDATE originals SET import = ? WHERE id IN (SELECT id FROM seen_again) AND import IS NULL",
        (result.number,),
    ).rowcount
    db.execute("UPDATE channels SET public = 1 WHERE discord_id IN published")
    _publish_named_channels(db)
    db.execute("UPDATE imports SET added = ? WHERE id = ?", (result.added, result.number))
    if not result.added and not tagged:
        db.execute("DELETE FROM imports WHERE id = ?", (result.number,))
        result.number = 0


def _publish_named_channels(db: Db) -> None:
    chosen = "id IN (SELECT id FROM seen_again WHERE publish)"
    if not scalar(db, "SELECT 1 FROM seen_again WHERE publish"):
        return
    rows.tally(db, chosen, "-")
    private = db.execute(
        f"""SELECT id, name, kind FROM channels WHERE discord_id IS NULL AND NOT public
        AND id IN (SELECT channel FROM messages WHERE {chosen})"""
    ).fetchall()
    for row, name, kind in private:
        twin = channels.row_for(db, Message(channel=name, author="", content="", kind=ChannelKind(kind)), public=True)
        db.execute(f"UPDATE messages SET channel = ? WHERE channel = ? AND +{chosen}", (twin, row))
    rows.tally(db, chosen, "+")


def _unfinished(db: Db) -> list[int]:
    return column(db, "SELECT id AS value FROM imports WHERE added IS NULL")


def _discard_unfinished(db: Db) -> None:
    for number in _unfinished(db):
        erasure.erase_import(db, number)
