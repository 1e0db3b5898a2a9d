"""Tells which imported messages are copies of messages on Discord, where the export gave no message IDs.

Such an export, like DiscordChatExporter's CSV, gives the author's ID, but it may cut times to the minute, name
no time zone, and rewrite tags such as `<@123>` as `@Ada`. A copy has its original's author and channel, its time
in some zone unless it names one, and its words.

Words are compared as a mask in which each sets one of 63 bits. That is too coarse to read a text from, so it can
be kept for a deleted message, whose copies must not come back.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from bot.archive.db.connection import Db, fetch_column, to_sql_list
from bot.archive.tables import channels, rows
from bot.records import Message, first_snowflake_at, time_of

_SECOND_MS, _MINUTE_MS, _DAY_MS = 1000, 60_000, 86_400_000
_ZONE_STEP_MS, _WIDEST_ZONE_MS = 900_000, 15 * 3_600_000  # zones differ from UTC by whole quarters of an hour
_WORD_BITS = 63
_COPIES_AT_ONCE = 8000
_WORD = re.compile(r"\w+|\S")
# What every rewriting keeps of a tag: a mention's sign, and an emoji's name. Letters that touch one may join its text.
_TAG = re.compile(r"<([@#])[!&]?\d+>\w*|<a?(:\w+:)\d+>|(?:\b\w+)?<t:-?\d+(?::\w)?>\w*")
_STORED = """originals o CROSS JOIN messages m USING (id) CROSS JOIN texts USING (id)
    CROSS JOIN channels c ON c.id = m.channel CROSS JOIN authors a ON a.id = m.author"""
ADD_WITHDRAWN = """INSERT INTO withdrawn_texts VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET replaced_at = max(replaced_at, excluded.replaced_at)"""


class Original(NamedTuple):
    """A message that is or was on Discord."""

    snowflake: int
    channel_id: int | None  # None if it was deleted under format 1
    person: int | None = None  # None, as are its words, if it was deleted without ever being stored
    word_bits: int | None = None
    has_tags: bool = False
    edited: bool = False  # so a copy may hold an earlier text
    row: int | None = None  # None if this text has been deleted or edited away


class _Copy(NamedTuple):
    key: int  # the caller's
    sent_at: int
    channel_id: int | None
    person: int
    content: str
    has_zone: bool


def find_originals(db: Db, messages: dict[int, Message]) -> dict[int, Original]:
    """Find the original of each message that is a copy, under that message's key."""
    copies = [
        _Copy(key, message.sent_at, message.channel_id, message.author_id, message.content, message.has_zone)
        for key, message in messages.items()
        if message.author_id
    ]
    return _match(db, copies)


def remove_copies(db: Db, snowflakes: Collection[int]) -> None:
    """Remove the stored copies of these messages, which have just been stored, edited or deleted."""
    for start, stop in _list_periods_around(map(time_of, snowflakes)):
        _remove_copies_between(db, start, stop, just_stored=set(snowflakes))


def remove_all_copies(db: Db) -> int:
    """Remove every stored copy, and count those whose original had been withdrawn."""
    return _remove_copies_between(db, time_of(0), time_of((1 << 63) - 1), just_stored=())


def find_deleted_imports(db: Db, channel_id: int, shown: Collection[int], up_to: int) -> set[int]:
    """Find the imported messages that Discord has left out of a page, from the oldest that it has shown to `up_to`.

    One without a snowflake gets the lowest of its time, whose tombstone then finds it as a copy.
    """
    found = db.execute(
        """SELECT snowflake, sent_at FROM channels c CROSS JOIN messages m ON m.channel = c.id CROSS JOIN originals o
        ON o.id = m.id CROSS JOIN authors a ON a.id = m.author WHERE discord_id = ? AND sent_at BETWEEN ? AND ?
        AND NOT o.live AND (snowflake OR (has_zone AND user_id))""",
        (channel_id, time_of(min(shown)) + 1, time_of(up_to)),
    ).fetchall()
    times = {time_of(one) // unit * unit for one in shown for unit in (_SECOND_MS, _MINUTE_MS)}
    deleted = set()
    for snowflake, sent_at in found:
        if snowflake is None:
            if sent_at // _SECOND_MS * _SECOND_MS not in times:
                deleted.add(first_snowflake_at(sent_at))
        # An ID that does not agree with its message's time is some other program's.
        elif snowflake not in shown and snowflake <= up_to and abs(time_of(snowflake) - sent_at) < _SECOND_MS:
            deleted.add(snowflake)
    return deleted


def note_possible_copies(db: Db, stored: Iterable[tuple[int, int]]) -> None:
    """Remember where messages without a snowflake have been stored, each given as its time and its channel's row."""
    latest = {channel: sent_at for sent_at, channel in sorted(stored)}
    db.executemany("UPDATE channels SET copies_until = ?2 WHERE id = ?1 AND copies_until < ?2", latest.items())


def note_withdrawn(db: Db, message_rows: Iterable[int], replaced_at: int) -> None:
    """Remember the texts of stored messages from Discord that are about to be deleted, or replaced by an edit."""
    originals = _read_originals(db, f"o.id IN {to_sql_list(message_rows)}")
    db.executemany(ADD_WITHDRAWN, [(*all_but_row, replaced_at) for *all_but_row, _ in originals])


def _remove_copies_between(db: Db, start: int, stop: int, just_stored: Collection[int]) -> int:
    withdrawn = 0
    possible = fetch_column(
        db,
        """SELECT m.id AS value FROM channels c CROSS JOIN messages m ON m.channel = c.id CROSS JOIN originals o
        ON o.id = m.id CROSS JOIN authors a ON a.id = m.author WHERE copies_until >= ?1
        AND sent_at BETWEEN ?1 AND min(?2, copies_until) AND snowflake IS NULL AND user_id ORDER BY sent_at""",
        *(start, stop),
    )
    for first in range(0, len(possible), _COPIES_AT_ONCE):
        found = db.execute(
            f"""SELECT o.id, sent_at, c.discord_id, a.person, content, has_zone FROM {_STORED}
            WHERE o.id IN {to_sql_list(possible[first : first + _COPIES_AT_ONCE])}"""
        ).fetchall()
        originals = _match(db, [_Copy(*copy) for copy in found], just_stored)
        # The original takes the copy's place in its import, and so outlasts what the copy would have outlasted.
        db.executemany(
            "UPDATE originals SET import = (SELECT import FROM originals WHERE id = ?) WHERE id = ?",
            [(copy_row, original.row) for copy_row, original in originals.items() if original.row],
        )
        if originals:
            rows.remove(db, f"SELECT id AS value FROM originals WHERE id IN {to_sql_list(originals)}")
        withdrawn += sum(original.row is None for original in originals.values())
    return withdrawn


def _match(db: Db, copies: Sequence[_Copy], just_stored: Collection[int] | None = None) -> dict[int, Original]:
    """Find the originals of copies. If the copies are stored, `just_stored` lists the snowflakes that are new to them.

    What has stood beside a message is not removed on a guess at its zone: format 1 did not note if it named one.
    """

    def fits(copy: _Copy, bits: int, original: Original) -> bool:
        if original.row and just_stored is not None and original.snowflake not in just_stored:
            copy = copy._replace(has_zone=True)
        return _is_copy_of(copy, bits, original, original.snowflake in first_text_known)

    # Filed under what a change of zone keeps of a time, so that each copy is compared with few.
    candidates: dict[tuple[int | None, int, int], list[Original]] = defaultdict(list)
    originals = list(_find_originals_around(db, copies))
    first_text_known = {original.snowflake for original in originals if not original.edited}
    for original in originals:
        sent_at = time_of(original.snowflake)
        for day in range((sent_at - _WIDEST_ZONE_MS) // _DAY_MS, (sent_at + _WIDEST_ZONE_MS) // _DAY_MS + 1):
            candidates[original.person, day, sent_at % _ZONE_STEP_MS // _MINUTE_MS].append(original)
    matched = {}
    for copy in copies if candidates else ():
        when = (copy.sent_at // _DAY_MS, copy.sent_at % _ZONE_STEP_MS // _MINUTE_MS)
        nearby = [*candidates.get((copy.person, *when), ()), *candidates.get((None, *when), ())]
        bits = _hash_words(copy.content) if nearby else 0
        if fitting := [one for one in nearby if fits(copy, bits, one)]:
            matched[copy.key] = min(fitting, key=lambda original: abs(time_of(original.snowflake) - copy.sent_at))
    return matched


def _is_copy_of(copy: _Copy, bits: int, original: Original, first_text_known: bool) -> bool:
    precision = _SECOND_MS if copy.sent_at % _MINUTE_MS else _MINUTE_MS
    shift = (copy.sent_at // precision - time_of(original.snowflake) // precision) * precision
    if shift % _ZONE_STEP_MS or abs(shift) > (0 if copy.has_zone else _WIDEST_ZONE_MS):
        return False
    if original.channel_id is None:  # only the time is known, and a minute would fit too many
        return not shift and precision == _SECOND_MS
    if copy.channel_id not in (None, original.channel_id):
        return False
    if original.word_bits is not None:
        added_by_tags = bits & ~original.word_bits if original.has_tags else 0
        if bits == original.word_bits | added_by_tags:
            return True
    # Where the words cannot tell, the channel and the time have to: in any zone, if the first text was never seen.
    unsure_of_words = original.edited or original.word_bits is None
    return unsure_of_words and copy.channel_id is not None and not (shift and first_text_known)


def _find_originals_around(db: Db, copies: Sequence[_Copy]) -> Iterator[Original]:
    people = to_sql_list({copy.person for copy in copies})
    for start, stop in _list_periods_around(copy.sent_at for copy in copies):
        period = f"BETWEEN {first_snowflake_at(start)} AND {first_snowflake_at(stop)}"
        yield from _read_originals(db, f"snowflake {period} AND a.person IN {people}")
        withdrawn = f"""SELECT snowflake, channel_id, person, word_bits, has_tags, was_edited
            FROM withdrawn_texts WHERE snowflake {period}"""
        never_stored = f"""SELECT snowflake, channel_id FROM tombstones t WHERE snowflake {period}
            AND NOT EXISTS (SELECT 1 FROM withdrawn_texts WHERE snowflake = t.snowflake)"""
        yield from (Original(*found) for query in (withdrawn, never_stored) for found in db.execute(query).fetchall())


def _read_originals(db: Db, condition: str) -> Iterator[Original]:
    query = f"""SELECT snowflake, c.discord_id, a.person, content, edited_at, o.id FROM {_STORED}
        WHERE snowflake IS NOT NULL AND NOT a.erased AND {channels.NOT_ERASED} AND {condition}"""
    for snowflake, channel_id, person, content, edited_at, row in db.execute(query).fetchall():
        has_tags = _TAG.search(content) is not None
        yield Original(snowflake, channel_id, person, _hash_words(content), has_tags, bool(edited_at), row)


def _hash_words(text: str) -> int:
    words = _WORD.findall(_TAG.sub(r" \1\2 ", text))
    return sum({1 << zlib.crc32(word.encode()) % _WORD_BITS for word in words})


def _list_periods_around(times: Iterable[int]) -> list[tuple[int, int]]:
    """List the fewest periods that hold each of these times in every zone."""
    periods: list[tuple[int, int]] = []
    for time in sorted(times):
        start, stop = time - _WIDEST_ZONE_MS - _MINUTE_MS, time + _WIDEST_ZONE_MS + _MINUTE_MS
        if periods and start <= periods[-1][1]:
            start = periods.pop()[0]
        periods.append((start, stop))
    return periods
