"""Where the latest posted remixes came from, so that their sources can be shown after a restart. It holds no text."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.archive.db.connection import Db

KEPT_STRETCHES = 20_000


class PostSources(NamedTuple):
    """The stretches of one post: each a message's row and two offsets."""

    post_id: int
    imitation: bool
    stretches: Sequence[tuple[int, int, int]]


def save(db: Db, sources: PostSources) -> None:
    """Store a post's stretches in place of any that it had, and drop the oldest posts."""
    db.execute("DELETE FROM post_sources WHERE post = ?", (sources.post_id,))
    db.executemany(
        "INSERT INTO post_sources (post, imitation, message, start, stop) VALUES (?, ?, ?, ?, ?)",
        [(sources.post_id, sources.imitation, *stretch) for stretch in sources.stretches],
    )
    db.execute(
        """DELETE FROM post_sources WHERE post IN (
            SELECT post FROM post_sources WHERE id <= (SELECT max(id) FROM post_sources) - ?)""",
        (KEPT_STRETCHES,),
    )


def find(db: Db, post_id: int) -> PostSources:
    query = "SELECT imitation, message, start, stop FROM post_sources WHERE post = ? ORDER BY id"
    found = db.execute(query, (post_id,)).fetchall()
    return PostSources(post_id, any(row[0] for row in found), [tuple(row[1:]) for row in found])
