"""The messages that a server has chosen to ignore by how they start. Listing them spares reading their text."""

import json
from collections.abc import Callable, Iterable

from bot.archive.db.connection import Db, insert_many
from bot.archive.tables import meta
from bot.settings import Settings
from bot.text.tokens import fold

_OPENING_CHARS = 200  # folding drops marks and joiners, so this is well over the longest start


def note(db: Db, texts: Iterable[tuple[int, str]]) -> None:
    """List those of these messages, each given as its row and its text, that the settings ignore."""
    if starts := tuple(meta.get_settings(db).ignored_starts):
        found = [(row,) for row, text in texts if fold(text.lstrip()[:_OPENING_CHARS]).startswith(starts)]
        insert_many(db, "INSERT INTO ignored_messages", found)


def change_settings(db: Db, change: Callable[[Settings], Settings]) -> Settings:
    """Change the settings, and list the ignored messages again if that calls for it."""
    before = meta.get_settings(db).ignored_starts
    changed = meta.change_settings(db, change)
    if changed.ignored_starts != before:
        db.execute("DELETE FROM ignored_messages")
        # Only a text that opens with a start's first character, or with one that SQLite cannot fold, needs a look.
        query = f"""SELECT id, substr(content, 1, {2 * _OPENING_CHARS}) FROM texts
            WHERE unicode(content) NOT BETWEEN 33 AND 126
            OR lower(substr(content, 1, 1)) IN (SELECT substr(value, 1, 1) FROM json_each(?))"""
        note(db, db.execute(query, (json.dumps(list(changed.ignored_starts)),)))
    return changed
