import numpy as np
import pytest

from bot.chain.score.habits import Habits

EVERYONES = ["I think it is late.", "Are you there?", "It was fine, I guess."] * 20


@pytest.mark.parametrize(
    ("own", "typical", "other"),
    [
        ("well i know", "so i said no", "so I said no"),
        ("is that so ?", "who came ?", "who came?"),
        ("maybe... not sure...", "fine... then", "fine, then"),
    ],
)
def test_it_sees_what_codes_do_not_record(own, typical, other):
    ratings = Habits([own] * 20, EVERYONES).rank([other, typical])
    assert ratings[1] > 0 > ratings[0]


def test_a_text_is_not_swayed_by_its_neighbours():
    habits, texts = Habits(["ab"] * 50, EVERYONES), ["xa", "by", "ab", "", "\ud83e"]
    np.testing.assert_allclose(habits.rank(texts), habits.rank(texts[::-1])[::-1], atol=0.05)


def test_without_any_text_nothing_is_typical():
    assert not Habits([], []).rank(["one", "two"]).any()
