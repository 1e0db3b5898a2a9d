"""What happens on Discord, as records that an archive applies in the order they arrived."""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from bot.archive import cursors, erasure, rows, store
from bot.archive.connection import Db, insert_many, listed
from bot.archive.cursors import Cursor
from bot.records import Message
from bot.text.lexer import derive


class Save(Struct, frozen=True, gc=False):
    """A new or edited message. An older edit never replaces a newer one."""

    message: Message
    advance: bool = False  # its channel is caught up, so everything before it is stored too
    only_if_stored: bool = False


class Delete(Struct, frozen=True):
    channel_id: int
    message_ids: tuple[int, ...]


Change = Save | Delete | Cursor


def apply(db: Db, changes: Iterable[Change], retention_days: float, may_advance: bool) -> None:
    for _, group in groupby(changes, type):
        saves = []
        for change in group:
            if isinstance(change, Save):
                saves.append(change)
            elif isinstance(change, Delete):
                _delete(db, change)
            elif may_advance:
                cursors.save(db, change)
        if saves:
            _save(db, saves, retention_days)
        newest = {save.message.channel_id: save.message.id for save in saves if save.advance and may_advance}
        for channel_id, message_id in newest.items():
            cursors.advance(db, channel_id or 0, int(message_id or 0))


def _save(db: Db, saves: list[Save], retention_days: float) -> None:
    places = {place for save in saves for place in (save.message.channel_id, save.message.parent_id) if place}
    deleted = erasure.deleted_channels(db, places)
    entries = []
    for save in saves:
        entry = store.prepare(save.message, save.message.id or "", *derive(save.message.content))
        wanted = not save.only_if_stored or store.stored_rows(db, [entry])
        if wanted and deleted.isdisjoint((save.message.channel_id, save.message.parent_id)):
            entries.append(entry)
    outcome = store.add(db, entries, retention_days)
    for entry in outcome.known:
        _refresh(db, entry)
    if outcome.refused:  # an edit that may not be stored still withdraws the earlier text
        query = "SELECT id AS value FROM originals WHERE position = ? AND fingerprint = ? AND edited_at < ?"
        for entry in entries:
            if entry.message.edited_at:
                erasure.remove_with_copies(db, query, entry.position, entry.fingerprint, entry.message.edited_at)


def _refresh(db: Db, entry: store.Entry) -> None:
    identity = (entry.position, entry.fingerprint)
    row, content, edited_at, import_id, live = db.execute(
        "SELECT id, content, edited_at, import, live FROM originals WHERE position = ? AND fingerprint = ?",
        identity,
    ).fetchone()
    if entry.message.edited_at < edited_at:
        return
    if live and content == entry.message.content:
        if entry.message.edited_at > edited_at:
            db.execute("UPDATE originals SET edited_at = ? WHERE id = ?", (entry.message.edited_at, row))
        return
    remove = rows.remove if content == entry.message.content else erasure.remove_with_copies
    remove(db, "SELECT ? AS value", row)
    store.add(db, [entry], retention_days=0)
    db.execute("UPDATE originals SET import = ? WHERE position = ? AND fingerprint = ?", (import_id, *identity))


def _delete(db: Db, delete: Delete) -> None:
    insert_many(db, "INSERT OR IGNORE INTO tombstones", [(snowflake,) for snowflake in delete.message_ids])
    query = f"SELECT id AS value FROM originals WHERE position IN {listed(delete.message_ids)} AND fingerprint = ?"
    erasure.remove_with_copies(db, query, delete.channel_id)
