"""Turns a choice of messages into SQL that starts from its smallest side, and samples it if it is large.

SQLite cannot know how many messages an author or a word has, but the running totals and a bounded count can tell. So
the way in is chosen here, from the search index, an author's index, a channel's index and the whole table. Whichever
it is, every other test is applied as a filter.

Take `!mimic ada about goose in:#pond`, where Ada has 3,000 messages and #pond 40,000. Ada is the smaller side, so
the hits for "goose" are counted, but only up to 3,000. If there are fewer, the query starts from them and tests author
and channel. If there are more, it starts from Ada's rows, and tests the channel and whether the tokens hold "goose".

A selection that is over its budget is read through evenly spaced windows of rows, which cover the whole history.
"""

import io
import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bot.archive.db.connection import Db, fetch_column, fetch_rows, fetch_value, to_sql_list
from bot.archive.read.block_filter import BlockFilter
from bot.archive.tables import blocks, search
from bot.archive.tables import rows as message_rows
from bot.archive.tables.channels import Channel
from bot.archive.tables.people import PersonKey
from bot.text.kinds import PADDING

# Reading a row through a lookup costs about as much as this many rows read in order.
_LOOKUP_COST = 6
_BLOCK_GAIN = 8  # so many messages are read from blocks in the time that one hit is looked up
_BY_AUTHOR = "messages m INDEXED BY messages_by_author"
_BY_CHANNEL = "messages m INDEXED BY messages_by_channel"
_WHOLE_TABLE = "messages m NOT INDEXED"
_EARLIEST = -(1 << 62)
_CONCATENATED = "CAST(group_concat(m.tokens || '', '') AS BLOB)"  # the || spares SQLite a reallocation a row
USUAL_WINDOWS = 64
_SAMPLE_SHARE = 0.4  # of the budget: an archive that needs sampling is mostly on disk, not in memory
_ROWS_AT_ONCE = 8000
_ROWS_PER_SEEK = 5000  # the search index passes the commonest word's hits in so many as quickly as it seeks one
_MOST_COUNTED = 400_000
_DEAREST_EXACT_COUNT, _COUNTED_SAMPLE_ROWS = 120_000, 25_000
_PILOT_ROWS = 20_000  # at most, are read to estimate a selection's size
_PILOT_HITS, _LEAST_PILOT_SHARE = 300, 0.05  # enough, if the selection is about as large as its budget
_LEAST_BUDGET_FOR_BLOCKS = 40_000  # a smaller sample would come from too few of them
_GOLDEN_STEP = 40_503  # in 65,536ths: multiples of it are spread evenly, however few are taken


@dataclass(frozen=True)
class Selection:
    """Narrows what an audience may read. An unset field does not narrow it."""

    channels: frozenset[int] | None = None  # rows
    people: tuple[PersonKey, ...] = ()
    terms: tuple[tuple[str, ...], ...] = ()  # a message must hold one term of each group
    codes: tuple[int, ...] = ()  # tokens that imply `terms`, to test for where the search index is too slow
    after: int | None = None
    before: int | None = None
    min_tokens: int = 0
    max_tokens: int | None = None
    rows: frozenset[int] | None = None  # of messages
    except_rows: frozenset[int] = frozenset()  # only a few, since totals do not allow for them


class Sample(NamedTuple):
    """Packed messages, and the share of the selection that they are."""

    tokens: bytes
    share: float = 1  # of the selection

    @property
    def whole(self) -> bool:
        return self.share == 1


class Counts(NamedTuple):
    """How many messages each person has in this share of the archive."""

    by_person: dict[PersonKey, int]
    share: float = 1


class _Source(NamedTuple):
    cost: float
    rows: int  # at most
    tables: str
    condition: str = "1"
    row_id: str = "m.id"  # empty where the index cannot seek by it
    searches: bool = False  # its rows are joined to the hits of the search index
    filters: str = ""  # in place of the query's


class Query:
    """A selection's SQL, within the channels that may be used and any tests of `authors` and `single_rows`."""

    def __init__(
        self,
        db: Db,
        selection: Selection,
        usable: Sequence[Channel],
        stored: Collection[Channel],
        authors: str,
        single_rows: str,
        windows: int,
        counted: dict[tuple[str, str], int],
    ) -> None:
        """`counted` keeps counts for later queries on the same state of the archive."""
        self._windows, self._counted = windows, counted
        self._db = db
        self._segments = search.list_segments(db)
        self._selection = selection
        self._channels = [c for c in usable if selection.channels is None or c.row in selection.channels]
        self._rows = sum(channel.messages for channel in stored)
        self._row_tokens = sum(channel.tokens for channel in stored) / max(self._rows, 1)
        self._match = " AND ".join(f"({' OR '.join(map(_quote_term, group))})" for group in selection.terms)
        self._period = "".join(
            f" AND m.sent_at {test} {moment:d}"
            for test, moment in ((">=", selection.after), ("<", selection.before))
            if moment is not None
        )
        # All that a block can be tested for. One that is long enough may still hold messages that are not.
        self._block_filters = f"{authors or 1} AND {write_channel_test(self._channels, stored)}"
        if selection.min_tokens:
            self._block_filters += f" AND length(m.tokens) > {4 * selection.min_tokens:d}"
        self._filters = self._block_filters + self._period
        if single_rows:
            self._filters += f" AND {single_rows}"
        if selection.max_tokens is not None:
            self._filters += f" AND length(m.tokens) <= {4 * (selection.max_tokens + 1):d}"
        if selection.except_rows:
            self._filters += f" AND +m.id NOT IN {to_sql_list(selection.except_rows)}"
        self._most_tokens = sum(channel.tokens for channel in self._channels)
        if selection.rows is not None:
            self._filters += f" AND +m.id IN {to_sql_list(selection.rows)}"
        # Totals are kept for each channel and for each author, but for nothing finer.
        crossed = (selection.people and len(self._channels) < len(stored)) or selection.rows is not None
        by_length = selection.min_tokens or selection.max_tokens is not None
        self._totals_are_exact = not (crossed or selection.terms or self._period or by_length or authors or single_rows)
        self._by_author: _Source | None = None
        self._authors, self._author_rows = "1", ""
        if selection.people:
            self._narrow_to_authors()

    def sample(self, budget: int, rng: np.random.Generator) -> Sample:
        """Fetch every matching message's tokens or, past the budget, those of a sample spread over all of them."""
        if not self._most_tokens:
            return Sample(b"")
        suits_blocks = self._suits_blocks() and budget >= _LEAST_BUDGET_FOR_BLOCKS
        source = self._choose_source(int(budget / self._row_tokens) + 1, suits_blocks)
        from_blocks = suits_blocks and source.tables == _BY_AUTHOR and not source.searches
        share, phase = 1.0, rng.random()  # one phase, so that the pilot reads pages that the sample needs too
        if min(self._most_tokens, source.rows * self._row_tokens * 2) > budget:
            size: float = self._most_tokens
            if not self._totals_are_exact:
                by_author = from_blocks or source is self._by_author
                enough = max(_PILOT_HITS * self._row_tokens / budget, _LEAST_PILOT_SHARE)
                pilot = min(1.0, enough, _PILOT_ROWS / (source.rows if by_author else self._rows))
                if from_blocks:
                    size = sum(map(len, self._read_blocks(source, pilot, phase))) / 4 / pilot
                else:
                    size = sum(self._total_windows("total(length(m.tokens)) / 4", source, pilot, phase)) / pilot
            share = 1.0 if size <= budget else _SAMPLE_SHARE * budget / size
        # Gathered in pieces, since SQLite would hold several copies of one large result.
        packed = io.BytesIO()
        packed.write(PADDING)
        packed.writelines((self._read_blocks if from_blocks else self._read_windows)(source, share, phase))
        packed.write(PADDING)
        return Sample(packed.getvalue() if packed.tell() > 2 * len(PADDING) else b"", share)

    def first_tokens(self, limit: int) -> bytes:
        """Fetch the tokens of whichever messages are found first, which is quicker than a sample."""
        if not self._most_tokens:
            return b""
        source = self._choose_source()
        rows = f"SELECT m.tokens FROM {self._select(source)} LIMIT {limit:d}"
        return self._db.execute(f"SELECT {_CONCATENATED} FROM ({rows}) m", {"match": self._match}).fetchone()[0] or b""

    def count(self, limit: int) -> int:
        """Count the matching messages, up to a limit."""
        return self._count(self._select(self._choose_source()), limit - 1) if self._most_tokens else 0

    def count_by_person(self, may_sample: bool) -> Counts:
        """Count the matching messages of each of the selection's people who has any, or those in a sample of rows."""
        if not self._most_tokens:
            return Counts({})
        share, found = 1.0, ""
        table = _Source(self._rows, self._rows, "messages m NOT INDEXED", f"+{self._authors}")
        if self._totals_are_exact:
            counts = f"SELECT id, messages AS number FROM authors WHERE id IN {self._author_rows} AND messages"
        elif (source := self._choose_source()).cost > _DEAREST_EXACT_COUNT and may_sample and not self._match:
            share = _COUNTED_SAMPLE_ROWS / self._rows
            found = ",".join(filter(None, self._total_windows("group_concat(m.author)", table, share, phase=0.5)))
            counts = "SELECT value AS id, count(*) AS number FROM json_each(:found) GROUP BY 1"
        else:
            counts = f"SELECT m.author AS id, count(*) AS number FROM {self._select(source)} GROUP BY 1"
        query = f"SELECT person, sum(number) FROM ({counts}) CROSS JOIN authors USING (id) GROUP BY person"
        return Counts(dict(self._db.execute(query, {"match": self._match, "found": f"[{found}]"}).fetchall()), share)

    def list_newest(self, limit: int, latest_time: int | None = None) -> list[list[int]]:
        """List the latest messages, oldest first, each as its time, its row and its author's row."""
        if not self._most_tokens:
            return []
        until = "" if latest_time is None else f" AND m.sent_at <= {latest_time:d}"

        def fetch(rows: str) -> list[list[int]]:
            query = f"SELECT m.sent_at, m.id, m.author FROM {rows} {until} ORDER BY 1 DESC, 2 DESC LIMIT {limit:d}"
            return fetch_rows(self._db, 3, query)

        if self._by_author and self._by_author.rows**2 * _LOOKUP_COST < limit * self._rows:  # rare in any channel
            return sorted(fetch(self._select(self._by_author)))
        # Channels are read in ever larger groups, the one with the latest message first, until the rest are too quiet.
        query = f"""SELECT (SELECT max(sent_at) FROM messages m WHERE channel = c.id {self._period} {until}) AS last, id
            FROM channels c WHERE id IN {to_sql_list(c.row for c in self._channels)} AND last IS NOT NULL"""
        channels, size = sorted(fetch_rows(self._db, 2, query), reverse=True), 1
        found: list[list[int]] = []
        earliest = self._bound_newest(limit, until)
        while channels and channels[0][0] >= earliest:
            group = f"m.channel IN {to_sql_list(row for _, row in channels[:size])} AND m.sent_at >= {earliest}"
            found += fetch(self._select(_Source(0, 0, _BY_CHANNEL, f"{group} AND +{self._authors}")))
            found, channels, size = sorted(found)[-limit:], channels[size:], 4 * size
            earliest = found[0][0] if len(found) == limit else earliest
        return found

    def _bound_newest(self, limit: int, until: str) -> int:
        """Find a time before which none of the latest messages can be, from those that were stored last."""
        last_rows = f"m.id > {message_rows.get_last(self._db) - _LOOKUP_COST * limit}"
        rows = self._select(self._by_author or _Source(0, 0, _WHOLE_TABLE, last_rows))
        times = f"SELECT sent_at FROM {rows} {until} ORDER BY m.id DESC LIMIT {limit:d}"
        return int(
            fetch_value(self._db, f"SELECT iif(count(*) = {limit:d}, min(sent_at), ?) FROM ({times})", _EARLIEST)
        )

    def newest_tokens(self, limit: int) -> bytes:
        """Fetch the tokens of the latest messages, oldest first."""
        rows = json.dumps([row for _, row, _ in self.list_newest(limit)])
        query = f"SELECT {_CONCATENATED} FROM json_each(?) CROSS JOIN messages m ON m.id = value"
        return fetch_value(self._db, query, rows) or b""

    def _narrow_to_authors(self) -> None:
        rows, messages, tokens = self._db.execute(
            "SELECT json_group_array(id), total(messages), total(tokens) FROM authors "
            f"WHERE person IN {to_sql_list(self._selection.people)}"
        ).fetchone()
        self._most_tokens = min(self._most_tokens, int(tokens))
        authors = to_sql_list(json.loads(rows))
        self._authors = f"m.author IN {authors}"
        self._author_rows = authors
        if messages:
            cost = min(messages * _LOOKUP_COST, self._rows - 1)
            self._by_author = _Source(cost, int(messages), _BY_AUTHOR, self._authors)

    def _suits_blocks(self) -> bool:
        """Return whether reading blocks can gain anything."""
        if not self._by_author or self._filters != self._block_filters + self._period:
            return False
        if self._match:
            return bool(self._selection.codes) and self._by_author.rows >= blocks.PROLIFIC_MESSAGES
        return not self._period

    def _choose_source(self, enough_rows: int = 0, suits_blocks: bool = False) -> _Source:
        """Choose the cheapest way in. Search hits are counted up to `enough_rows`; beyond that, they are just many."""
        best = self._by_author or _Source(self._rows, self._rows, _WHOLE_TABLE)
        if (chosen := self._selection.rows) is not None:
            found = f"m.id IN {to_sql_list(chosen)} AND +{self._authors}"
            best = _Source(min(len(chosen), self._rows - 1), len(chosen), _WHOLE_TABLE, found, "")
        in_channels = f"m.channel IN {to_sql_list(channel.row for channel in self._channels)}"
        rows = sum(channel.messages for channel in self._channels)
        if self._period:
            most = min(best.cost / _LOOKUP_COST, _MOST_COUNTED)
            in_period = self._count(f"messages m WHERE {in_channels} {self._period}", most)
            rows = in_period if in_period <= most else rows
        if rows * _LOOKUP_COST < best.cost:
            best = _Source(rows * _LOOKUP_COST, rows, _BY_CHANNEL, f"{in_channels} AND +{self._authors}", "")
        if not self._match:
            return best
        narrow = best.cost < self._rows and bool(self._selection.codes)
        limit = best.cost / _LOOKUP_COST if narrow else enough_rows
        if suits_blocks and best is self._by_author:
            limit /= _BLOCK_GAIN
        rows = self._count(f"({search.select_hits(self._segments)})", limit) if limit else self._rows
        if narrow and rows > limit:
            tests = (f"instr(m.tokens, x'{code.to_bytes(4, 'little').hex()}')" for code in self._selection.codes)
            return best._replace(condition=" AND ".join([best.condition, *tests]))
        # An author's index tells whether a hit is theirs without reading its row.
        tables = _BY_AUTHOR if self._by_author else _WHOLE_TABLE
        hits = rows if rows <= limit else self._rows
        return _Source(0, hits, tables, f"m.id = hits.id AND {self._authors}", searches=True)

    def _select(self, source: _Source, window: tuple[str, str] | None = None) -> str:
        """Write a source's FROM and WHERE, for the rows from a window's start to before its stop."""
        tables, condition = source.tables, f"{source.condition} AND {source.filters or self._filters}"
        if source.searches:  # CROSS fixes which side goes first
            tables = f"({search.select_hits(self._segments, window)}) hits CROSS JOIN {tables}"
        elif window:
            condition += f" AND {source.row_id} >= {window[0]} AND {source.row_id} < {window[1]}"
        return f"{tables} WHERE {condition}"

    def _count(self, rows: str, limit: float) -> int:
        query = f"SELECT count(*) FROM (SELECT 1 FROM {rows} LIMIT {int(limit) + 1})"
        key = (query, self._match if ":match" in query else "")
        if key not in self._counted:
            (self._counted[key],) = self._db.execute(query, {"match": self._match}).fetchone()
        return self._counted[key]

    def _total_windows(self, what: str, source: _Source, share: float, phase: float) -> Iterator[Any]:
        """Yield an aggregate for each of some evenly spaced windows of rows, which cover this share of the archive."""
        last = message_rows.get_last(self._db)
        windows = self._windows if share < 1 else source.rows // _ROWS_AT_ONCE + 1
        # The search index seeks each term anew in each window.
        windows = min(windows, self._windows // max(sum(map(len, self._selection.terms)), 1) + 1)
        stride = max(last // windows, int(1 / share)) + 1
        width, offset = max(1, round(stride * share)), int(phase * stride) if share < 1 else 0
        starts, rows = list(range(-offset, last + 1, stride)), self._select(source, ("w.value", f"w.value + {width}"))
        if not source.row_id or (source.searches and share < 1 and last < windows * _ROWS_PER_SEEK):
            row = "hits.id" if source.searches else "m.id"  # all are passed, and those in a window are read
            starts, rows = [0], f"{self._select(source)} AND ({row} + {offset}) % {stride} < {width}"
        query = f"SELECT (SELECT {what} FROM {rows}) FROM json_each(:starts) w"
        return (row[0] for row in self._db.execute(query, {"match": self._match, "starts": json.dumps(starts)}))

    def _read_windows(self, source: _Source, share: float, phase: float) -> Iterator[bytes]:
        return filter(None, self._total_windows(_CONCATENATED, source, share, phase))

    def _read_blocks(self, source: _Source, share: float, phase: float) -> Iterator[bytes]:
        """Yield the tokens of this share of the authors' blocks, and of their messages that are in none."""
        drawn = f"(m.id * {_GOLDEN_STEP} + {int(phase * 65_536)}) % 65536 < {share * 65_536}"
        condition, rows = f"{drawn} AND {source.condition}", int(source.rows * share)
        in_blocks = _Source(0, rows, "token_blocks m", condition, "m.last_row", filters=self._block_filters)
        yield from map(self._make_block_filter(rows // _BLOCK_GAIN).apply, self._read_windows(in_blocks, 1, 0))
        unpacked = f"a.id IN {self._author_rows} AND {blocks.UNPACKED} AND {condition}"
        rest = self._select(_Source(0, 0, f"authors a CROSS JOIN {_BY_AUTHOR}", unpacked))
        yield fetch_value(self._db, f"SELECT {_CONCATENATED} FROM {rest}") or b""

    def _make_block_filter(self, most_listed: int) -> BlockFilter:
        """Make the filter. Where few messages lie outside the period, listing them spares looking up the others."""
        selection, outside = self._selection, None
        if self._period:
            rows = f"SELECT id FROM {_BY_CHANNEL} WHERE channel IN {to_sql_list(c.row for c in self._channels)}"
            ends = (("<", selection.after), (">=", selection.before))
            rows = " UNION ALL ".join(f"{rows} AND sent_at {test} {at:d}" for test, at in ends if at is not None)
            if self._count(f"({rows})", most_listed) <= most_listed:
                outside = np.sort(np.array(fetch_column(self._db, f"SELECT id AS value FROM ({rows})"), np.uint32))
        return BlockFilter(
            self._db, selection.min_tokens, selection.codes if self._match else (), self._period, outside
        )


def write_channel_test(channels: Collection[Channel], stored: Collection[Channel]) -> str:
    """Write a test of a message's channel, by whichever list is shorter. `stored` is every channel with messages."""
    rows = {channel.row for channel in channels}
    if 2 * len(rows) < len(stored):
        return f"+m.channel IN {to_sql_list(rows)}"
    hidden = [channel.row for channel in stored if channel.row not in rows]
    return f"+m.channel NOT IN {to_sql_list(hidden)}" if hidden else "+m.channel"  # a blank row has none


def _quote_term(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
