"""A server's scheduled posts."""

from datetime import datetime, timedelta

import msgspec
from msgspec import Struct

from bot.archive.db.connection import Db
from bot.archive.tables.people import PersonKey
from bot.timing import Timing

# A clock that is put back by less must not repeat a firing. A time that lies further ahead was simply wrong.
_CLOCK_CORRECTION = timedelta(days=1)


class Schedule(Struct, frozen=True):
    """A command that is posted at set times."""

    timing: Timing
    channel_id: int | None  # None for one made in the terminal, which never posts
    command: str
    creator: PersonKey  # and no name, which would outlast their erasure
    fired_at: datetime | None = None  # the last firing that was claimed, whether or not it posted
    heard_up_to: int = -1  # the time of the newest message that its last post could draw on
    skipped: str = ""  # why the last firing posted nothing


def list_schedules(db: Db) -> dict[int, Schedule]:
    found = db.execute("SELECT id, schedule FROM schedules ORDER BY id").fetchall()
    return {number: msgspec.json.decode(stored, type=Schedule) for number, stored in found}


def add(db: Db, schedule: Schedule) -> int:
    return db.execute("INSERT INTO schedules (schedule) VALUES (?)", (_encode(schedule),)).lastrowid or 0


def remove(db: Db, number: int) -> bool:
    return db.execute("DELETE FROM schedules WHERE id = ?", (number,)).rowcount > 0


def remove_all(db: Db) -> dict[int, Schedule]:
    """Remove every schedule, and return them."""
    removed = list_schedules(db)
    db.execute("DELETE FROM schedules")
    return removed


def update(db: Db, /, number: int, **changes: int | str | datetime) -> None:
    if schedule := list_schedules(db).get(number):
        changed = msgspec.structs.replace(schedule, **changes)
        db.execute("UPDATE schedules SET schedule = ? WHERE id = ?", (_encode(changed), number))


def claim(db: Db, number: int, now: datetime) -> Schedule | None:
    """Record a firing before it posts, so that no restart or second process can post it again."""
    schedule = list_schedules(db).get(number)
    if schedule is None:
        return None
    last = schedule.fired_at or schedule.timing.created
    if last <= now + _CLOCK_CORRECTION and schedule.timing.next_after(last) > now:
        return None
    update(db, number, fired_at=now)
    return schedule


def _encode(schedule: Schedule) -> str:
    return msgspec.json.encode(schedule).decode()
