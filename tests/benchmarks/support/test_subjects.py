import random

from benchmarks.support.corpus import make_messages
from benchmarks.support.subjects import CountRange, MessageCounts

COUNTS = MessageCounts(
    make_messages(
        [
            ("ann", "Tea tea `code` https://example.org x86"),
            ("ann", "tea " * 150),
            ("bob", "tea and cake `" + "word " * 200 + "`"),
            ("off", "tea " * 150),
        ]
    )
)


def lines(count_range, count):
    return [request.line for request in COUNTS.draw(count_range, count, random.Random(1))]


def test_topics_count_once_a_message_outside_code_and_links():
    assert COUNTS.by_kind["topic"] == {"tea": 4, "and": 1, "cake": 1}
    assert sorted(lines(CountRange("topic", 1, 3), 2)) == ["!tellme about and", "!tellme about cake"]


def test_users_need_enough_prose_and_a_name_that_is_no_keyword():
    assert lines(CountRange("user", 1), 3) == ["!mimic ann"] * 3


def test_cold_subjects_never_repeat():
    assert len(COUNTS.draw_distinct(CountRange("topic", 1), 10, random.Random(1))) == 3


def test_an_empty_band_gives_no_requests():
    assert lines(CountRange("topic", 300), 5) == []
