"""Keeps a message's rows, its search terms, its block and the running totals in step."""

import json
import time
from collections.abc import Sequence

from msgspec import Struct

from bot.archive.db.connection import Db, enlarge_cache, fetch_column, fetch_value, insert_many, to_sql_list
from bot.archive.tables import blocks, ignored, meta, search
from bot.text.kinds import KIND_BITS
from bot.text.lexer import derive, header

MAX_ROW = (1 << 32 - KIND_BITS) - 1  # the largest row number that a header token can hold
ROWS_HAVE_MOVED = "rows have moved"  # in `meta`: pages may hold stray copies of them, which only VACUUM clears
_SIZES = "SELECT id, author, channel, length(tokens) / 4 AS size FROM messages NOT INDEXED"
_BATCH = 8000
_REMOVED_AT_ONCE = 100_000


class NewRow(Struct, frozen=True, gc=False):
    row: int
    channel: int
    author: int
    sent_at: int
    content: str
    codes: bytes
    terms: str


def get_last(db: Db) -> int:
    """Return the highest row number that has ever been used."""
    return fetch_value(db, "SELECT max(id) FROM messages") or 0


def insert(db: Db, new: Sequence[NewRow]) -> None:
    """Append what belongs to new rows of `originals`, whose numbers ascend from the last one used."""
    if not new:
        return
    tokenised = [(one.row, one.channel, one.author, one.sent_at, header(one.row) + one.codes) for one in new]
    insert_many(db, "INSERT INTO messages", tokenised)
    insert_many(db, "INSERT INTO texts", [(one.row, one.content) for one in new])
    ignored.note(db, ((one.row, one.content) for one in new))
    search.add(db, [(one.row, one.terms) for one in new])
    _add_to_totals(db, f"({_SIZES} WHERE id >= {new[0].row})")
    blocks.pack(db, to_sql_list({one.author for one in new}))


def remove(db: Db, query: str, *parameters: object, urgent: bool = False) -> int:
    """Remove the messages whose rows a query gives as `value`, and count them. The next wipe clears their traces."""
    doomed = sorted(set(fetch_column(db, query, *parameters)))
    for start in range(0, len(doomed), _REMOVED_AT_ONCE):
        with enlarge_cache(db):
            _blank(db, doomed[start : start + _REMOVED_AT_ONCE], urgent)
    return len(doomed)


def note_unwiped(db: Db, source: str, *, urgent: bool) -> None:
    """Note that the next wipe has to visit the segments of some rows. `source` is a FROM clause with their `id`."""
    db.execute(
        f"""INSERT INTO unwiped (segment, since, urgent)
        SELECT * FROM (SELECT DISTINCT id / {search.SEGMENT_ROWS}, ?, ? FROM {source}) WHERE true ON CONFLICT DO UPDATE
        SET since = min(since, excluded.since), urgent = max(urgent, excluded.urgent), indexed_again = 0""",
        (int(time.time() * 1000), urgent),
    )


def move(db: Db, condition: str, from_channel: int, to_channel: int) -> None:
    """Move those of a channel's messages that meet a condition to another row of `channels`."""
    where = f"channel = {from_channel:d} AND {condition}"
    authors = to_sql_list(fetch_column(db, f"SELECT DISTINCT author AS value FROM messages WHERE {where}"))
    moved = db.execute(f"SELECT count(*), total(length(tokens)) / 4 FROM messages WHERE {where}").fetchone()
    db.execute(f"UPDATE messages SET channel = ? WHERE {where}", (to_channel,))
    meta.put(db, ROWS_HAVE_MOVED, True)
    for row, sign in ((from_channel, "-"), (to_channel, "+")):
        totals = f"messages = messages {sign} ?, tokens = tokens {sign} ?"
        db.execute(f"UPDATE channels SET {totals} WHERE id = ?", (*moved, row))
    latest = "(SELECT max(copies_until) FROM channels WHERE id IN (?1, ?2))"
    db.execute(f"UPDATE channels SET copies_until = {latest} WHERE id = ?2", (from_channel, to_channel))
    blocks.drop(db, authors)
    blocks.pack(db, authors)


def derive_again(db: Db) -> None:
    """Rebuild tokens, terms, blocks and totals from the text, after the tokeniser has changed."""
    search.clear(db)
    db.execute("DELETE FROM token_blocks")
    db.execute("DELETE FROM used_spans")
    db.execute("DELETE FROM post_sources")
    for table in ("channels", "authors"):
        db.execute(f"UPDATE {table} SET messages = 0, tokens = 0")
    last, query = 0, f"SELECT id, content FROM texts WHERE id > ? AND content IS NOT NULL ORDER BY id LIMIT {_BATCH}"
    while batch := db.execute(query, (last,)).fetchall():
        derived = [(row, *derive(content)) for row, content in batch]
        tokens = [(header(row) + codes, row) for row, codes, _ in derived]
        db.executemany("UPDATE messages SET tokens = ?1 WHERE id = ?2 AND tokens != ?1", tokens)
        search.add(db, [(row, terms) for row, _, terms in derived])
        _add_to_totals(db, f"({_SIZES} WHERE id > {last} AND id <= {batch[-1][0]})")
        last = batch[-1][0]
    blocks.pack(db, "(SELECT id FROM authors)")
    meta.put(db, ROWS_HAVE_MOVED, bool(get_last(db)))


def _blank(db: Db, doomed: list[int], urgent: bool) -> None:
    db.execute("CREATE TEMP TABLE IF NOT EXISTS removed (id INTEGER PRIMARY KEY, author INT, channel INT, size INT)")
    db.execute("CREATE INDEX IF NOT EXISTS removed_by_author ON removed (author, channel)")
    db.execute(f"INSERT INTO removed {_SIZES} WHERE id IN (SELECT value FROM json_each(?))", (json.dumps(doomed),))
    these = "id IN (SELECT id FROM removed)"
    note_unwiped(db, "removed", urgent=urgent)
    _add_to_totals(db, "removed", sign=-1)
    blocks.drop(db, "(SELECT id FROM authors WHERE id IN (SELECT author FROM removed) AND NOT messages)")
    blocks.take_out(db, "removed")
    db.execute(f"UPDATE messages SET channel = NULL, author = NULL, sent_at = NULL, tokens = NULL WHERE {these}")
    db.execute(f"UPDATE texts SET content = NULL WHERE {these}")
    db.execute(f"DELETE FROM originals WHERE {these}")
    db.execute(f"DELETE FROM ignored_messages WHERE {these}")
    db.execute("DELETE FROM used_spans WHERE message IN (SELECT id FROM removed)")
    db.execute("DELETE FROM removed")


def _add_to_totals(db: Db, source: str, sign: int = 1) -> None:
    """Count some messages in or out. `source` is a FROM clause with their `author`, `channel` and `size`."""
    for table, key in (("channels", "channel"), ("authors", "author")):
        db.execute(
            f"""UPDATE {table} SET messages = messages + {sign} * number, tokens = tokens + {sign} * size
            FROM (SELECT {key} AS key, count(*) AS number, sum(size) AS size FROM {source} GROUP BY 1)
            WHERE id = key"""
        )
