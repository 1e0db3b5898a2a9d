"""An archive's single values, the server's settings among them."""

from collections.abc import Callable
from typing import Any

import msgspec

from bot.archive.db.connection import Db, fetch_value
from bot.settings import Settings

HAS_STOPPED_LEARNING = "has stopped learning"  # tells a restore that a channel is not unlearned by mere default


def get(db: Db, name: str) -> Any:
    return fetch_value(db, "SELECT value FROM meta WHERE name = ?", name)


def put(db: Db, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))


def get_settings(db: Db) -> Settings:
    return msgspec.json.decode(get(db, "settings") or "{}", type=Settings)


def change_settings(db: Db, change: Callable[[Settings], Settings]) -> Settings:
    """Apply a change to the stored settings, and return the result."""
    before = get_settings(db)
    changed = change(before)
    if before.learned - changed.learned or before.learn_all_for - changed.learn_all_for:
        put(db, HAS_STOPPED_LEARNING, True)
    put(db, "settings", msgspec.json.encode(changed).decode())
    return changed
