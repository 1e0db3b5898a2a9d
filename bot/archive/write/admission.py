"""Decides, for one batch of messages, whose may be stored and under which author's row."""

import math
from collections.abc import Iterable, Mapping

from bot.archive.db.connection import Db, to_sql_list
from bot.archive.tables import meta
from bot.archive.tables.consents import Consent, get_consents, note_names
from bot.archive.tables.people import key_of
from bot.records import Message, Person
from bot.text.tokens import fold

Author = tuple[str, int | None]  # a message's `author` and `author_id`


class Admission:
    """The consents of a batch's authors. `new_aliases` count as if they were stored already."""

    def __init__(self, db: Db, messages: Iterable[Message], new_aliases: Mapping[str, int]) -> None:
        self._db = db
        self._handles = {(message.author, message.author_id): message.handle for message in messages}
        self._own_keys = own = {author: key_of(Person(*author)) for author in self._handles}
        aliases = dict(db.execute(f"SELECT * FROM aliases WHERE nick IN {to_sql_list(own.values())}").fetchall())
        aliases |= {key_of(Person(nick)): user_id for nick, user_id in new_aliases.items()}
        self._user_ids = {author: aliases.get(key, author[1]) for author, key in own.items()}
        self._keys = {author: aliases.get(key, key) for author, key in own.items()}
        known = get_consents(db, {*own.values(), *aliases.values()})
        self._erased_ahead = set(db.execute(f"SELECT * FROM erased_ahead WHERE person IN {to_sql_list(known)}"))
        opt_in_server = meta.get_settings(db).opt_in
        # Each restricted author's messages count only if they were sent after this time.
        self.not_before: dict[Author, float] = {}
        for author, key in self._keys.items() if known or opt_in_server else ():
            as_member, as_nick = known.get(key, Consent()), known.get(own[author], Consent())
            limits = [at for one in (as_member, as_nick) for at in (one.erased_at, one.opted_in_at) if at is not None]
            if not as_member.allows_use(opt_in_server) or as_nick.opted_out:
                self.not_before[author] = math.inf
            elif limits:
                self.not_before[author] = max(limits)
            if as_member.refuses_imitation:  # they may have taken a new name since
                note_names(db, Person(*author), self._handles[author])

    def admits(self, message: Message) -> bool:
        """Return whether a message may be stored."""
        author = (message.author, message.author_id)
        if author not in self.not_before:
            return True
        erased = {(key, message.sent_at) for key in (self._keys[author], self._own_keys[author])} & self._erased_ahead
        return message.sent_at > self.not_before[author] and not erased

    def make_author_rows(self, messages: Iterable[Message]) -> dict[Author, int]:
        """Find or make the row of each of these messages' authors."""
        wanted = {(message.author, message.author_id): None for message in messages}
        keys = to_sql_list({self._keys[author] for author in wanted})
        found = self._db.execute(f"SELECT person, name, id FROM authors WHERE person IN {keys} AND NOT erased")
        stored = {(key, name): row for key, name, row in found}
        for author in wanted:
            identity = (self._keys[author], author[0])
            if identity not in stored:
                stored[identity] = self._db.execute(
                    "INSERT INTO authors (person, name, folded, handle, user_id) VALUES (?, ?, ?, ?, ?)",
                    (*identity, fold(author[0]), self._handles[author], self._user_ids[author]),
                ).lastrowid
        return {author: stored[self._keys[author], author[0]] for author in wanted}
