"""Who wrote what, and what each person has agreed to."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from bot.archive.db.connection import Db, column, insert_many, listed, scalar
from bot.archive.tables import meta
from bot.records import Message, Person, well_formed
from bot.text.tokens import fold

_ALL_ALONG = 1
_LAST_CHARACTER = "\U0010ffff"


class Consent(NamedTuple):
    opted_in: int | None = None  # None until they choose, 0 for no; else _ALL_ALONG, or the time after which it holds
    erased_at: int | None = None
    mimic_off: bool = False
    banned: bool = False

    def allows_use(self, opt_in_server: bool) -> bool:
        return bool(self.opted_in) if opt_in_server or self.opted_in is not None else True

    def limits(self) -> list[int]:
        """Nothing that they sent up to any of these times may be added."""
        erased = [] if self.erased_at is None else [self.erased_at]
        return [*erased, self.opted_in] if self.opted_in and self.opted_in != _ALL_ALONG else erased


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
    """Read a person's choices. A nick is not imitated if a member of that name refuses, as it is probably theirs."""
    key = key_of(person)
    own = consents(db, [key]).get(key, Consent())
    if person.id:
        return own
    namesakes = """SELECT person AS value FROM member_names WHERE nick = ?1
        UNION SELECT person FROM authors WHERE (handle = ?2 OR folded = ?2) AND person > 0"""
    members = consents(db, column(db, namesakes, key, fold(person.name))).values()
    return own._replace(mimic_off=own.mimic_off or any(one.mimic_off or one.opted_in == 0 for one in members))


def note_names(db: Db, member: Person) -> None:
    """Keep digests of a member's names, so that their refusal of imitations covers nicks after an erasure too."""
    if member.id:
        stored = db.execute("SELECT name, handle FROM authors WHERE person = ?", (member.id,)).fetchall()
        names = {member.name, *(name for both in stored for name in both if name)}
        nicks = [(key_of(Person(well_formed(name))), member.id) for name in names]
        insert_many(db, "INSERT OR IGNORE INTO member_names", nicks)


def set_consent(db: Db, /, key: int, **changes: bool | int | None) -> None:
    changed = consents(db, [key]).get(key, Consent())._asdict() | changes
    db.execute("INSERT OR REPLACE INTO consents VALUES (?, ?, ?, ?, ?)", (key, *changed.values()))


def opt_in(db: Db, key: int, now: int) -> None:
    """Agreeing does not reach back to a time when they had not."""
    before = consents(db, [key]).get(key, Consent())
    out_until = now - 1
    if before.allows_use(meta.settings(db).opt_in):
        set_consent(db, key, opted_in=before.opted_in or _ALL_ALONG)
    elif before.opted_in is None:
        set_consent(db, key, opted_in=out_until)
    else:  # after an opt-out nothing of theirs is kept, so what an alias brings from that time goes too
        set_consent(db, key, opted_in=out_until, erased_at=out_until)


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


def find_by_name(name: str, find_authors: Callable[..., list[Person]]) -> list[Person]:
    """Find who a typed name means: by account name, which nobody can copy, then display name, then first name.

    `find_authors` takes a condition on `authors` and its parameters, and decides who can be found at all.
    """
    for spelling in dict.fromkeys([name, name.removeprefix("@")]):
        folded = fold(spelling)
        found = (
            find_authors("handle = ?", folded)
            or find_authors("folded = ?", folded)
            or find_authors("folded BETWEEN ? AND ?", f"{folded} ", f"{folded} {_LAST_CHARACTER}")
        )
        if found:
            return [person for person in found if person.name == spelling] or found
    return []


def everyone_named(db: Db, name: str) -> list[Person]:
    """Find by name among all authors, whoever may read their text: never for showing."""

    def find_authors(condition: str, *parameters: object) -> list[Person]:
        query = f"SELECT person, name FROM authors WHERE {condition} AND messages ORDER BY id"
        return [person_of(key, latest) for key, latest in dict(db.execute(query, parameters).fetchall()).items()]

    # An account name settles whom to imitate, but not whom to erase if someone else shows that name.
    namesakes = find_authors("(handle = ?1 OR folded = ?1)", fold(name.removeprefix("@")))
    return namesakes if len(namesakes) > 1 else find_by_name(name, find_authors)


def behind_nick(db: Db, nick: str) -> Person:
    return Person(nick, scalar(db, "SELECT person FROM aliases WHERE nick = ?", key_of(Person(nick))))


def author_rows(db: Db, keys: Iterable[int]) -> list[int]:
    return column(db, f"SELECT id AS value FROM authors WHERE person IN {listed(keys)}")


class Admission:
    """Decides, for one batch, whose messages may be stored and under which author's row."""

    def __init__(self, db: Db, messages: Iterable[Message], new_aliases: Mapping[str, int]) -> None:
        self._db = db
        self._handles = {(message.author, message.author_id): message.handle for message in messages}
        self._own_keys = own = {author: key_of(Person(*author)) for author in self._handles}
        aliases = dict(db.execute(f"SELECT * FROM aliases WHERE nick IN {listed(own.values())}").fetchall())
        aliases |= {key_of(Person(nick)): user_id for nick, user_id in new_aliases.items()}
        self._keys = {author: aliases.get(key, key) for author, key in own.items()}
        known = consents(db, {*own.values(), *aliases.values()})
        self._erased_ahead = set(db.execute(f"SELECT * FROM erased_ahead WHERE person IN {listed(known)}"))
        opt_in_server = meta.settings(db).opt_in
        # Each restricted author's messages count only if they were sent after this time.
        self.not_before: dict[tuple[str, int | None], float] = {}
        for author, key in self._keys.items() if known or opt_in_server else ():
            as_member, as_nick = known.get(key, Consent()), known.get(own[author], Consent())
            limits = as_member.limits() + as_nick.limits()
            if not (as_member.allows_use(opt_in_server) and as_nick.allows_use(False)):
                self.not_before[author] = float("inf")
            elif limits:
                self.not_before[author] = max(limits)

    def admits(self, message: Message) -> bool:
        author = (message.author, message.author_id)
        if author not in self.not_before:
            return True
        erased = {(key, message.sent_at) for key in (self._keys[author], self._own_keys[author])} & self._erased_ahead
        return message.sent_at > self.not_before[author] and not erased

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
