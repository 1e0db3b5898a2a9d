"""What has been deleted or erased but is still in the file, because the writer is busy. A view leaves it out."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.archive.db.connection import Db, fetch_column
from bot.archive.tables.channels import Channel
from bot.archive.tables.people import PersonKey
from bot.records import time_of

DELETED = (1 << 63) - 1  # as `Withdrawal.edited_before`: every version of the message
_MINUTE_MS = 60_000


class Withdrawal(NamedTuple):
    """A message that was deleted or edited on Discord."""

    channel_id: int
    snowflake: int
    edited_before: int  # versions from this time on stay


@dataclass(frozen=True)
class Withheld:
    """People, channels with their threads, and single messages. `|` joins two of these."""

    people: frozenset[PersonKey] = frozenset()
    channel_ids: frozenset[int] = frozenset()
    channel_rows: frozenset[int] = frozenset()
    withdrawals: Sequence[Withdrawal] = ()

    def __or__(self, other: "Withheld") -> "Withheld":
        return Withheld(
            self.people | other.people,
            self.channel_ids | other.channel_ids,
            self.channel_rows | other.channel_rows,
            [*self.withdrawals, *other.withdrawals],
        )

    def covers(self, channel: Channel) -> bool:
        return channel.row in self.channel_rows or not self.channel_ids.isdisjoint(
            (channel.discord_id, channel.parent_id)
        )

    def find_message_rows(self, db: Db) -> list[int]:
        """Find the withdrawn messages, and whatever may be an export's copy of one: see `duplicates`."""
        if not self.withdrawals:
            return []
        query = f"""WITH w (channel_id, snowflake, edited_before, minute) AS MATERIALIZED (
                SELECT {", ".join(f"json_extract(value, '$[{index}]')" for index in range(4))} FROM json_each(?))
            SELECT id AS value FROM w CROSS JOIN originals USING (snowflake) WHERE edited_at < edited_before
            UNION SELECT m.id FROM w CROSS JOIN channels c ON c.discord_id = channel_id AND copies_until >= minute
            CROSS JOIN messages m ON m.channel = c.id AND sent_at BETWEEN minute AND minute + {_MINUTE_MS - 1}
            CROSS JOIN originals o ON o.id = m.id WHERE o.snowflake IS NULL"""
        rows = [(*one, time_of(one.snowflake) // _MINUTE_MS * _MINUTE_MS) for one in self.withdrawals]
        return fetch_column(db, query, json.dumps(rows))


NOTHING = Withheld()
