"""The runs of tokens that a server's latest replies were made of. They hold positions, and no text."""

from collections.abc import Iterable

from bot.archive.db.connection import Db

KEPT = 400

Span = tuple[int, int, int]  # a message's row, and the offsets of the first token and of the one after the last


def add(db: Db, spans: Iterable[Span]) -> None:
    """Add those spans whose messages are still stored, and drop the oldest."""
    db.executemany("INSERT INTO used_spans (message, start, stop) SELECT id, ?2, ?3 FROM messages WHERE id = ?1", spans)
    db.execute("DELETE FROM used_spans WHERE id <= (SELECT max(id) FROM used_spans) - ?", (KEPT,))
