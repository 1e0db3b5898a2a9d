"""Tells whether a message is stored already.

A message from Discord is known by its snowflake and channel. Any other is known by its channel, time, ID, author
and text together, since other programs' IDs are not unique. Those are looked up by channel and time, which needs no
index of its own unless very many share a time.
"""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from msgspec import Struct

from bot.archive.db.connection import Db, fetch_value
from bot.archive.tables.channels import NOT_ERASED
from bot.records import Message

_NUMBER = re.compile(r"[1-9][0-9]{0,18}")
_SMALLEST_SNOWFLAKE = 1 << 48  # smaller numbers are some other program's counter
_MOST_AT_THE_SAME_TIMES = 50_000
_COMPARED = "m.channel, sent_at, source_id, a.name, content, m.id"
_TEXT_AND_AUTHOR = "CROSS JOIN texts t ON t.id = m.id CROSS JOIN authors a ON a.id = m.author"
_BY_TIME = f"""SELECT {_COMPARED} FROM json_each(?) channel CROSS JOIN json_each(channel.value) time
    CROSS JOIN messages m ON m.channel = CAST(channel.key AS INTEGER) AND sent_at = time.value
    CROSS JOIN originals o ON o.id = m.id {_TEXT_AND_AUTHOR} LIMIT ?"""
_BY_ID = f"""SELECT {_COMPARED} FROM json_each(?) CROSS JOIN originals o ON source_id = value
    CROSS JOIN messages m ON m.id = o.id {_TEXT_AND_AUTHOR} WHERE +sent_at IN (SELECT value FROM json_each(?))"""


class Entry(Struct, frozen=True, gc=False):
    """A message with all that can be worked out before the archive is locked."""

    message: Message
    snowflake: int | None
    source_id: int | str | None  # where it has no snowflake
    codes: bytes
    terms: str
    earlier: "Entry | None" = None  # for its message's `earlier_reading`


def prepare(message: Message, message_id: str, codes: bytes, terms: str) -> Entry:
    """Make a message's entry, and decide whether its ID is a snowflake."""
    stored_id = compact_id(message_id)
    if message.channel_id and isinstance(stored_id, int) and stored_id >= _SMALLEST_SNOWFLAKE:
        return Entry(message, stored_id, None, codes, terms)
    return Entry(message, None, stored_id, codes, terms)


def compact_id(message_id: str | None) -> int | str | None:
    """Turn an ID into a number, which takes less room, if that loses nothing."""
    if message_id and _NUMBER.fullmatch(message_id) and int(message_id) < 1 << 63:
        return int(message_id)
    return message_id


def identify(entry: Entry) -> Hashable:
    """Return a value that is the same for two entries if they are one message."""
    message = entry.message
    if entry.snowflake:
        return entry.snowflake, message.channel_id
    return message.channel, message.sent_at, entry.source_id, message.author, message.content


def find_rows(db: Db, entries: Sequence[Entry]) -> dict[Hashable, int]:
    """Find the rows of those entries that are stored, under what `identify` returns for each."""
    found = db.execute(
        """SELECT snowflake, c.discord_id, m.id FROM json_each(?) CROSS JOIN originals o ON snowflake = value
        CROSS JOIN messages m ON m.id = o.id CROSS JOIN channels c ON c.id = m.channel""",
        (json.dumps([entry.snowflake for entry in entries if entry.snowflake]),),
    ).fetchall()
    others = [entry for entry in entries if not entry.snowflake]
    by_snowflake: dict[Hashable, int] = {(snowflake, channel_id): row for snowflake, channel_id, row in found}
    return by_snowflake | _find_others(db, others) if others else by_snowflake


def _find_others(db: Db, entries: list[Entry]) -> dict[Hashable, int]:
    times: defaultdict[tuple[str, int | None], set[int]] = defaultdict(set)
    for entry in entries:
        times[entry.message.channel, entry.message.channel_id].add(entry.message.sent_at)
    names, times_by_row = defaultdict(set), defaultdict[int, set[int]](set)
    same_channel = f"SELECT id FROM channels WHERE (name = ? OR discord_id = ?) AND {NOT_ERASED}"
    for channel, moments in times.items():  # a stored channel may have been renamed since
        for (row,) in db.execute(same_channel, channel).fetchall():
            names[row].add(channel[0])
            times_by_row[row] |= moments
    if not fetch_value(db, "SELECT 1 FROM sqlite_master WHERE name = 'originals_by_source_id'"):
        found = db.execute(_BY_TIME, (json.dumps(times_by_row, default=sorted), _MOST_AT_THE_SAME_TIMES)).fetchall()
        if len(found) == _MOST_AT_THE_SAME_TIMES:  # as in a long log without dates
            db.execute("CREATE INDEX originals_by_source_id ON originals (source_id)")
            return _find_others(db, entries)
    else:
        wanted = [one.source_id for one in entries], [one.message.sent_at for one in entries]
        found = db.execute(_BY_ID, [json.dumps(list(set(values))) for values in wanted]).fetchall()
    return {(name, *compared): row for channel, *compared, row in found for name in names[channel]}
