from bot.chain.limits import Limits
from bot.chain.novelty import find_long_runs, holds_any
from tests.chain.score.splicing import chain_of, codes

SENTENCE = "one two three four five six seven eight nine ten"


def is_copy(*history):
    return holds_any(chain_of(*history), codes(SENTENCE), find_long_runs([1] * 10, Limits()))


def test_seven_words_in_ten_are_new_and_eight_are_a_copy():
    assert not is_copy("one two three four five six seven", "four five six seven eight nine ten")
    assert is_copy("well one two three four five six seven eight")
    assert is_copy("three four five six seven eight nine ten again")


def test_a_long_sentence_may_not_copy_more_than_fifteen_words():
    assert {run.stop - run.start for run in find_long_runs([1] * 40, Limits())} == {16}
