"""Random lives of an archive, on both builds of SQLite, with segments and blocks made small."""

import random
import re
from collections import Counter
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from bot.archive import upgrade
from bot.archive.db.connection import transaction
from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables import rows
from bot.archive.write import changes, erasure, wiping
from bot.remix.select.sourced_chain import list_rows
from bot.text.lexer import WORDS
from tests.archive.events import CHANNEL, START, everything, save, snowflake
from tests.archive.on_disk import assert_whole, query

MARK = re.compile(rb"q[a-j]{6}z")


@pytest.fixture(params=["sqlite3", "sqlcipher3"])
def db(request, tmp_path, monkeypatch):
    """SQLCipher is given no key, so that its file can be searched."""
    monkeypatch.setattr(upgrade, "connect", partial(upgrade.connect, cipher=request.param == "sqlcipher3"))
    monkeypatch.setattr("bot.archive.tables.search.SEGMENT_ROWS", 1500)
    monkeypatch.setattr("bot.archive.write.reindexing._ROWS_AT_ONCE", 700)
    monkeypatch.setattr("bot.archive.write.reindexing._TERMS_AT_ONCE", 400)
    monkeypatch.setattr("bot.archive.tables.blocks.PROLIFIC_MESSAGES", 300)
    monkeypatch.setattr("bot.archive.tables.blocks._PACKED_AT_ONCE", 100)
    with closing(upgrade.open_current(tmp_path / "1.db", "")) as connection:
        yield connection


class Life:
    """Changes an archive at random, and knows what it should hold. Each text has a word of its own."""

    def __init__(self, db, path):
        self.db, self.path, self.rng = db, path, random.Random(1)
        self.stored, self.marks, self.sent = {}, [], 0

    def make(self, number, author, channel, **fields):
        self.marks.append(mark := "q" + "".join("abcdefghij"[int(digit)] for digit in f"{len(self.marks):06}") + "z")
        filler = " ".join(
            f"w{self.rng.randrange(300)}" for _ in range(self.rng.choices((1, 8, 40, 2500), (99, 99, 9, 1))[0])
        )
        self.stored[number] = made = save(
            number, f"{mark} {mark} {filler}", author, channel_id=CHANNEL + channel, **fields
        )
        return made

    def apply(self, events):
        with transaction(self.db):
            changes.apply(self.db, events, 0, True)

    def talk(self, count):
        authors = self.rng.choices(range(1, 40), [1 / rank for rank in range(1, 40)], k=count)
        self.apply([self.make(self.sent + n, author, self.rng.randrange(9)) for n, author in enumerate(authors)])
        self.sent += count

    def edit_and_delete(self, count):
        for number in self.rng.sample(sorted(self.stored), count):
            old = self.stored.pop(number).message
            edit = partial(self.make, number, old.author_id, old.channel_id - CHANNEL, edited_at=old.edited_at + 1)
            self.apply([edit() if number % 2 else changes.Delete(old.channel_id, (snowflake(number),))])

    def erase(self, job, field, value):
        with transaction(self.db):
            job(self.db)
        self.stored = {number: one for number, one in self.stored.items() if getattr(one.message, field) != value}

    def check_reads(self):
        view, rng = View(self.db, everything), np.random.default_rng(1)
        for selection, fits in [
            (Selection(), lambda one: True),
            (Selection(terms=(("w7",),)), lambda one: "w7" in one.content.split()),
            *((Selection(people=(who,)), lambda one, who=who: one.author_id == who) for who in (1, 2, 3)),
        ]:
            found = list_rows(view.tokens(selection, 10**8, rng), 10**9)
            expected = sorted(one.message.content for one in self.stored.values() if fits(one.message))
            assert sorted(one.content for one in view.messages(found).values()) == expected
            assert len(found) == len(expected) == view.count(selection, 10**6)

    def check_disk(self):
        files = b"".join(file.read_bytes() for file in self.path.parent.glob("1.db*"))
        kept = {one.message.content[:8] for one in self.stored.values()}
        assert {mark.decode() for mark in MARK.findall(files)} <= kept
        # A stray copy of a stored text would outlast its erasure.
        assert max(Counter(re.findall(rb"(q[a-j]{6}z) \1", files)).values()) == 1
        codes = np.array([WORDS.phrase(mark)[0].code for mark in self.marks if mark not in kept], dtype="<u8")
        for shift in range(8):  # the word stands twice, so its tokens make eight bytes
            pairs = np.frombuffer(files, "<u8", (len(files) - shift) // 8, shift)
            assert not np.isin(pairs[pairs >> 32 == pairs & 0xFFFFFFFF], codes << 32 | codes).any()
        terms = {
            term
            for segment in range(rows.get_last(self.db) // 1500 + 1)
            for (term,) in self.db.execute(f"SELECT term FROM terms_{segment}")
        }
        assert {term for term in terms if term[0] == "q"} == kept


@pytest.mark.parametrize("most_blank_share", [1, 0.1], ids=["never vacuumed", "often vacuumed"])
def test_what_is_removed_is_in_no_byte_and_all_else_stays(db, tmp_path, monkeypatch, most_blank_share):
    monkeypatch.setattr(wiping, "_MOST_BLANK_SHARE", most_blank_share)
    life = Life(db, tmp_path / "1.db")
    for turn in range(1, 5):
        for count in (1, 3, 900, 20, 500):
            life.talk(count)
        life.edit_and_delete(60)
        now_ms = START + life.sent * 1000 - 1
        life.erase(partial(erasure.erase_person, key=turn + 1, now_ms=now_ms, opt_out=False), "author_id", turn + 1)
        life.talk(50)
        life.erase(partial(erasure.erase_channels, discord_ids=[CHANNEL + turn]), "channel_id", CHANNEL + turn)
        if turn == 4:  # as a publication does
            with transaction(db):
                rows.move(
                    db,
                    "id % 2",
                    *(
                        row
                        for (row,) in db.execute(
                            "SELECT id FROM channels WHERE discord_id IN (?, ?)", (CHANNEL + 7, CHANNEL + 8)
                        )
                    ),
                )
        life.check_reads()
        wiping.wipe(db)
        life.check_reads()
        life.check_disk()
    assert db.execute("SELECT count(tokens) FROM token_blocks").fetchone()[0] > 50


def test_a_wipe_writes_only_the_segment_that_lost_a_message_and_a_killed_one_is_taken_up(db, tmp_path):
    life = Life(db, tmp_path / "1.db")
    life.talk(7000)
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    life.apply([changes.Delete(life.stored.pop(6000).message.channel_id, (snowflake(6000),))])
    assert wiping.list_unwiped(db) == [4]
    wiping.wipe_segment(db, 4)
    assert (tmp_path / "1.db-wal").stat().st_size < life.path.stat().st_size / 10
    wiping.wipe(db)
    life.check_disk()
    assert not wiping.list_unwiped(db)


@pytest.mark.parametrize("kept", ["?!", "a" + "é" * 20_000], ids=["no term", "a term that the index cuts short"])
def test_a_wipe_copes_with_any_terms(db, tmp_path, kept):
    life = Life(db, tmp_path / "1.db")
    life.apply([save(1, kept, 1), save(2, "gooseberry", 2), save(3, "...", 3)])
    for author in (2, 3):
        life.erase(partial(erasure.erase_person, key=author, now_ms=START, opt_out=True), "author_id", author)
        wiping.wipe(db)
    assert b"gooseberry" not in life.path.read_bytes()
    assert query(life.path, "SELECT content FROM texts WHERE content NOT NULL") == [(kept,)]


def test_a_file_that_is_largely_blank_shrinks_and_uses_no_row_again(db, tmp_path):
    life = Life(db, tmp_path / "1.db")
    life.talk(3000)
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    size = life.path.stat().st_size
    with transaction(db):
        erasure.erase_channels(db, range(CHANNEL, CHANNEL + 9))
    wiping.wipe(db)
    assert life.path.stat().st_size < size / 3
    life.talk(1)
    db.close()
    assert query(life.path, "SELECT id FROM originals") == [(3001,)]
    assert_whole(life.path)


def test_the_names_of_the_erased_leave_no_stray_copy(db, tmp_path, monkeypatch):
    monkeypatch.setattr(wiping, "_MOST_BLANK_SHARE", 1)
    life, rng = Life(db, tmp_path / "1.db"), random.Random(1)
    people = rng.sample(range(1000, 9999), 3000)
    life.apply([save(number, "text", author) for number, author in enumerate(people)])
    with transaction(db):
        for author in people[::2]:
            erasure.erase_person(db, author, START + 10**7, opt_out=True)
    wiping.wipe(db)
    assert {int(author) for author in re.findall(rb"member(\d{4})", life.path.read_bytes())} == set(people[1::2])
