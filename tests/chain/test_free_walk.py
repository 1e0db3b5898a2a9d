from collections import Counter

import numpy as np
import pytest

from bot.chain.free_walk import walk_freely
from bot.chain.walk import Anchors
from tests.chain.score.splicing import chain_of, codes

TEXTS = [
    "the cat sat on the mat by the door",
    "my dog sat on the sofa by the fire",
    "an owl slept on the mat by the fire all day",
    "a fox slept on the roof",
]


def walks(texts, word, order, opening=False):
    chain = chain_of(*texts)
    stops = chain.after(codes(word))
    found = walk_freely(chain, Anchors(stops - 1, stops, opening), order, 30, 3000, np.random.default_rng(0))
    return [[code for start, stop in zip(*one, strict=True) for code in chain.codes[start:stop]] for one in found]


def runs(tokens, length):
    padded = [0, *tokens, 0]
    return set(zip(*(padded[offset:] for offset in range(length)), strict=False))


@pytest.mark.parametrize("order", [1, 2, 3])
def test_every_step_is_one_of_the_chain_and_the_anchor_is_kept(order):
    said = set().union(*(runs(codes(text), order + 1) for text in TEXTS))
    found = walks(TEXTS, "mat", order)
    assert found and all(runs(one, order + 1) <= said and codes("mat")[0] in one for one in found)


def test_draws_follow_the_frequencies():
    texts = ["we like to nap", *["they like to eat"] * 3, "you like to run"]
    endings = Counter(one[-1] for one in walks(texts, "we", 2, opening=True))
    assert endings[codes("eat")[0]] / endings[codes("run")[0]] == pytest.approx(3, rel=0.2)
