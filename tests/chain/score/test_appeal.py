"""Each term prefers the more amusing of two walks."""

from dataclasses import replace

import pytest

from bot.chain.score import appeal as terms
from bot.chain.score.appeal import WEIGHTS, rate_appeal
from bot.text.units import make_letter_lexer
from tests.chain.score.splicing import LENIENT, splice

HEAD, TAIL = "I told my landlord to reboot the | router", "we all want to feed the | hungry goose"
EVERYDAY = ["we all want to do the thing that I told you to do"] * 60
WORSE = {
    terms.vivid_ending: (HEAD, "we all want to feed the | goose at a later stage"),
    terms.vivid_stretches: ("I told my supplier to reboot the | router", TAIL),
    terms.telling_stretches: (HEAD, "we all want to feed the | goose"),
    terms.first_person: ("they told their landlord to reboot the | router", TAIL),
    terms.jargon: (HEAD, "we all want to feed the | v2.1 hungry goose"),
    terms.same_thought: (HEAD, "I told my landlord to reboot the | hungry goose"),
    terms.repeated_words: (HEAD, "we all want to feed the | hungry landlord"),
    terms.stock_phrase: ("you to do to | eat", "we want to | do"),
}


@pytest.mark.parametrize("term", WORSE, ids=lambda term: term.__name__)
def test_a_term_prefers_the_better_walk(term):
    better, worse = (splice(*texts, history=EVERYDAY) for texts in ((HEAD, TAIL), WORSE[term]))
    assert WEIGHTS[term] * term(better) > WEIGHTS[term] * term(worse)
    assert rate_appeal(better) > rate_appeal(worse)


def test_a_new_word_appeals_only_where_one_is_wanted():
    def coin(wanted):
        return splice(
            "the pain|ter left", "a pain|ful day", replace(LENIENT, coin_words=wanted), lexer=make_letter_lexer()
        )

    assert rate_appeal(coin(True)) > rate_appeal(coin(False))


def test_every_term_is_tested():
    assert {*WORSE, terms.coined_words} == set(WEIGHTS)
