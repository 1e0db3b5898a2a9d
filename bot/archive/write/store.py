"""Stores messages, each of them once, if their authors allow it."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from bot.archive.db.connection import Db, column, insert_many, listed, scalar
from bot.archive.tables import channels, meta, rows
from bot.archive.tables.people import Admission, digest
from bot.archive.write import duplicates
from bot.errors import ArchiveError
from bot.records import Message

_NUMBER = re.compile(r"[1-9][0-9]{0,18}")
_SNOWFLAKES = range(1 << 48, 1 << 63)  # smaller numbers are some other program's counter


class Entry(Struct, frozen=True, gc=False):
    """A message with all that can be worked out before the archive is locked."""

    message: Message
    position: int
    fingerprint: int
    source_id: str | None
    codes: bytes
    terms: str
    earlier: "Entry | None" = None  # for its message's `earlier_reading`


@dataclass
class Outcome:
    added: list[Message] = field(default_factory=list)
    known: list[Entry] = field(default_factory=list)
    copied_rows: list[int] = field(default_factory=list)  # for each entry that is a copy, its stored original
    refused: Counter[str] = field(default_factory=Counter)


def prepare(message: Message, source_id: str, codes: bytes, terms: str) -> Entry:
    numeric = message.channel_id and len(source_id) < 20 and source_id.isascii() and source_id.isdigit()
    if message.channel_id and numeric and int(source_id) in _SNOWFLAKES:
        return Entry(message, int(source_id), message.channel_id, None, codes, terms)
    fingerprint = digest(f"{source_id}\0{message.channel}\0{message.author}\0{message.content}")
    return Entry(message, message.sent_at, fingerprint, source_id, codes, terms)


def add(
    db: Db,
    entries: list[Entry],
    retention_days: float,
    import_id: int | None = None,
    is_published: Callable[[Message], bool] = lambda message: False,
    new_aliases: Mapping[str, int] | None = None,
) -> Outcome:
    """Add the entries that are new. Without an import's ID they count as seen on Discord."""
    outcome = Outcome()
    entries = _prefer_earlier_readings(db, entries)
    admission = Admission(db, [entry.message for entry in entries], new_aliases or {})
    entries = _admitted(db, entries, admission, retention_days, outcome.refused)
    entries = _without_copies(db, entries, outcome)
    first = (scalar(db, "SELECT max(id) FROM originals") or 0) + 1
    if first + len(entries) > rows.MAX_ROW:
        raise ArchiveError(f"An archive holds at most {rows.MAX_ROW:,} messages.")
    live = int(import_id is None)
    insert_many(
        db,
        "INSERT OR IGNORE INTO originals",
        [
            (row, e.position, e.fingerprint, e.source_id, m.content, m.edited_at, import_id, live, _compact(m.reply_to))
            for row, e in enumerate(entries, first)
            for m in [e.message]
        ],
    )
    new = dict(enumerate(entries, first))
    stored = column(db, "SELECT id AS value FROM originals WHERE id >= ?", first)
    if len(stored) < len(new):
        outcome.known = [new.pop(row) for row in sorted(new.keys() - set(stored))]
    outcome.added = added = [entry.message for entry in new.values()]
    authors = admission.rows(added)
    places = [(one.channel, one.channel_id, one.kind, import_id if is_published(one) else None) for one in added]
    place_rows = {
        place: channels.row_for(db, example, live=bool(live), published_by=place[-1])
        for place, example in dict(zip(places, added, strict=True)).items()
    }
    rows.insert(
        db,
        [
            (row, place_rows[place], authors[one.author, one.author_id], one.sent_at, entry.codes, entry.terms)
            for (row, entry), one, place in zip(new.items(), added, places, strict=True)
        ],
    )
    duplicates.remove_copies(db, [entry.position for entry in new.values() if entry.source_id is None])
    return outcome


def add_reply_links(db: Db, known: Iterable[Entry]) -> None:
    """Give stored messages the reply links that they were first stored without."""
    db.executemany(
        "UPDATE originals SET reply_to = ? WHERE position = ? AND fingerprint = ? AND reply_to IS NULL",
        [(_compact(one.message.reply_to), one.position, one.fingerprint) for one in known if one.message.reply_to],
    )


def _compact(message_id: str | None) -> int | str | None:
    """Store an ID as a number, which takes less room, if it is one."""
    if message_id and _NUMBER.fullmatch(message_id) and int(message_id) < 1 << 63:
        return int(message_id)
    return message_id


def stored_rows(db: Db, entries: Iterable[Entry]) -> list[int]:
    pairs = ",".join(f"({entry.position:d},{entry.fingerprint:d})" for entry in entries)
    query = f"""SELECT id AS value FROM (VALUES {pairs})
        CROSS JOIN originals ON position = column1 AND fingerprint = column2"""
    return column(db, query) if pairs else []


def oldest_kept(retention_days: float) -> int:
    return int((time.time() - retention_days * 86_400) * 1000)


def _prefer_earlier_readings(db: Db, entries: list[Entry]) -> list[Entry]:
    """Take an entry as 0.1.0 read it if that is how it is stored, or how its author was named when they opted out."""
    if not (earlier := [entry.earlier for entry in entries if entry.earlier]):
        return entries
    query = f"SELECT position, fingerprint FROM originals WHERE id IN {listed(stored_rows(db, earlier))}"
    stored = set(db.execute(query).fetchall())
    admission, opt_in = Admission(db, [entry.message for entry in earlier], {}), meta.settings(db).opt_in

    def is_known(entry: Entry) -> bool:
        return (entry.position, entry.fingerprint) in stored or not (opt_in or admission.admits(entry.message))

    return [entry.earlier if entry.earlier and is_known(entry.earlier) else entry for entry in entries]


def _without_copies(db: Db, entries: list[Entry], outcome: Outcome) -> list[Entry]:
    """Leave out the entries that repeat, without its ID, a message that is or was on Discord."""
    unidentified = {n: one.message for n, one in enumerate(entries) if one.message.author_id and one.source_id}
    originals = duplicates.find_originals(db, unidentified)
    for original in originals.values():
        if original.row:
            outcome.copied_rows.append(original.row)
        else:
            outcome.refused["deleted on Discord"] += 1
    return [entry for number, entry in enumerate(entries) if number not in originals] if originals else entries


def _admitted(
    db: Db, entries: list[Entry], admission: Admission, retention_days: float, refused: Counter[str]
) -> list[Entry]:
    snowflakes = listed([entry.position for entry in entries if entry.source_id is None])
    deleted = set(column(db, f"SELECT snowflake AS value FROM tombstones WHERE snowflake IN {snowflakes}"))
    if not (deleted or retention_days or admission.not_before):
        return entries
    oldest = oldest_kept(retention_days)
    admitted = []
    for entry in entries:
        message = entry.message
        if not admission.admits(message):
            refused["author opted out or was erased"] += 1
        elif entry.source_id is None and entry.position in deleted:
            refused["deleted on Discord"] += 1
        elif retention_days and message.sent_at and message.sent_at < oldest:
            refused["older than retention_days"] += 1
        else:
            admitted.append(entry)
    return admitted
