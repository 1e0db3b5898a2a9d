"""The one way to read messages for a reply. It cannot be had without an audience."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import wraps
from itertools import filterfalse
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np
from msgspec.structs import replace

from bot.archive.db.connection import Db, fetch_column, fetch_rows, fetch_value, to_sql_list, transaction
from bot.archive.read import export
from bot.archive.read.answers import Answer, find_answers
from bot.archive.read.read_set import Quoted, ReadSet
from bot.archive.read.selection import USUAL_WINDOWS, Counts, Query, Sample, Selection, write_channel_test
from bot.archive.read.withheld import NOTHING, Withheld
from bot.archive.tables import consents, meta, people, post_sources, search
from bot.archive.tables.channels import ERASED, Channel, list_channels
from bot.archive.tables.consents import Consent
from bot.archive.tables.people import PersonKey
from bot.archive.tables.spans import Span
from bot.records import Message, Person
from bot.settings import Settings
from bot.text.tokens import fold

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Audience = Callable[[Channel], bool]  # may this channel's text be shown to those who will see the reply?

_LAST_CHARACTER = "\U0010ffff"
_MOST_TERMS = 2000
_COUNTING_WINDOWS = 1024  # people write in bursts, which a few wide windows would miss
_NO_LIMIT = -1
_GONE = Quoted(0, None)  # stands for a quoted message that could no longer be read


class Speaker(NamedTuple):
    person: Person
    key: PersonKey


class Authorship(NamedTuple):
    person: Person
    sent_at: int


def _one_read(
    method: Callable[Concatenate["View", Arguments], Result],
) -> Callable[Concatenate["View", Arguments], Result]:
    """Run a method of `View` on one snapshot, under the rules that hold in that snapshot."""

    @wraps(method)
    def read(view: "View", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if view._db.in_transaction:
            return method(view, *args, **kwargs)
        with transaction(view._db, "DEFERRED"):
            view._update_rules()
            return method(view, *args, **kwargs)

    return read


class View:
    """What one audience may read, less the text of those who are banned or have not agreed.

    Each method is one short read, so two calls may see different states of the archive. `channels`, `settings` and
    `blocklist` are as of the latest call.
    """

    def __init__(
        self,
        db: Db,
        audience_under: Callable[[Settings], Audience],
        read_set: ReadSet | None = None,
        withheld: Withheld = NOTHING,
    ) -> None:
        """What is read through the view is noted in `read_set`."""
        self._withheld = withheld
        self._db = db
        self._audience_under = audience_under
        self._data_version = None
        self.read_set = read_set or ReadSet()
        with nullcontext() if db.in_transaction else transaction(db, "DEFERRED"):
            self._update_rules()

    def _update_rules(self) -> None:
        """Work out what is usable, again if anything has been written: rows of channels and authors come and go."""
        data_version = fetch_value(self._db, "PRAGMA data_version")  # this also begins the snapshot
        if data_version == self._data_version:
            return
        self._stored = list_channels(self._db, with_erased=True)
        self.settings = meta.get_settings(self._db)
        allowed = filter(self._audience_under(self.settings), (one for one in self._stored if one.kind != ERASED))
        self.channels = list(allowed if self._withheld is NOTHING else filterfalse(self._withheld.covers, allowed))
        self.blocklist = self.settings.blocklist
        self._exceptions = self._list_excepted_authors()
        self._usable_authors = self._write_author_test()
        self._usable_rows = self._write_row_test()
        tests = [self._usable_authors, write_channel_test(self.channels, self._stored), self._usable_rows]
        self._usable = " AND ".join(filter(None, tests))
        self.read_set.settings = self.read_set.settings or self.settings
        self.read_set.channels.update(channel.row for channel in self.channels)
        self._counted: dict[tuple[str, str], int] = {}
        self._data_version = data_version

    @_one_read
    def still_holds(self, read_set: ReadSet) -> bool:
        """Return whether all that an earlier view gave out may still be shown, and is as it was."""
        lost = read_set.channels.difference(channel.row for channel in self.channels)
        if read_set.exact:  # an emptied channel then matters only if it was quoted
            lost.intersection_update(channel.row for channel in self._stored)
        if lost or _drop_notes(read_set.settings or self.settings) != _drop_notes(self.settings):
            return False
        named = f"person IN {to_sql_list(read_set.people)}"
        return (
            all(consents.get_consent(self._db, one) == consent for one, consent in read_set.consents.items())
            and len(self._find_people(named, limit=_NO_LIMIT)) == len(read_set.people)
            and _digest(self.messages(read_set.messages)) == read_set.messages
        )

    def narrow_read_set(self, rows: Iterable[int]) -> None:
        """Note that the reply's words come from these messages alone, so that deleting another spoils nothing."""
        wanted = dict.fromkeys(rows)
        self.messages(wanted.keys() - self.read_set.messages.keys())
        # As each was first read: one that has changed since then must fail the check.
        self.read_set.messages = {row: self.read_set.messages.get(row, _GONE) for row in wanted}
        self.read_set.exact = True

    def tokens(self, selection: Selection, budget: int, rng: np.random.Generator) -> bytes:
        return self.sample(selection, budget, rng).tokens

    @_one_read
    def sample(
        self, selection: Selection, budget: int, rng: np.random.Generator, windows: int = USUAL_WINDOWS
    ) -> Sample:
        """Fetch the packed tokens of a selection or, if it has more than the budget, of a sample of it."""
        return self._build_query(selection, windows).sample(budget, rng)

    @_one_read
    def first_tokens(self, selection: Selection, messages: int) -> bytes:
        return self._build_query(selection).first_tokens(messages)

    @_one_read
    def count(self, selection: Selection, limit: int) -> int:
        return self._build_query(selection).count(limit)

    @_one_read
    def count_by_person(self, selection: Selection, may_sample: bool = False) -> Counts:
        return self._build_query(selection, _COUNTING_WINDOWS).count_by_person(may_sample)

    @_one_read
    def count_by_channel(self) -> dict[int, int]:
        """Count the usable messages in each usable channel, by its row."""
        query = (
            f"SELECT channel, count(*) FROM messages WHERE author IN {to_sql_list(self._exceptions)} GROUP BY +channel"
        )
        theirs = Counter(dict(fetch_rows(self._db, 2, query)))
        query = f"""SELECT channel, count(*) FROM ignored_messages CROSS JOIN messages m USING (id)
            WHERE {self._usable_authors or 1} GROUP BY channel"""
        ignored = Counter(dict(fetch_rows(self._db, 2, query)))
        if self.settings.opt_in:
            return {one.row: theirs[one.row] - ignored[one.row] for one in self.channels}
        return {one.row: one.messages - theirs[one.row] - ignored[one.row] for one in self.channels}

    @_one_read
    def recent_tokens(self, selection: Selection, messages: int) -> bytes:
        """Fetch the tokens of the latest messages, whatever their terms."""
        return self._build_query(selection).newest_tokens(messages)

    @_one_read
    def recent_speakers(self, selection: Selection, messages: int) -> list[Speaker]:
        """List who wrote each of the latest messages, oldest first, under the name they used last."""
        return self._name_authors([author for _, _, author in self._build_query(selection).list_newest(messages)])

    @_one_read
    def count_busiest(self, selection: Selection, messages: int, wanted: int) -> dict[Speaker, int]:
        """Count the latest messages of those few who wrote most of them, the busiest first."""
        authors = [author for _, _, author in self._build_query(selection).list_newest(messages)]
        query = f"SELECT id, person FROM authors WHERE id IN {to_sql_list(set(authors))}"
        key_of = dict(fetch_rows(self._db, 2, query))
        busiest = dict(Counter(map(key_of.__getitem__, authors)).most_common(wanted))
        # Only they are named, since each name is checked again before a reply is posted.
        named = {one.key: one for one in self._name_authors([row for row in authors if key_of[row] in busiest])}
        return {named[key]: count for key, count in busiest.items()}

    @_one_read
    def find_authors(self, rows: Iterable[int]) -> dict[int, Authorship]:
        """Find who wrote each of these messages and when, which is far quicker than reading them."""
        query = f"""SELECT m.sent_at, m.id, m.author FROM json_each(?) j
            CROSS JOIN messages m ON m.id = j.value WHERE {self._usable}"""
        found = sorted(fetch_rows(self._db, 3, query, json.dumps(list(rows))))
        speakers = self._name_authors([author for _, _, author in found])
        return {row: Authorship(one.person, sent_at) for (sent_at, row, _), one in zip(found, speakers, strict=True)}

    @_one_read
    def latest_time(self, selection: Selection, up_to: int) -> int | None:
        """Find when the latest message up to a time was sent."""
        newest = self._build_query(selection).list_newest(1, up_to)
        return newest[0][0] if newest else None

    @_one_read
    def messages(self, rows: Iterable[int]) -> dict[int, Message]:
        """Read those of these messages that are usable, by row."""
        # The rows are a parameter, since preparing the statement anew takes as long as reading several.
        clauses = f"WHERE m.id IN (SELECT value FROM json_each(?)) AND {self._usable}"
        found = export.read_where(self._db, clauses, json.dumps([*map(int, rows)]))
        self.read_set.messages = _digest(found) | self.read_set.messages
        return found

    @_one_read
    def answers(self, rows: Iterable[int]) -> dict[int, list[Answer]]:
        """Find, for each of up to a few hundred messages, those by other people that answer it."""
        return find_answers(self._db, rows, self._usable)

    @_one_read
    def recent_spans(self) -> list[Span]:
        """List the spans that the server's latest replies were made of, oldest first."""
        # A span is deleted with its message, so where all is usable the messages need not be looked up.
        hides_some = self._usable_authors or self._usable_rows or len(self.channels) < len(self._stored)
        usable = f"CROSS JOIN messages m ON m.id = message WHERE {self._usable}" if hides_some else ""
        query = f"SELECT message, start, stop FROM used_spans s {usable} ORDER BY s.id"
        return [*map(tuple, fetch_rows(self._db, 3, query))]

    @_one_read
    def post_sources(self, post_id: int) -> post_sources.PostSources:
        """Find where a post's stretches came from. Their words are still read through `messages`."""
        return post_sources.find(self._db, post_id)

    @_one_read
    def list_names(self, among: Iterable[int] | None = None) -> list[tuple[int, str]]:
        """List each person's key beside each name, and account name, under which they wrote usable text."""
        chosen = "messages" if among is None else f"person IN {to_sql_list(among)}"
        query = f"""SELECT person, name, handle FROM authors a WHERE {chosen} AND EXISTS (
            SELECT 1 FROM messages m INDEXED BY messages_by_author WHERE m.author = a.id AND {self._usable})"""
        return [(key, name) for key, *names in fetch_rows(self._db, 3, query) for name in names if name]

    @_one_read
    def people_named(self, name: str) -> list[Person]:
        return people.find_by_name(name, self._find_people)

    @_one_read
    def people_starting(self, start: str, limit: int) -> list[Person]:
        return self._find_people("folded BETWEEN ? AND ?", fold(start), fold(start) + _LAST_CHARACTER, limit=limit)

    @_one_read
    def person(self, user_id: int) -> Person | None:
        return next(iter(self._find_people("person = ?", user_id)), None)

    @_one_read
    def has_text_by(self, person: Person) -> bool:
        return bool(self._find_people("person = ?", people.key_of(person), limit=1))

    @_one_read
    def consent(self, person: Person) -> Consent:
        consent = consents.get_consent(self._db, person)
        self.read_set.consents.setdefault(person, consent)
        return consent

    @_one_read
    def terms_starting(self, prefix: str) -> list[str]:
        """List the terms with a prefix, from the whole index: fit only for building a selection, never for showing."""
        return search.list_terms(self._db, prefix, _MOST_TERMS)

    def _name_authors(self, authors: Sequence[int]) -> list[Speaker]:
        """Turn rows of `authors` into people, each under the last of their names among these."""
        query = f"SELECT id, person, name, user_id FROM authors WHERE id IN {to_sql_list(set(authors))}"
        details = {row: (key, Person(name, user_id)) for row, key, name, user_id in fetch_rows(self._db, 4, query)}
        names = dict(details[author] for author in authors)
        speakers = {key: Speaker(person, key) for key, person in names.items()}
        self.read_set.people.update(speakers)
        return [speakers[details[author][0]] for author in authors]

    def _list_excepted_authors(self) -> list[int]:
        """List the rows of those whose text is left out or, on an opt-in server, of those whose text is used."""
        query = "SELECT id AS value FROM consents CROSS JOIN authors USING (person) WHERE "
        keys = to_sql_list(self._withheld.people | self.settings.ignored_people)
        out = f"SELECT id FROM authors WHERE erased UNION SELECT id FROM authors WHERE person IN {keys}"
        if self.settings.opt_in:
            return fetch_column(self._db, f"{query} opted_in AND NOT banned AND id NOT IN ({out})")
        return fetch_column(self._db, f"{query} banned OR NOT opted_in UNION {out}")

    def _write_author_test(self) -> str:
        """Write a test of a message's author, which is empty where everyone's text may be used."""
        if self.settings.opt_in:
            return f"+m.author IN {to_sql_list(self._exceptions)}"
        return f"+m.author NOT IN {to_sql_list(self._exceptions)}" if self._exceptions else ""

    def _write_row_test(self) -> str:
        """Write a test that leaves out single messages, which is empty if none is ignored or withdrawn."""
        tests = ["+m.id NOT IN ignored_messages"] if self.settings.ignored_starts else []
        if withdrawn := self._withheld.find_message_rows(self._db):
            tests.append(f"+m.id NOT IN {to_sql_list(withdrawn)}")
        return " AND ".join(tests)

    def _find_people(self, condition: str, *parameters: object, limit: int = 25) -> list[Person]:
        query = f"""SELECT person, name, user_id FROM authors a WHERE {condition} AND EXISTS (
            SELECT 1 FROM messages m INDEXED BY messages_by_author WHERE m.author = a.id AND {self._usable}
        ) ORDER BY id DESC LIMIT {limit:d}"""
        found = fetch_rows(self._db, 3, query, *parameters)
        self.read_set.people.update(key for key, _, _ in found)
        return list({key: Person(name, user_id) for key, name, user_id in reversed(found)}.values())

    def _build_query(self, selection: Selection, windows: int = USUAL_WINDOWS) -> Query:
        tests = self._usable_authors, self._usable_rows
        return Query(self._db, selection, self.channels, self._stored, *tests, windows, self._counted)


def _digest(messages: dict[int, Message]) -> dict[int, Quoted]:
    return {row: Quoted(hash(message.content), message.author_id) for row, message in messages.items()}


def _drop_notes(settings: Settings) -> Settings:
    """Leave out the bot's own notes, which change by themselves."""
    return replace(settings, greeted=False, rambled=False, progress=None, removed_at_seconds=0)
