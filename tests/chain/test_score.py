"""Each term, and the score as a whole, prefers the better of two walks."""

from dataclasses import replace

import numpy as np
import pytest

from bot.chain import score as terms
from bot.chain.score import WEIGHTS, score
from tests.chain.splicing import LENIENT, splice

HEAD, TAIL = "I think my cat is on the | mat", "we said your hat is on the | roof of our shed"
WORSE = {
    terms.shared_context: (HEAD, "we said your hat is under the | roof of our shed"),
    terms.same_landmark_behind: (HEAD, "we said to go on the | roof of our shed"),
    terms.same_landmark_ahead: (HEAD, "the hat that is on the | roof is our own"),
    terms.same_next_kind: (HEAD, "we said your hat is on the | 3 roofs of ours"),
    terms.same_kind_before: (HEAD, "we said that it is on the | roof of our shed"),
    terms.mixed_moods: (HEAD, TAIL + "?"),
    terms.opening: ("and think my cat is on the | mat", TAIL),
    terms.closing: (HEAD, "we said your hat is on the | roof of our"),
    terms.clutter: (HEAD, "we said your hat is on the | roof = our shed"),
    terms.cut_start: ("https://example.com " + HEAD, TAIL),
    terms.cut_end: (HEAD, TAIL + " https://example.com"),
    terms.too_short: (HEAD, "we said your hat is on the | roof"),
    terms.too_long: (HEAD, TAIL + " by a gate near some pond under those trees past her barn"),
    terms.repeated_words: (HEAD, "we said your hat is on the | roof of our cat"),
}


@pytest.mark.parametrize("term", WORSE, ids=lambda term: term.__name__)
def test_a_term_prefers_the_better_walk(term):
    better, worse = splice(HEAD, TAIL), splice(*WORSE[term])
    assert WEIGHTS[term] * term(better) > WEIGHTS[term] * term(worse)
    assert score(better) > score(worse)


def test_a_walk_that_breaks_a_limit_has_no_score():
    assert score(splice(HEAD, TAIL, replace(LENIENT, max_words=5))) == -np.inf
