"""Whichever index a selection starts from, it gives the same messages."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from bot.archive.importing import import_messages
from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.records import Message, Person
from bot.remix.select.sourced_chain import list_rows
from bot.remix.select.topics import narrow_to_words
from bot.text.lexer import WORDS

EVERYTHING = 10**7


@pytest.fixture
async def history(archive, monkeypatch):
    monkeypatch.setattr("bot.archive.tables.search.SEGMENT_ROWS", 2500)
    monkeypatch.setattr("bot.archive.tables.blocks.PROLIFIC_MESSAGES", 3000)
    rng = random.Random(1)
    messages = [
        Message(
            id=str(number),
            sent_at=number * 1000,
            channel=rng.choices(["big", "small", "hidden"], [90, 2, 8])[0],
            author=rng.choices(["busy", "other", "quiet"], [60, 39, 1])[0],
            content=" ".join(rng.choices(["common", "filler", "padding", "rare"], [30, 40, 30, 0.3], k=5)),
        )
        for number in range(1, 6001)
    ]
    await import_messages(archive, messages, "test")
    return messages


def viewing(job):
    return lambda db: job(View(db, lambda settings: lambda channel: channel.name != "hidden"))


def rows_of(view, selection, budget=EVERYTHING, seed=0):
    return sorted(list_rows(view.tokens(selection, budget, np.random.default_rng(seed)), EVERYTHING))


def selection_of(view, word, author, channel, period):
    selection = Selection(
        channels=frozenset(c.row for c in view.channels if c.name == channel) if channel else None,
        people=(key_of(Person(author)),) if author else (),
        after=period[0],
        before=period[1],
    )
    return narrow_to_words(selection, WORDS.phrase(word)) if word else selection


CASES = [
    (word, author, channel, period)
    for word in (None, "common", "rare", "absent")
    for author in (None, "busy", "quiet")
    for channel in (None, "big", "small", "hidden")
    for period in ((None, None), (100_000, 200_000), (500_000, None), (50_000, 5_950_000), (2_000_000, 5_000_000))
]


async def test_every_combination_matches_a_plain_filter(archive, history):
    def check(view):
        for word, author, channel, period in CASES:
            expected = [
                int(m.id)
                for m in history
                if m.channel != "hidden"
                and channel in (None, m.channel)
                and author in (None, m.author)
                and (word is None or word in m.content.split())
                and (period[0] or 0) <= m.sent_at < (period[1] or 10**12)
            ]
            selection = selection_of(view, word, author, channel, period)
            assert rows_of(view, selection) == expected, (word, author, channel, period)
            assert view.count(selection, 50) == min(len(expected), 50)
            some = replace(selection, rows=frozenset(range(100, 900, 3)))
            assert rows_of(view, some) == [row for row in expected if row in some.rows], (word, author, channel, period)
            sample = rows_of(view, selection, budget=300)
            assert set(sample) <= set(expected) and bool(sample) == bool(expected), (word, author, channel, period)

    await archive.read(viewing(check))


@pytest.mark.parametrize(("word", "author"), [(None, None), ("common", None), (None, "busy"), ("common", "busy")])
async def test_a_sample_is_near_its_budget_and_spread_over_the_whole_selection(archive, history, word, author):
    rows = await archive.read(
        viewing(lambda view: rows_of(view, selection_of(view, word, author, None, (None, None)), 3000))
    )
    assert 140 < len(rows) < 300  # six tokens each
    assert np.histogram(rows, bins=5, range=(0, 6000))[0].min() > len(rows) / 10


async def test_the_newest_messages_come_from_all_usable_channels_in_order(archive, history):
    speakers = await archive.read(viewing(lambda view: view.recent_speakers(Selection(), 100)))
    assert [one.person.name for one in speakers] == [m.author for m in history if m.channel != "hidden"][-100:]


async def test_a_hidden_message_cannot_be_fetched_by_its_row(archive, history):
    found = await archive.read(viewing(lambda view: view.messages(range(1, 200))))
    assert sorted(found) == [int(m.id) for m in history[:199] if m.channel != "hidden"]


async def test_a_sample_of_blocks_is_near_its_budget_spread_and_usable(archive, history, monkeypatch):
    monkeypatch.setattr("bot.archive.read.selection._LEAST_BUDGET_FOR_BLOCKS", 0)
    busy = Selection(people=(key_of(Person("busy")),))
    rows = await archive.read(viewing(lambda view: rows_of(view, busy, 15_000)))
    assert 700 < len(rows) < 1400
    assert np.histogram(rows, bins=3, range=(0, 6000))[0].min() > len(rows) / 6
    assert {(history[row - 1].author, history[row - 1].channel) for row in rows} <= {("busy", "big"), ("busy", "small")}


@pytest.mark.parametrize("author", ["busy", "quiet"])
async def test_an_authors_newest_messages_are_the_same_by_either_index(archive, history, author):
    packed = await archive.read(
        viewing(lambda view: view.recent_tokens(Selection(people=(key_of(Person(author)),)), 20))
    )
    assert (
        list_rows(packed, EVERYTHING)
        == [int(m.id) for m in history if m.channel != "hidden" and m.author == author][-20:]
    )


@pytest.mark.parametrize("limit", [1, 7, 60, 500])
async def test_the_newest_messages_are_found_in_whatever_order_they_were_stored(archive, limit):
    times = random.Random(limit).sample(range(1, 400), 300)
    lines = [Message(channel=f"c{at % 23}", author="ada", content="text", sent_at=at) for at in times]
    await import_messages(archive, lines, "test")
    packed = await archive.read(viewing(lambda view: view.recent_tokens(Selection(), limit)))
    assert [times[row - 1] for row in list_rows(packed, EVERYTHING)] == sorted(times)[-limit:]


@pytest.mark.parametrize("least_budget", [0, EVERYTHING + 1], ids=["blocks", "rows"])
async def test_only_long_messages_are_fetched_where_those_are_asked_for(archive, monkeypatch, least_budget):
    monkeypatch.setattr("bot.archive.tables.blocks.PROLIFIC_MESSAGES", 1)
    monkeypatch.setattr("bot.archive.read.selection._LEAST_BUDGET_FOR_BLOCKS", least_budget)
    lengths = {row: 1 + row * 7 % 9 for row in range(1, 2301)}
    messages = [
        Message(id=str(row), sent_at=row, channel="big", author="busy", content="word " * length)
        for row, length in lengths.items()
    ]
    await import_messages(archive, messages, "test")
    long = Selection(people=(key_of(Person("busy")),), min_tokens=6)
    expected = [row for row, length in lengths.items() if length >= 6]
    assert await archive.read(viewing(lambda view: rows_of(view, long))) == expected
    sample = await archive.read(viewing(lambda view: rows_of(view, long, budget=6000)))
    assert set(sample) < set(expected) and 150 < len(sample) < 450


async def test_the_busiest_are_counted_among_the_latest_usable_messages(archive, history):
    counts = await archive.read(viewing(lambda view: view.count_busiest(Selection(), 1000, 2)))
    latest = [m.author for m in history if m.channel != "hidden"][-1000:]
    assert [(one.person.name, count) for one, count in counts.items()] == Counter(latest).most_common(2)
