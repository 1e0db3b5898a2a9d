"""Finds the messages that answer others, by reply links and by who spoke next."""

import json
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from bot.archive.db.connection import Db, fetch_rows

_MOST_REPLIES = 20  # to one message
_LINES_AHEAD = 8
_NAMED_WITHIN_MS = 10 * 60_000
_NEXT_WITHIN_MS = 2 * 60_000
_FEW_SPEAKERS = 3  # of the lines ahead


class Evidence(IntEnum):
    """How a message is known to answer another, the surest first."""

    REPLY = 0  # it links to the question
    NAMED = 1  # it opens with the asker's name or mention, and they have not spoken again
    NEXT = 2  # it is the very next line, and someone else's, where only a few are talking
    NEXT_IN_CROWD = 3  # likewise where many are, if it came at once


class Answer(NamedTuple):
    row: int
    evidence: Evidence


def find_answers(db: Db, rows: Iterable[int], usable: str) -> dict[int, list[Answer]]:
    """Find the answers to each of these messages that has any. `usable` is a test of `m`, which both ends must pass."""
    questions = f"""WITH q AS MATERIALIZED (
        SELECT m.id, m.channel, m.sent_at, coalesce(snowflake, source_id) AS message_id, person, user_id, name, handle
        FROM messages m CROSS JOIN originals o USING (id) CROSS JOIN authors a ON a.id = m.author
        WHERE m.id IN (SELECT value FROM json_each(?)) AND {usable})"""
    query = f"""{questions} SELECT q.id,
        (SELECT json_group_array(id) || '' FROM ({_REPLIES.format(usable=usable)})),
        (SELECT json_group_array(json_array(id, person, by_asker, is_reply, is_soon, names_asker)) || ''
            FROM ({_FOLLOWING.format(usable=usable)})) FROM q"""
    found = {}
    for row, replies, following in fetch_rows(db, 3, query, json.dumps(list(rows))):
        answers = [Answer(reply, Evidence.REPLY) for reply in json.loads(replies)]
        lines = json.loads(following)
        is_calm = len({person for _, person, *_ in lines}) <= _FEW_SPEAKERS
        for place, (line, _, by_asker, is_reply, is_soon, names_asker) in enumerate(lines):
            if by_asker:  # what follows answers that line
                break
            if not is_reply and names_asker:
                answers.append(Answer(line, Evidence.NAMED))
            elif not is_reply and place == 0 and (is_calm or is_soon):
                answers.append(Answer(line, Evidence.NEXT if is_calm else Evidence.NEXT_IN_CROWD))
        if answers:
            found[row] = answers
    return found


# Other programs number each channel's messages afresh, so a link holds only within a channel.
_REPLIES = f"""
    SELECT m.id FROM originals o CROSS JOIN messages m USING (id) CROSS JOIN authors a ON a.id = m.author
    CROSS JOIN channels here ON here.id = m.channel CROSS JOIN channels there ON there.id = q.channel
    WHERE o.reply_to = q.message_id
    AND coalesce(here.discord_id, here.name) = coalesce(there.discord_id, there.name)
    AND a.person != q.person AND {{usable}} LIMIT {_MOST_REPLIES}"""

_FOLLOWING = f"""
    SELECT m.id, a.person, a.person = q.person AS by_asker, o.reply_to IS NOT NULL AS is_reply,
        m.sent_at <= q.sent_at + {_NEXT_WITHIN_MS} AS is_soon,
        substr(ltrim(content, '@'), 1, length(q.name) + 1) COLLATE NOCASE IN (q.name || ':', q.name || ',')
        OR substr(ltrim(content, '@'), 1, length(q.handle) + 1) COLLATE NOCASE IN (q.handle || ':', q.handle || ',')
        OR instr(content, '<@' || q.user_id || '>') = 1 OR instr(content, '<@!' || q.user_id || '>') = 1 AS names_asker
    FROM messages m INDEXED BY messages_by_channel
    CROSS JOIN originals o USING (id) CROSS JOIN texts USING (id) CROSS JOIN authors a ON a.id = m.author
    WHERE q.sent_at AND m.channel = q.channel AND m.sent_at BETWEEN q.sent_at AND q.sent_at + {_NAMED_WITHIN_MS}
    AND (m.sent_at > q.sent_at OR m.id > q.id) AND {{usable}} ORDER BY m.sent_at, m.id LIMIT {_LINES_AHEAD}"""
