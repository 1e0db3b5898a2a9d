"""The form of a reply: its chaos, its length and its thread."""

from itertools import pairwise
from statistics import mean

import pytest

from bot.remix.refusals import TooLittleText
from bot.remix.select.topics import is_telling
from tests.chain.score.splicing import codes
from tests.remix.generate.rig import History
from tests.remix.test_quality import HISTORY, runs, words

TEXTS = [message["content"] for message in HISTORY]
DEMO = History(*TEXTS)


def count_joins(chaos, times=12):
    return [len(DEMO.remix(seed, chaos=chaos).spans) - 1 for seed in range(times)]


def test_chaos_sets_the_number_of_joins():
    assert set(count_joins(1)) == {1} and set(count_joins(3)) == {2} and min(count_joins(4)) >= 3
    default = count_joins(2, 60)
    assert set(default) == {1, 2} and default.count(1) > default.count(2)


def test_the_top_level_is_a_two_tier_walk():
    def list_triples(text):
        tokens = codes(text)
        return set(zip(tokens, tokens[1:], tokens[2:], strict=False))

    triples = set().union(*map(list_triples, TEXTS))
    assert all(list_triples(text) <= triples for text in DEMO.texts(10, chaos=5))
    assert max(count_joins(5)) > 4


def test_length_follows_the_history():
    def measure(lengths):
        history = History(*(text for text in TEXTS if len(words(text)) in lengths and "." not in text[:-1]))
        return mean(len(words(text)) for text in history.texts())

    assert measure(range(5, 9)) + 3 < measure(range(14, 40))


@pytest.mark.parametrize(("fewest", "most"), [(8, 8), (14, 20), (30, 34), (70, 90)])
def test_a_range_of_words_is_kept(fewest, most):
    assert all(fewest <= len(words(text)) <= most for text in DEMO.texts(4, min_words=fewest, words=most))


def test_a_minimum_that_the_history_cannot_meet_is_refused():
    with pytest.raises(TooLittleText):
        History("the cat sat on the mat", "my dog slept on the sofa").remix(min_words=40, words=50)


def test_each_sentence_of_a_paragraph_picks_up_a_word():
    def list_telling(sentence):
        return {token.code for token in sentence.tokens if is_telling(token)}

    pairs = [pair for seed in range(4) for pair in pairwise(DEMO.remix(seed, paragraphs=2).sentences)]
    assert mean(bool(list_telling(first) & list_telling(second)) for first, second in pairs) > 0.6


def test_a_message_is_never_just_cut_short():
    history = History("we went to the park and then we drove to the beach for a swim", "hello there")
    with pytest.raises(TooLittleText):
        history.remix()


def test_recent_stretches_are_avoided():
    history, recent, heard, repeats = History(*TEXTS[:300]), [], set(), 0
    for seed in range(30):
        remix = history.remix(seed, recent=tuple(recent))
        repeats += bool(runs(remix.text, 6) & heard)
        recent += remix.spans
        heard |= runs(remix.text, 6)
    assert repeats <= 3


def test_the_refusal_says_how_many_more_messages_would_help():
    with pytest.raises(TooLittleText, match="About 20 more messages"):
        History("hello there", "what a day").remix()


def test_the_last_of_many_paragraphs_pick_up_words_too():
    def list_telling(sentence):
        return {token.code for token in sentence.tokens if is_telling(token)}

    remixes = [DEMO.remix(seed, paragraphs=10) for seed in range(3)]
    pairs = [pair for remix in remixes for pair in pairwise(remix.sentences[-12:])]
    assert all(remix.text.count("\n\n") == 9 for remix in remixes)
    assert mean(bool(list_telling(first) & list_telling(second)) for first, second in pairs) > 0.5
