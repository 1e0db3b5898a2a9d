"""Recognises a chat that was imported before, under another name or as a document."""

import json
from collections import Counter

from bot.archive.db.connection import Db, fetch_value
from bot.archive.tables.channels import NOT_ERASED
from bot.errors import RamblebotError
from bot.records import ChannelKind, Message

_ENOUGH_MATCHES = 3  # one or two may just have been posted in two chats at once


def find_stored_name(db: Db, opening: list[Message], file_name: str) -> str | None:
    """Find the channel that holds most of a chat's first messages, allowing for those erased since."""
    _refuse_if_stored_as_document(db, opening[0], file_name)
    times = [message.sent_at for message in opening]
    # Without times, the same words count only on the same line.
    wanted = {(one.sent_at or one.id, one.author, one.content) for one in opening}
    found = db.execute(
        f"""SELECT DISTINCT c.name, iif(sent_at, sent_at, CAST(source_id AS TEXT)), a.name, content
        FROM channels c CROSS JOIN messages m ON m.channel = c.id CROSS JOIN originals o ON o.id = m.id
        CROSS JOIN texts t ON t.id = m.id CROSS JOIN authors a ON a.id = m.author
        WHERE sent_at IN (SELECT value FROM json_each(?)) AND snowflake IS NULL
        AND content IN (SELECT value FROM json_each(?)) AND c.kind != ? AND {NOT_ERASED}""",
        (json.dumps(times), json.dumps([message.content for message in opening]), ChannelKind.DOCUMENT.value),
    ).fetchall()
    matches = Counter(name for name, *message in found if tuple(message) in wanted)
    own_name_first = sorted(matches, key=lambda name: (name != opening[0].channel, -matches[name]))
    for name in own_name_first:
        stored = "SELECT count(*) FROM messages WHERE channel IN (SELECT id FROM channels WHERE name = ?)"
        total = fetch_value(db, "SELECT sum(messages) FROM channels WHERE name = ?", name)
        meanwhile = fetch_value(db, f"{stored} AND sent_at BETWEEN ? AND ?", name, min(times), max(times))
        is_most = 2 * matches[name] > min(len(wanted), meanwhile)
        if is_most and matches[name] >= min(_ENOUGH_MATCHES, len(wanted), total):
            return str(name)
    return None


def _refuse_if_stored_as_document(db: Db, first: Message, file_name: str) -> None:
    query = """SELECT import FROM channels c CROSS JOIN messages m ON m.channel = c.id
        CROSS JOIN originals o ON o.id = m.id CROSS JOIN texts t ON t.id = m.id
        WHERE c.name = ? AND c.kind = ? AND instr(content, ?) AND instr(content, ?)"""
    words = " ".join(first.content.partition("\n")[0].split()[:3])
    if first.author and (number := fetch_value(db, query, file_name, ChannelKind.DOCUMENT.value, first.author, words)):
        raise RamblebotError(
            f"Import {number} stored this chat as a document. Take that out with `ramblebot import --undo {number}` "
            "first, or the text would be stored twice."
        )
