"""Stores messages, each of them once, if their authors allow it."""

import math
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache

from bot.archive.db.connection import Db, fetch_column, fetch_value, insert_many, to_sql_list
from bot.archive.tables import channels, meta, rows
from bot.archive.tables.people import key_of
from bot.archive.write import duplicates
from bot.archive.write.admission import Admission
from bot.archive.write.identity import Entry, compact_id, find_rows, identify
from bot.errors import ArchiveError
from bot.records import Message, Person

_DAY_MS = 86_400_000


@dataclass
class Outcome:
    """What became of a batch."""

    added: list[Message] = field(default_factory=list)
    known: list[tuple[Entry, int]] = field(default_factory=list)  # each with its row
    copied_rows: list[int] = field(default_factory=list)  # for each entry that is a copy, its stored original
    refused: Counter[str] = field(default_factory=Counter)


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
    entries = _drop_refused(db, entries, admission, retention_days, outcome.refused)
    new = _number_new(db, _drop_copies(db, entries, outcome), outcome)
    live = import_id is None
    origins = [
        (row, e.snowflake, e.source_id, compact_id(m.reply_to), m.edited_at, int(m.has_zone), import_id, int(live))
        for row, e in new.items()
        for m in [e.message]
    ]
    insert_many(db, "INSERT INTO originals", origins)
    outcome.added = added = [entry.message for entry in new.values()]
    authors = admission.make_author_rows(added)
    targets = [(one.channel, one.channel_id, one.kind, import_id if is_published(one) else None) for one in added]
    channel_rows = {
        target: channels.make_row(db, example, live=live, published_by=target[-1])
        for target, example in dict(zip(targets, added, strict=True)).items()
    }
    made = [
        rows.NewRow(row, channel_rows[target], authors[m.author, m.author_id], m.sent_at, m.content, e.codes, e.terms)
        for (row, e), m, target in zip(new.items(), added, targets, strict=True)
    ]
    rows.insert(db, made)
    duplicates.note_possible_copies(db, [(one.sent_at, one.channel) for one in made if not new[one.row].snowflake])
    duplicates.remove_copies(db, [entry.snowflake for entry in new.values() if entry.snowflake])
    # A message that was first stored from an export, or by format 1, may lack its reply link.
    links = [(compact_id(entry.message.reply_to), row) for entry, row in outcome.known if entry.message.reply_to]
    db.executemany("UPDATE originals SET reply_to = ? WHERE id = ? AND reply_to IS NULL", links)
    return outcome


def compute_expiry_ms(retention_days: float) -> int:
    """Return the time before which messages are no longer kept."""
    return int(time.time() * 1000 - retention_days * _DAY_MS)


def _number_new(db: Db, entries: list[Entry], outcome: Outcome) -> dict[int, Entry]:
    """Give a row to each entry that is neither stored nor earlier in the batch."""
    stored, next_row, new = find_rows(db, entries), rows.get_last(db) + 1, {}
    if next_row + len(entries) > rows.MAX_ROW:
        raise ArchiveError(f"An archive holds at most {rows.MAX_ROW:,} messages.")
    for entry in entries:
        if (row := stored.setdefault(identify(entry), next_row)) == next_row:
            new[row] = entry
            next_row += 1
        else:
            outcome.known.append((entry, row))
    return new


def _prefer_earlier_readings(db: Db, entries: list[Entry]) -> list[Entry]:
    """Take an entry as 0.1.0 read it if that is how it is stored, or how its author was named when they opted out."""
    if not (earlier := [entry.earlier for entry in entries if entry.earlier]):
        return entries
    stored = find_rows(db, earlier)
    admission, opt_in = Admission(db, [entry.message for entry in earlier], {}), meta.get_settings(db).opt_in

    @cache
    def find_first_time(author: str) -> float:
        first = "SELECT min(sent_at) FROM authors a CROSS JOIN messages m ON m.author = a.id WHERE person = ?"
        return fetch_value(db, first, key_of(Person(author))) or math.inf

    def is_known(entry: Entry, now: Message) -> bool:
        if identify(entry) in stored:
            return True
        if opt_in or admission.admits(entry.message):
            return False
        # From the time that `Ann (12345)` is stored apart, what `Ann` erases is not hers.
        is_namesake = now.author.startswith(f"{entry.message.author} (")
        return not (is_namesake and now.sent_at >= find_first_time(now.author))

    return [one.earlier if one.earlier and is_known(one.earlier, one.message) else one for one in entries]


def _drop_copies(db: Db, entries: list[Entry], outcome: Outcome) -> list[Entry]:
    """Leave out the entries that repeat, without its ID, a message that is or was on Discord."""
    unidentified = {n: one.message for n, one in enumerate(entries) if one.message.author_id and not one.snowflake}
    originals = duplicates.find_originals(db, unidentified)
    for original in originals.values():
        if original.row:
            outcome.copied_rows.append(original.row)
        else:
            outcome.refused["deleted on Discord"] += 1
    return [entry for number, entry in enumerate(entries) if number not in originals] if originals else entries


def _drop_refused(
    db: Db, entries: list[Entry], admission: Admission, retention_days: float, refused: Counter[str]
) -> list[Entry]:
    snowflakes = to_sql_list([entry.snowflake for entry in entries if entry.snowflake])
    deleted = set(fetch_column(db, f"SELECT snowflake AS value FROM tombstones WHERE snowflake IN {snowflakes}"))
    if not (deleted or retention_days or admission.not_before):
        return entries
    expiry_ms = compute_expiry_ms(retention_days)
    admitted = []
    for entry in entries:
        message = entry.message
        if not admission.admits(message):
            refused["author opted out or was erased"] += 1
        elif entry.snowflake in deleted:
            refused["deleted on Discord"] += 1
        elif retention_days and message.sent_at and message.sent_at < expiry_ms:
            refused["older than retention_days"] += 1
        else:
            admitted.append(entry)
    return admitted
