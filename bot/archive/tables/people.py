"""Who wrote what: people, the names that they wrote under, and the nicks that are tied to members."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import NewType

from bot.archive.db.connection import Db, fetch_column, fetch_value, to_sql_list
from bot.records import Person
from bot.text.tokens import fold

# Identifies a member or an imported nick. Only `person_of` looks inside it: an account's ID is `Person.id`.
PersonKey = NewType("PersonKey", int)

_LAST_CHARACTER = "\U0010ffff"


def digest(text: str) -> int:
    """Hash a text to a negative 64-bit number, which no Discord ID can equal."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) // 2 - (1 << 63)


def key_of(person: Person) -> PersonKey:
    """Make a person's key. A nick's is a digest, so that an opt-out outlasts the erasure of the name."""
    return PersonKey(person.id or digest(fold(person.name)))


def person_of(key: PersonKey, name: str) -> Person:
    """Make the person that a key stands for, where nothing but the key was stored."""
    return Person(name, key if key > 0 else None)


def add_aliases(db: Db, aliases: Mapping[str, int]) -> None:
    """Tie nicks to members' IDs, for what is stored and for what is imported later."""
    pairs = [(key_of(Person(nick)), user_id) for nick, user_id in aliases.items()]
    db.executemany("INSERT OR REPLACE INTO aliases VALUES (?, ?)", pairs)
    db.execute("UPDATE authors SET person = a.person, user_id = a.person FROM aliases a WHERE authors.person = nick")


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


def find_everyone_named(db: Db, name: str) -> list[Person]:
    """Find by name among all authors, whoever may read their text: never for showing."""

    def find_authors(condition: str, *parameters: object) -> list[Person]:
        query = f"SELECT person, name, user_id FROM authors WHERE {condition} AND messages ORDER BY id"
        return list({key: Person(*person) for key, *person in db.execute(query, parameters).fetchall()}.values())

    # An account name settles whom to imitate, but not whom to erase if someone else shows that name.
    namesakes = find_authors("(handle = ?1 OR folded = ?1)", fold(name.removeprefix("@")))
    return namesakes if len(namesakes) > 1 else find_by_name(name, find_authors)


def resolve_nick(db: Db, nick: str) -> Person:
    """Return the member that a nick is tied to, or else the nick itself."""
    return Person(nick, fetch_value(db, "SELECT person FROM aliases WHERE nick = ?", key_of(Person(nick))))


def list_author_rows(db: Db, keys: Iterable[PersonKey]) -> list[int]:
    return fetch_column(db, f"SELECT id AS value FROM authors WHERE person IN {to_sql_list(keys)} AND NOT erased")
