"""What each person has agreed to, and whether they are banned."""

import time
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from bot.archive.db.connection import Db, fetch_column, insert_many, to_sql_list
from bot.archive.tables import meta
from bot.archive.tables.people import PersonKey, key_of
from bot.records import Person, well_formed
from bot.text.tokens import fold

_CLOCK_ERROR_MS = 3_600_000


class Consent(NamedTuple):
    """One person's choices. The fields are in the order of the table's columns."""

    opted_in: bool | None = None  # None until they choose
    erased_at: int | None = None  # nothing that they sent up to then is stored again
    mimic_off: bool = False
    banned: bool = False
    opted_in_at: int | None = None  # they were out until then; None if they never were

    @property
    def opted_out(self) -> bool:
        return self.opted_in is not None and not self.opted_in

    @property
    def refuses_imitation(self) -> bool:
        return bool(self.mimic_off) or self.opted_out

    def allows_use(self, opt_in_server: bool) -> bool:
        return bool(self.opted_in) if opt_in_server else not self.opted_out


def get_consents(db: Db, keys: Iterable[PersonKey]) -> dict[PersonKey, Consent]:
    """Read the choices of those of these people who have made any."""
    found = db.execute(f"SELECT * FROM consents WHERE person IN {to_sql_list(keys)}")
    return {key: Consent(*rest) for key, *rest in found}


def get_consent(db: Db, person: Person) -> Consent:
    """Read a person's choices. A nick is not imitated if it answers to the name of a member who refuses."""
    key = key_of(person)
    own = get_consents(db, [key]).get(key, Consent())
    if person.id:
        return own
    namesakes = """SELECT person AS value FROM member_names WHERE nick = ?1
        UNION SELECT person FROM authors WHERE (handle = ?2 OR folded = ?2) AND user_id"""
    names = {person.name, person.name.partition(" ")[0]}  # as `find_by_name` takes them
    members = [member for name in names for member in fetch_column(db, namesakes, key_of(Person(name)), fold(name))]
    refused = any(one.refuses_imitation for one in get_consents(db, members).values())
    return own._replace(mimic_off=own.mimic_off or refused)


def note_names(db: Db, member: Person, handle: str | None = None) -> None:
    """Keep digests of a member's names, so that their refusal of imitations covers nicks after an erasure too."""
    if member.id:
        stored = db.execute("SELECT name, handle FROM authors WHERE person = ?", (member.id,)).fetchall()
        names = {name for both in [(member.name, handle), *stored] for name in both if name}
        nicks = [(key_of(Person(well_formed(name))), member.id) for name in names]
        insert_many(db, "INSERT OR IGNORE INTO member_names", nicks)


def set_consent(db: Db, /, key: PersonKey, **changes: Any) -> None:
    """Change some fields of a person's `Consent`."""
    changed = get_consents(db, [key]).get(key, Consent())._replace(**changes)
    db.execute("INSERT OR REPLACE INTO consents VALUES (?, ?, ?, ?, ?, ?)", (key, *changed))


def opt_in(db: Db, key: PersonKey, now_ms: int) -> None:
    """Record that someone agrees, which does not reach back to a time when they had not."""
    before = get_consents(db, [key]).get(key, Consent())
    set_consent(db, key, opted_in=True)
    if not before.allows_use(meta.get_settings(db).opt_in):
        set_consent(db, key, opted_in_at=now_ms - 1)
    if before.opted_out:  # nothing of theirs is kept, so what an alias brings from that time goes too
        set_consent(db, key, erased_at=now_ms - 1)


def correct_times(db: Db, discord_now_ms: int) -> None:
    """Bring back the times that a clock noted while it was ahead, which would keep people out until then.

    This machine's clock and Discord's must agree on that, or a clock that is behind would let erased text return.
    """
    for name in ("erased_at", "opted_in_at"):
        ahead = max(discord_now_ms, time.time() * 1000) + _CLOCK_ERROR_MS
        db.execute(f"UPDATE consents SET {name} = ? WHERE {name} > ?", (discord_now_ms - 1, ahead))


def set_banned(db: Db, banned: Mapping[int, bool], *, complete: bool = False) -> None:
    """Record whether members are banned, by their IDs. With `complete`, nobody else is."""
    if complete:
        db.execute("UPDATE consents SET banned = 0 WHERE banned")
    for user_id, is_banned in banned.items():
        set_consent(db, key_of(Person("", user_id)), banned=is_banned)
