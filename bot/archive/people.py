"""Who wrote what, and what each person has agreed to."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.archive import meta
from bot.archive.connection import Db, column, listed
from bot.records import Message, Person
from bot.text.tokens import fold


class Consent(NamedTuple):
    opted_in: bool | None = None  # None until they choose
    erased_at: int | None = None
    mimic_off: bool = False
    banned: bool = False

    def allows_use(self, opt_in_server: bool) -> bool:
        return bool(self.opted_in) if opt_in_server or self.opted_in is not None else True


def digest(text: str) -> int:
    """A negative 64-bit number, which no Discord ID can equal."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) // 2 - (1 << 63)


def key_of(person: Person) -> int:
    """Nicks are kept as digests, so that an opt-out outlasts the erasure of the name."""
    return person.id or digest(fold(person.name))


def person_of(key: int, name: str) -> Person:
    return Person(name, key if key > 0 else None)


def consents(db: Db, keys: Iterable[int]) -> dict[int, Consent]:
    found = db.execute(f"SELECT * FROM consents WHERE person IN {listed(keys)}")
    return {key: Consent(*rest) for key, *rest in found}


def consent(db: Db, person: Person) -> Consent:
    key = key_of(person)
    return consents(db, [key]).get(key, Consent())


def set_consent(db: Db, /, key: int, **changes: bool | int | None) -> None:
    changed = consents(db, [key]).get(key, Consent())._asdict() | changes
    db.execute("INSERT OR REPLACE INTO consents VALUES (?, ?, ?, ?, ?)", (key, *changed.values()))


def set_banned(db: Db, banned: Mapping[int, bool], *, complete: bool = False) -> None:
    """With `complete`, nobody else is banned."""
    if complete:
        db.execute("UPDATE consents SET banned = 0 WHERE banned")
    for user_id, is_banned in banned.items():
        set_consent(db, user_id, banned=is_banned)


def add_aliases(db: Db, aliases: Mapping[str, int]) -> None:
    for nick, user_id in aliases.items():
        pair = (key_of(Person(nick)), user_id)
        db.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?)", pair)
        db.execute("UPDATE authors SET person = ?2 WHERE person = ?1", pair)


def author_rows(db: Db, keys: Iterable[int]) -> list[int]:
    return column(db, f"SELECT id AS value FROM authors WHERE person IN {listed(keys)}")


class Admission:
    """Decides, for one batch, whose messages may be stored and under which author's row."""

    def __init__(self, db: Db, messages: Iterable[Message], new_aliases: Mapping[str, int]) -> None:
        self._db = db
        self._handles = {(message.author, message.author_id): message.handle for message in messages}
        own = {author: key_of(Person(*author)) for author in self._handles}
        aliases = dict(db.execute(f"SELECT * FROM aliases WHERE nick IN {listed(own.values())}").fetchall())
        aliases |= {key_of(Person(nick)): user_id for nick, user_id in new_aliases.items()}
        self._keys = {author: aliases.get(key, key) for author, key in own.items()}
        known = consents(db, {*own.values(), *aliases.values()})
        opt_in_server = meta.settings(db).opt_in
        # Each restricted author's messages count only if they were sent after this time.
        self.not_before: dict[tuple[str, int | None], float] = {}
        for author, key in self._keys.items() if known or opt_in_server else ():
            as_member, as_nick = known.get(key, Consent()), known.get(own[author], Consent())
            erased = [entry.erased_at for entry in (as_member, as_nick) if entry.erased_at is not None]
            if not (as_member.allows_use(opt_in_server) and as_nick.allows_use(False)):
                self.not_before[author] = float("inf")
            elif erased:
                self.not_before[author] = max(erased)

    def rows(self, messages: Iterable[Message]) -> dict[tuple[str, int | None], int]:
        """The row of each of these messages' authors, made if need be."""
        wanted = {(message.author, message.author_id): None for message in messages}
        keys = listed({self._keys[author] for author in wanted})
        found = self._db.execute(f"SELECT person, name, id FROM authors WHERE person IN {keys}")
        stored = {(key, name): row for key, name, row in found}
        for author in wanted:
            identity = (self._keys[author], author[0])
            if identity not in stored:
                stored[identity] = self._db.execute(
                    "INSERT INTO authors (person, name, folded, handle) VALUES (?, ?, ?, ?)",
                    (*identity, fold(author[0]), self._handles[author]),
                ).lastrowid
        return {author: stored[self._keys[author], author[0]] for author in wanted}
