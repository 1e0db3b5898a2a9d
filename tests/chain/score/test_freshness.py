import numpy as np
import pytest

from bot.chain.score.freshness import RecentUse


def uses(spans, *stretch):
    return RecentUse(spans).count_uses(*np.array(stretch)[:, None])[0]


def test_only_the_overlap_in_the_same_message_counts():
    assert uses([(7, 2, 9)], 7, 5, 12) == pytest.approx(4)
    assert uses([(7, 2, 9)], 7, 9, 12) == uses([(7, 2, 9)], 8, 2, 9) == uses([], 7, 2, 9) == 0


def test_an_older_use_counts_for_less():
    spans = [(row, 0, 5) for row in range(400)]
    assert 0 < uses(spans, 0, 0, 5) < uses(spans, 200, 0, 5) < uses(spans, 399, 0, 5)


def test_a_join_is_repeated_only_between_the_same_messages_in_the_same_order():
    recent = RecentUse([(7, 0, 5), (3, 4, 9)])
    assert recent.repeats_join(np.array([[7, 3], [3, 7], [7, 4]])).tolist() == [True, False, False]
