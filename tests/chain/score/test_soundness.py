"""Each term, and the estimate as a whole, prefers the better of two walks."""

from dataclasses import replace

import pytest

from bot.chain.score import soundness as terms
from bot.chain.score.soundness import FITTED, SET_BY_EAR, rate_soundness
from bot.text.units import make_letter_lexer
from tests.chain.score.splicing import LENIENT, splice

WEIGHTS = FITTED | SET_BY_EAR
HEAD, TAIL = "I know my cat is on the | mat", "we said your hat is on the | roof of our shed"
EVERYDAY = [HEAD.replace("|", ""), TAIL.replace("|", "")] * 60
WORSE = {
    terms.one_token_shared: (HEAD, "we said your hat is under the | roof of our shed"),
    terms.three_tokens_shared: (HEAD, "we said your hat was on the | roof of our shed"),
    terms.verb_shared: (HEAD, "we said your hat was on the | roof of our shed"),
    terms.same_clause_state: (HEAD, "if your hat is on the | roof we can get it"),
    terms.clause_depth_gap: (HEAD, "all day long we said your hat is on the | roof of our shed"),
    terms.length: (HEAD, TAIL + " on the roof of our shed"),
    terms.same_landmark_ahead: (HEAD, "the hat that is on the | roof is our own"),
    terms.mixed_moods: (HEAD, TAIL + "?"),
    terms.stray_verbs: (HEAD, "the hat that is on the | roof is our own"),
    terms.opens_with_pronoun: ("folk know my cat is on the | mat", TAIL),
    terms.obscurity: (HEAD, "we said your hat is on the | gable of yonder byre"),
    terms.unfinished: ("if my cat is on the | mat we can go", TAIL),
    terms.opening: ("and know my cat is on the | mat", TAIL),
    terms.closing: (HEAD, "we said your hat is on the | roof of our"),
    terms.clutter: (HEAD, "we said your hat is on the | roof = our shed"),
    terms.cut_ends: (HEAD, TAIL + " https://example.com"),
    terms.addressee: ("zebedee, my cat is on the | mat", TAIL),
    terms.same_next_kind: (HEAD, "we said your hat is on the | 3 roofs of ours"),
}
OTHER_PAIRS = {
    terms.fresh_clause: (
        ("we ate but I | left", "we sat but I | paid"),
        ("we ate all I | left", "we sat all I | paid"),
    ),
    terms.whole_ending: (("we know it is | red", "it is | blue"), ("we know it is | red", "we hope it is | blue")),
    terms.after_subject: (("and then I | left", "but then I | paid"), ("and then it | left", "but then it | paid")),
    terms.after_comma: (("we ate then | left", "I sat then | paid"), ("we ate, | left", "I sat, | paid")),
    terms.mixed_uses_of_to: (("I need to | sleep", "we go to | work"), ("I need to | sleep", "we go to | the moon")),
    terms.last_shared: (("猫は窓の|外です", "犬は窓の|中にいる"), ("猫は大学|生です", "犬は大学|院にいる")),
}


@pytest.mark.parametrize("term", [*WORSE, *OTHER_PAIRS], ids=lambda term: term.__name__)
def test_a_term_prefers_the_better_walk(term):
    pair = OTHER_PAIRS.get(term) or ((HEAD, TAIL), WORSE[term])
    better, worse = (splice(*texts, history=EVERYDAY) for texts in pair)
    assert WEIGHTS[term] * term(better) > WEIGHTS[term] * term(worse)
    assert rate_soundness(better) > rate_soundness(worse)


def test_a_join_inside_a_word_is_a_fault_unless_new_words_are_wanted():
    def coin(wanted):
        return splice(
            "the pain|ter left", "a pain|ful day", replace(LENIENT, coin_words=wanted), lexer=make_letter_lexer()
        )

    assert rate_soundness(coin(True)) > rate_soundness(coin(False))


def test_every_term_is_tested():
    assert {*WORSE, *OTHER_PAIRS, terms.broken_word} == set(WEIGHTS)
