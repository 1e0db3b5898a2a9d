"""A second copy of the most prolific authors' tokens, side by side.

Fetching 80,000 messages row by row takes several times as long as building a chain from them. A block holds a few
dozen messages of one author in one channel, so it is usable whole or not at all. All of an author's messages up to
the last row of their last block are in blocks, and none of the later ones.
"""

import json
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from bot.archive.db.connection import Db, fetch_column, insert_many
from bot.text.kinds import KIND_BITS, KIND_MASK, Kind

PROLIFIC_MESSAGES = 12_000
_PACKED_AT_ONCE = 2000  # may never be lowered: `take_out` relies on no stored block reaching further
_BLOCK_BYTES = 2000  # fits within a page: a longer value can take more of its page as it shrinks, and so move rows
_HEADER = int(Kind.HEADER)
_BLANK = "UPDATE token_blocks SET author = NULL, channel = NULL, first_row = NULL, last_row = NULL, tokens = NULL"

# The messages `m` of the author `a` that are in no block.
UNPACKED = "m.author = a.id AND m.id > coalesce((SELECT max(last_row) FROM token_blocks WHERE author = a.id), 0)"


def pack(db: Db, authors: str) -> None:
    """Make blocks for those of these authors, given as an SQL list, who have enough messages outside of any."""
    unpacked = f"FROM authors a CROSS JOIN messages m WHERE a.id = ? AND {UNPACKED} ORDER BY m.id"
    prolific = f"SELECT id AS value FROM authors WHERE id IN {authors} AND messages >= {PROLIFIC_MESSAGES}"
    for author in fetch_column(db, prolific):
        while db.execute(f"SELECT 1 {unpacked} LIMIT 1 OFFSET {_PACKED_AT_ONCE - 1}", (author,)).fetchall():
            found = db.execute(f"SELECT channel, m.id, m.tokens {unpacked} LIMIT {_PACKED_AT_ONCE}", (author,))
            made = [
                (author, channel, block[0][1], block[-1][1], b"".join(tokens for _, _, tokens in block))
                for channel, messages in groupby(sorted(found.fetchall()), itemgetter(0))
                for block in _split(messages)
            ]
            insert_many(db, "INSERT INTO token_blocks (author, channel, first_row, last_row, tokens)", made)


def drop(db: Db, authors: str) -> None:
    """Blank every block of these authors, given as an SQL list."""
    db.execute(f"{_BLANK} WHERE author IN {authors}")


def take_out(db: Db, rows: str) -> None:
    """Take messages out of their blocks. `rows` names a table of their `id`, `author` and `channel`."""
    reach = f"""SELECT id FROM messages WHERE author = r.author AND id > newest
        ORDER BY id LIMIT 1 OFFSET {_PACKED_AT_ONCE}"""
    affected = db.execute(
        f"""SELECT b.id, tokens, (SELECT json_group_array(id) FROM {rows}
            WHERE author = b.author AND channel = b.channel AND id BETWEEN first_row AND last_row) AS gone
        FROM (SELECT author, min(id) AS oldest, max(id) AS newest FROM {rows} GROUP BY author) r
        CROSS JOIN token_blocks b USING (author) WHERE EXISTS (SELECT 1 FROM token_blocks WHERE author = r.author)
        AND last_row BETWEEN oldest AND coalesce(({reach}), (SELECT max(id) FROM messages)) AND gone != '[]'"""
    ).fetchall()
    for block, tokens, gone in affected:
        if kept := _leave_out(tokens, set(json.loads(gone))):
            db.execute("UPDATE token_blocks SET tokens = ? WHERE id = ?", (kept, block))
        else:
            db.execute(f"{_BLANK} WHERE id = ?", (block,))


def _leave_out(tokens: bytes, rows: set[int]) -> bytes:
    starts = [at for at in range(0, len(tokens), 4) if tokens[at] & KIND_MASK == _HEADER]
    messages = (tokens[start:stop] for start, stop in pairwise([*starts, len(tokens)]))
    return b"".join(one for one in messages if int.from_bytes(one[:4], "little") >> KIND_BITS not in rows)


def _split(messages: Iterator[tuple[int, int, bytes]]) -> Iterator[list[tuple[int, int, bytes]]]:
    """Group messages into blocks. One that is too long for a block gets one to itself."""
    block: list[tuple[int, int, bytes]] = []
    size = 0
    for message in messages:
        size += len(message[2])
        if block and size > _BLOCK_BYTES:
            yield block
            block, size = [], len(message[2])
        block.append(message)
    yield block
