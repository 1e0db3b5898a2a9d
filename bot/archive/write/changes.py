"""What happens on Discord, as records that an archive applies in the order they arrived."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from bot.archive.db.connection import Db, fetch_column, fetch_rows, insert_many, is_fault_of_the_file, to_sql_list
from bot.archive.read.withheld import DELETED, Withdrawal
from bot.archive.tables import consents, cursors, post_sources, rows, spans
from bot.archive.tables.cursors import Cursor
from bot.archive.tables.post_sources import PostSources
from bot.archive.write import duplicates, erasure, store
from bot.archive.write.identity import Entry, find_rows, identify, prepare
from bot.errors import log_fault
from bot.records import Message, well_formed
from bot.settings import Settings
from bot.text.lexer import derive


class Save(Struct, frozen=True, gc=False):
    """A new or edited message. An older edit never replaces a newer one."""

    message: Message
    advance: bool = False  # its channel is caught up, so everything before it is stored too
    only_if_stored: bool = False


class Delete(Struct, frozen=True):
    channel_id: int
    message_ids: tuple[int, ...]


class UseSpans(Struct, frozen=True):
    """Notes what a reply was made of, for `View.recent_spans`."""

    spans: Sequence[spans.Span]


Change = Save | Delete | Cursor | UseSpans | PostSources


def list_withdrawals(change: Change) -> list[Withdrawal]:
    """List the messages whose stored text a change takes away."""
    if isinstance(change, Delete):
        return [Withdrawal(change.channel_id, snowflake, DELETED) for snowflake in change.message_ids]
    if isinstance(change, Save) and (message := change.message).edited_at:
        return [Withdrawal(message.channel_id or 0, int(message.id or 0), message.edited_at)]
    return []


def restrict_stopped(changes: list[Change], believed: Settings, stored: Settings) -> list[Change]:
    """Log no more from the channels that another process has stopped since the believed settings were read."""
    all_stopped = not (stored.learned or stored.learn_all_for) and bool(believed.learned or believed.learn_all_for)
    stopped = stored.stopped - believed.stopped | believed.learned - stored.learned
    if not (all_stopped or stopped):
        return changes

    def restrict(change: Change) -> Change:
        """Make a message count only as an edit, and a cursor as a change of nothing."""
        where = change.message if isinstance(change, Save) else change
        if isinstance(where, Delete | UseSpans | PostSources) or not (
            all_stopped or stopped & {where.channel_id, where.parent_id}
        ):
            return change
        return Save(where, only_if_stored=True) if isinstance(where, Message) else Delete(where.channel_id, ())

    return [*map(restrict, changes)]


def apply(db: Db, changes: Sequence[Change], retention_days: float, may_advance: bool) -> None:
    """Apply changes in order. One that cannot be stored is logged and left out, so that it costs no other."""
    db.execute("SAVEPOINT changes")
    try:
        _apply_together(db, changes, retention_days, may_advance)
    except Exception as error:
        if is_fault_of_the_file(error):
            raise
        db.execute("ROLLBACK TO changes")
        if len(changes) == 1:
            log_fault("storing a change", error)
        else:
            for half in (changes[: len(changes) // 2], changes[len(changes) // 2 :]):
                apply(db, half, retention_days, may_advance)
    db.execute("RELEASE changes")


def _apply_together(db: Db, changes: Sequence[Change], retention_days: float, may_advance: bool) -> None:
    for _, group in groupby(changes, type):
        saves = []
        for change in group:
            if isinstance(change, Save):
                saves.append(change)
            elif isinstance(change, Delete):
                _delete(db, change)
            elif isinstance(change, UseSpans):
                spans.add(db, change.spans)
            elif isinstance(change, PostSources):
                post_sources.save(db, change)
            elif may_advance:
                cursors.save(db, change)
        if saves:
            _save(db, saves, retention_days)
        newest = {save.message.channel_id: save.message.id for save in saves if save.advance and may_advance}
        for channel_id, message_id in newest.items():
            cursors.advance(db, channel_id or 0, int(message_id or 0))


def _save(db: Db, saves: list[Save], retention_days: float) -> None:
    channel_ids = {one for save in saves for one in (save.message.channel_id, save.message.parent_id) if one}
    deleted = erasure.find_deleted_channels(db, channel_ids)
    if just_sent := [save.message.sent_at for save in saves if save.advance]:
        consents.correct_times(db, min(just_sent))
    entries = []
    for save in saves:
        message = _mend_texts(save.message)
        entry = prepare(message, message.id or "", *derive(message.content))
        wanted = not save.only_if_stored or _find_row(db, entry)
        if wanted and deleted.isdisjoint((message.channel_id, message.parent_id)):
            entries.append(entry)
    outcome = store.add(db, entries, retention_days)
    for entry in _list_changed(db, outcome.known):
        _refresh(db, entry)
    if outcome.refused:  # an edit that may not be stored still withdraws the earlier text
        query = "SELECT id AS value FROM originals WHERE id = ? AND edited_at < ?"
        for entry in entries:
            if edited_at := entry.message.edited_at:
                _withdraw(db, fetch_column(db, query, _find_row(db, entry), edited_at), edited_at)


def _find_row(db: Db, entry: Entry) -> int | None:
    return find_rows(db, [entry]).get(identify(entry))


def _mend_texts(message: Message) -> Message:
    texts = {name: getattr(message, name) for name in ("channel", "author", "content", "handle")}
    return replace(message, **{name: well_formed(text) for name, text in texts.items() if text})


def _list_changed(db: Db, known: list[tuple[Entry, int]]) -> list[Entry]:
    """List the entries that differ from their rows. Few do, of all that are read again at each start."""
    query = f"""SELECT id, content, edited_at FROM originals CROSS JOIN texts USING (id)
        WHERE live AND id IN {to_sql_list(row for _, row in known)}"""
    stored = {*map(tuple, fetch_rows(db, 3, query))} if known else set()
    return [entry for entry, row in known if (row, entry.message.content, entry.message.edited_at) not in stored]


def _refresh(db: Db, entry: Entry) -> None:
    """Bring a stored message up to date with what Discord shows."""
    row, message = _find_row(db, entry), entry.message  # an earlier edit in this batch has given it a new row
    query = "SELECT content, edited_at, import, live FROM originals CROSS JOIN texts USING (id) WHERE id = ?"
    content, edited_at, import_id, live = db.execute(query, (row,)).fetchone()
    if row is None or message.edited_at < edited_at:
        return
    if live and content == message.content:
        if message.edited_at > edited_at:
            db.execute("UPDATE originals SET edited_at = ? WHERE id = ?", (message.edited_at, row))
        return
    if content == message.content:
        rows.remove(db, "SELECT ? AS value", row)
    else:
        _withdraw(db, [row], message.edited_at)
    store.add(db, [entry], retention_days=0)
    if import_id:
        db.execute("UPDATE originals SET import = ? WHERE id = ?", (import_id, _find_row(db, entry)))


def _delete(db: Db, delete: Delete) -> None:
    tombstones = [(snowflake, delete.channel_id) for snowflake in delete.message_ids]
    insert_many(db, "INSERT OR IGNORE INTO tombstones", tombstones)
    query = f"""SELECT m.id AS value FROM originals CROSS JOIN messages m USING (id) CROSS JOIN channels c
        ON c.id = m.channel WHERE snowflake IN {to_sql_list(delete.message_ids)} AND discord_id = ?"""
    _withdraw(db, fetch_column(db, query, delete.channel_id))
    duplicates.remove_copies(db, delete.message_ids)  # also of a message that only an export held


def _withdraw(db: Db, message_rows: list[int], edited_at: int = 0) -> None:
    """Remove stored messages whose text has gone from Discord, so that no export can bring it back."""
    duplicates.note_withdrawn(db, message_rows, edited_at)
    rows.remove(db, f"SELECT id AS value FROM originals WHERE id IN {to_sql_list(message_rows)}")
