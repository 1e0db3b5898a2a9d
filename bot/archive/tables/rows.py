"""Keeps a message's rows, its search terms and the running totals in step."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bot.archive.db.connection import Db, column, insert_many
from bot.archive.tables import meta
from bot.text.kinds import KIND_BITS
from bot.text.lexer import derive, derive_all, header

MAX_ROW = (1 << 32 - KIND_BITS) - 1  # the largest row number that a header token can hold
_BATCH = 8000

# row, channel, author, time, codes, terms
Derived = tuple[int, int, int, int, bytes, str]


def insert(db: Db, derived: Sequence[Derived]) -> None:
    """Add what belongs to new rows of `originals`. Their numbers ascend, with no stored message among them."""
    if not derived:
        return
    insert_many(
        db,
        "INSERT INTO messages",
        [(row, channel, author, sent_at, header(row) + codes) for row, channel, author, sent_at, codes, _ in derived],
    )
    insert_many(db, "INSERT INTO search (rowid, terms)", [(entry[0], entry[5]) for entry in derived])
    tally(db, f"id BETWEEN {derived[0][0]} AND {derived[-1][0]}", "+")


def remove(db: Db, query: str, *parameters: object) -> int:
    """Delete the messages whose row numbers the query gives as `value`."""
    doomed = sorted(column(db, query, *parameters))
    batches = [(json.dumps(doomed[start : start + _BATCH]),) for start in range(0, len(doomed), _BATCH)]
    these = "id IN (SELECT value FROM json_each(?))"  # not a list in the SQL, which would stay in its cache
    with ThreadPoolExecutor(1) as tokeniser:
        for batch in batches:
            texts = db.execute(f"SELECT id, content FROM originals WHERE {these}", batch).fetchall()
            # The index holds no text of its own, so it has to be told the terms to drop. A thread works them
            # out while SQLite deletes the rows.
            derived = tokeniser.submit(derive_all, [content for _, content in texts])
            tally(db, these, "-", batch)
            db.execute(f"DELETE FROM messages WHERE {these}", batch)
            db.execute("DELETE FROM used_spans WHERE message NOT IN (SELECT id FROM messages)")
            db.execute(f"DELETE FROM originals WHERE {these}", batch)
            unlisted = [("delete", row, terms) for (row, _), (_, terms) in zip(texts, derived.result(), strict=True)]
            insert_many(db, "INSERT INTO search (search, rowid, terms)", unlisted)
    if doomed and meta.get(db, "unscrubbed since") is None:
        meta.put(db, "unscrubbed since", time.time())
    return len(doomed)


def move(db: Db, condition: str, from_channel: int, to_channel: int) -> None:
    """Move those of a channel's messages that meet a condition to another row of `channels`."""
    where = f"channel = {from_channel:d} AND {condition}"
    moved = db.execute(f"SELECT count(*), total(length(tokens)) / 4 FROM messages WHERE {where}").fetchone()
    db.execute(f"UPDATE messages SET channel = ? WHERE {where}", (to_channel,))
    for row, sign in ((from_channel, "-"), (to_channel, "+")):
        totals = f"messages = messages {sign} ?, tokens = tokens {sign} ?"
        db.execute(f"UPDATE channels SET {totals} WHERE id = ?", (*moved, row))


def tally(db: Db, condition: str, sign: str, parameters: Sequence[object] = ()) -> None:
    for table, key in (("channels", "channel"), ("authors", "author")):
        db.execute(
            f"""UPDATE {table} SET messages = messages {sign} number, tokens = tokens {sign} size
            FROM (SELECT {key} AS key, count(*) AS number, sum(length(tokens)) / 4 AS size
                  FROM messages NOT INDEXED WHERE {condition} GROUP BY 1)
            WHERE id = key""",
            parameters,
        )


def derive_again(db: Db) -> None:
    """Rebuild tokens, terms and totals from the text, after the tokeniser has changed."""
    db.execute("INSERT INTO search (search) VALUES ('delete-all')")
    db.execute("DELETE FROM used_spans")
    db.execute("UPDATE channels SET messages = 0, tokens = 0")
    db.execute("UPDATE authors SET messages = 0, tokens = 0")
    last = 0
    while batch := db.execute(
        "SELECT id, channel, author, sent_at, content FROM messages JOIN originals USING (id) "
        "WHERE id > ? ORDER BY id LIMIT ?",
        (last, _BATCH),
    ).fetchall():
        db.execute("DELETE FROM messages WHERE id > ? AND id <= ?", (last, batch[-1][0]))
        insert(db, [(row, channel, author, at, *derive(text)) for row, channel, author, at, text in batch])
        last = batch[-1][0]
