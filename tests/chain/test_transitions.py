import numpy as np
from pytest import approx

from bot.chain.transitions import advance, count_transitions, find_long_run

RAIN = np.array([[0.7, 0.3], [0.4, 0.6]])
TODAY = np.array([0.75, 0.25])


def test_the_rain_example():
    assert advance(RAIN, TODAY, 1) == approx([0.625, 0.375])
    assert advance(RAIN, TODAY, 2) == approx([0.5875, 0.4125])
    assert find_long_run(RAIN, TODAY) == approx([4 / 7, 3 / 7])


def test_a_periodic_chain_shares_its_time_evenly():
    matrix = count_transitions([0, 1, 2] * 5, 3)
    assert advance(matrix, np.eye(3)[0], 1000) == approx([0, 1, 0])
    assert find_long_run(matrix, np.eye(3)[0]) == approx([1 / 3] * 3)


def test_where_a_reducible_chain_settles_depends_on_its_start():
    matrix = np.array([[0.5, 0.125, 0.375], [0, 1, 0], [0, 0, 1]])
    assert find_long_run(matrix, np.eye(3)[0]) == approx([0, 0.25, 0.75])
    assert find_long_run(matrix, np.eye(3)[1]) == approx([0, 1, 0])


def test_a_state_that_nothing_has_followed_leads_to_all_by_frequency():
    assert count_transitions([0, 0, 0, 1], 2)[1] == approx([0.75, 0.25])
