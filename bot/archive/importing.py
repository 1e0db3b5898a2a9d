"""Writes one import: all of it or, in the end, none.

It commits in batches, so that a running bot can go on writing. Each row carries the import's number, by
which a failed import is taken out again. A lock file tells a running import from one that was killed.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bot.archive.archive import Archive
from bot.archive.db.connection import Db, fetch_column, fetch_value, to_sql_list
from bot.archive.db.replacing import open_alone, remove_database
from bot.archive.tables import meta, people, publication
from bot.archive.tables.publication import Publication
from bot.archive.write import erasure, store
from bot.archive.write.batches import prepare_batches
from bot.archive.write.identity import Entry
from bot.errors import ArchiveError, RamblebotError
from bot.records import Message


class ImportRecord(NamedTuple):
    """A finished import, as `ramblebot imports` lists it."""

    number: int
    started_at: int
    source: str
    added: int
    published: int


@dataclass
class Imported:
    """The running summary of an import."""

    number: int = 0
    added: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    authors: set[int | str] = field(default_factory=set)
    earliest: int | None = None
    latest: int | None = None
    published: dict[str, int] = field(default_factory=dict)  # messages, by channel or document
    discord_channels: dict[int, str] = field(default_factory=dict)  # the names of those that the files hold
    unpublished_ids: set[int] = field(default_factory=set)  # of those that it does not publish

    def note_channels(self, batch: list[Entry], wanted: Publication) -> None:
        for channel_id, message in {entry.message.channel_id: entry.message for entry in batch}.items():
            if channel_id:
                self.discord_channels[channel_id] = message.channel
                if not wanted.covers(message):
                    self.unpublished_ids.add(channel_id)

    def count(self, outcome: store.Outcome) -> None:
        self.added += len(outcome.added)
        self.skipped += outcome.refused + Counter(
            {"already in the archive": len(outcome.known) + len(outcome.copied_rows)}
        )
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
    public_channels: Collection[int] = (),
    aliases: Mapping[str, int] | None = None,
    on_progress: Callable[[], object] = lambda: None,
) -> Imported:
    """Store messages as one import, which is taken out again if it fails. `aliases` tie nicks to members' IDs."""
    aliases = aliases or {}
    wanted = Publication(archive.guild_id, public, frozenset(public_channels))
    await archive.write(_prepare_to_import)
    with _lock_imports(archive) as held:
        if not held:
            raise ArchiveError("Another import into this archive is running: wait for it to finish.")
        await archive.write(_discard_unfinished)
        result = Imported(await archive.write(_begin, source))
        batches = prepare_batches(messages, file_number)
        try:
            # One thread prepares the next batch while SQLite stores this one.
            batch = await asyncio.to_thread(next, batches, None)
            while batch:
                result.note_channels(batch, wanted)
                writing = archive.write(_add, batch, archive.config.retention_days, result.number, wanted, aliases)
                outcome, batch = await asyncio.gather(writing, asyncio.to_thread(next, batches, None))
                result.count(outcome)
                on_progress()
            await archive.write(_finish, result, wanted, aliases)
        except BaseException:
            await archive.write(erasure.erase_import, result.number)
            raise
    if aliases:
        await archive.wipe()
    return result


async def discard_killed_imports(archive: Archive) -> None:
    """Take out what an import left when its process was killed."""
    if await archive.read(_list_unfinished):
        with _lock_imports(archive) as held:
            if held:
                await archive.write(_discard_unfinished)


def list_imports(db: Db) -> list[ImportRecord]:
    finished = db.execute("SELECT * FROM imports WHERE added IS NOT NULL").fetchall()
    return [ImportRecord._make((*row, sum(publication.count_published(db, row[0]).values()))) for row in finished]


@contextmanager
def _lock_imports(archive: Archive) -> Iterator[bool]:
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
    db.execute("CREATE TEMP TABLE IF NOT EXISTS seen_again (id INTEGER PRIMARY KEY)")
    db.execute("CREATE TEMP TABLE IF NOT EXISTS to_publish (id INTEGER PRIMARY KEY)")
    db.execute("DELETE FROM seen_again")
    db.execute("DELETE FROM to_publish")


def _begin(db: Db, source: str) -> int:
    # The start also tells this import from every other, across a restore.
    starts = "SELECT started_at FROM imports UNION SELECT started_at FROM undone_imports"
    taken, now = set(fetch_column(db, f"SELECT started_at AS value FROM ({starts})")), int(time.time() * 1000)
    started = (next(moment for moment in count(now) if moment not in taken), source)
    return db.execute("INSERT INTO imports (started_at, source) VALUES (?, ?)", started).lastrowid or 0


def _add(
    db: Db,
    batch: list[Entry],
    retention_days: float,
    number: int,
    wanted: Publication,
    aliases: Mapping[str, int],
) -> store.Outcome:
    outcome = store.add(db, batch, retention_days, number, wanted.covers, aliases)
    known = to_sql_list([*(row for _, row in outcome.known), *outcome.copied_rows])
    db.execute(f"INSERT OR IGNORE INTO seen_again SELECT id FROM originals WHERE id IN {known}")
    covered = [row for entry, row in outcome.known if wanted.covers(entry.message)]
    publication.publish_later(db, f"SELECT id FROM originals WHERE id IN {to_sql_list(covered)}")
    return outcome


def _finish(db: Db, result: Imported, wanted: Publication, aliases: Mapping[str, int]) -> None:
    if aliases:  # only now, so that a failed import leaves none
        people.add_aliases(db, aliases)
        erasure.erase_refused(db)
    tagged = db.execute(
        "UPDATE originals SET import = ? WHERE id IN seen_again AND import IS NULL", (result.number,)
    ).rowcount
    # A named channel that the files do not hold means what earlier imports brought of it.
    for channel_id in sorted(wanted.channel_ids - result.discord_channels.keys()):
        if not publication.has_imported_text(db, channel_id):
            raise RamblebotError(f"No imported text has the channel ID {channel_id}: check --public-channel.")
        publication.publish_later(db, publication.select_rows_in_channel(channel_id))
    publication.publish_noted(db, result.number)
    result.published = publication.count_published(db, result.number)
    db.execute("UPDATE imports SET added = ? WHERE id = ?", (result.added, result.number))
    if not (result.added or tagged or result.published):
        db.execute("DELETE FROM imports WHERE id = ?", (result.number,))
        result.number = 0


def _list_unfinished(db: Db) -> list[int]:
    return fetch_column(db, "SELECT id AS value FROM imports WHERE added IS NULL")


def _discard_unfinished(db: Db) -> None:
    for number in _list_unfinished(db):
        erasure.erase_import(db, number)


def discard_if_blank(path: Path, key: str) -> None:
    """Take away an archive that a failed import made, unless the bot has begun to use it."""
    if not path.exists():
        return
    with suppress(ArchiveError):
        with open_alone(path, key) as db:
            tables = ("originals", "imports", "consents", "tombstones", "deleted_channels", "schedules", "cursors")
            if meta.get(db, "settings") or any(fetch_value(db, f"SELECT 1 FROM {table}") for table in tables):
                return
        remove_database(path)
        path.with_suffix(".importing").unlink(missing_ok=True)
