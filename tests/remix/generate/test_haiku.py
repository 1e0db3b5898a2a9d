import numpy as np

from bot.remix.generate.haiku import Metre
from tests.chain.score.splicing import codes


def rate(text, needed=""):
    return Metre(tuple(codes(needed))).rate(np.array([codes(text)], dtype=np.uint32))[0]


def test_breaks_between_phrases_rate_best():
    between = rate("I left my old hat / in the kitchen of the house, / and the dog ate it".replace("/", ""))
    inside = rate("I left my big old / hat in the kitchen of the / house and it is gone".replace("/", ""))
    assert 0 == between > inside > -np.inf


def test_a_wrong_count_or_an_unsayable_token_is_no_haiku():
    assert rate("I left my hat in the kitchen of the house, and the dog ate it") == -np.inf
    assert rate("I left my 2 old hat in the kitchen of the house, and the dog ate it") == -np.inf


def test_a_word_with_two_lengths_is_used_only_as_the_topic():
    text = "I left my old hat in the kitchen of the house, and the fire ate"
    assert rate(text) == -np.inf < rate(text, needed="fire")
