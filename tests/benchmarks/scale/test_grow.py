import random
from collections import Counter
from itertools import islice

import pytest

from benchmarks.scale.command_lines import CHANGES, READS, choose_subjects
from benchmarks.scale.grow import HistoryGrower, coin_word, grow
from benchmarks.support.corpus import make_messages, read_messages, write_messages
from benchmarks.support.errors import BenchmarkError

RNG = random.Random(0)
TEXTS = [" ".join("w" + coin_word(int(RNG.paretovariate(0.6))) for _ in range(8)) for _ in range(2_000)]


def grown(count, seed=1):
    return list(islice(HistoryGrower(TEXTS, seed).generate(), count))


@pytest.fixture(scope="module")
def history():
    return grown(80_000)


def vocabulary(messages):
    return len({word for message in messages for word in message.content.split()})


def test_a_seed_fixes_the_history_whatever_its_size(history):
    assert grown(100) == history[:100] != grown(100, seed=2)


def test_vocabulary_keeps_growing_ever_more_slowly(history):
    assert 1.3 < vocabulary(history) / vocabulary(history[:40_000]) < 1.8


def test_authors_and_channels_are_skewed(history):
    authors, channels = Counter(m.author for m in history), Counter(m.channel for m in history)
    assert authors["user1"] > 5 * authors["user10"] > 0
    assert channels["channel1"] > 50 * channels["channel100"] > 0


def test_messages_are_in_order_and_mostly_not_copies(history):
    assert [(m.id, m.timestamp) for m in history] == sorted({(m.id, m.timestamp) for m in history})
    real = set(TEXTS)
    assert sum(m.content in real for m in history) < len(history) / 2


def test_the_timed_lines_name_subjects_of_the_history(history):
    subjects = choose_subjects(history, random.Random(1))
    assert any(m.author == subjects.busiest and subjects.rare in m.content.split() for m in history)
    assert len({subjects.fill(line) for line in READS + CHANGES}) == len(READS + CHANGES)


def test_awkward_text_survives_the_file(tmp_path):
    text = 'a"b\\\n\u2028é'
    write_messages(tmp_path / "in.jsonl.gz", make_messages([("ann", text)] * 100))
    grow([tmp_path / "in.jsonl.gz"], 50, 1, tmp_path / "out.jsonl")
    contents = [message.content for message in read_messages(tmp_path / "out.jsonl")]
    assert len(contents) == 50
    assert text in contents


def test_a_bad_corpus_names_its_line(tmp_path):
    (tmp_path / "in.jsonl").write_text("\n{}\n")
    with pytest.raises(BenchmarkError, match="line 2"):
        grow([tmp_path / "in.jsonl"], 1, 1, tmp_path / "out.jsonl")
