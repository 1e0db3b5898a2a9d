import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.quality.languages import split_whole_words
from benchmarks.quality.rules import Fault, RuleChecker
from benchmarks.support.words import split_sentences, split_words, strip_code_and_links

# Model-written.
CHECKER = RuleChecker(
    [
        "The old cat sat on the warm roof all night.",
        "A goat danced on the warm stove before breakfast",
        "yes indeed",
    ]
)
REMIX = "The old cat sat on the warm stove before breakfast."


def numbered(start, end):
    return " ".join(f"w{number}" for number in range(start, end))


def pairs_only(count):
    return [numbered(start, start + 2) for start in range(count)]


def test_words_sentences_and_prose():
    assert split_words("Don't snake_case STRASSE Straße") == ["don", "t", "snake", "case", "strasse", "strasse"]
    assert split_sentences("Use 2.7 now. Why?! ok\nbye") == ["Use 2.7 now.", "Why?!", "ok", "bye"]
    assert split_words(strip_code_and_links("see `ls` or ```\nrm\n``` at https://example.org/a now")) == [
        "see",
        "or",
        "at",
        "now",
    ]


@pytest.mark.parametrize(
    ("reply", "topic", "faults"),
    [
        (REMIX, "STOVE", []),
        (REMIX, "old cat", []),
        (REMIX, "at", [Fault.NO_TOPIC]),
        (None, "cat", [Fault.NO_REPLY]),
        ("sat on the warm stove", None, [Fault.TOO_SHORT, Fault.COPIED_RUN]),
        ("OLD CAT, sat on the warm roof", None, [Fault.COPIED_RUN]),
        ("Yes indeed!", None, []),
        ("yes indeed. yes indeed", None, []),
        ("(yes indeed", None, [Fault.UNBALANCED]),
        ("yes indeed", "indeed", [Fault.TOO_SHORT, Fault.COPIED_RUN]),
        ("A goat danced on the warm stove before breakfast", None, [Fault.COPIED_RUN, Fault.COPIED_SENTENCE]),
        (f"({REMIX}", None, [Fault.UNBALANCED]),
        ("The old goat danced on the roof", None, [Fault.PASTED]),
        ("The old cat. Yes indeed! A goat\nall night", None, []),
        (
            "The old cat sat on the warm roof. A goat danced. Yes indeed.",
            None,
            [Fault.COPIED_SENTENCE],
        ),
    ],
)
def test_faults(reply, topic, faults):
    assert CHECKER.find_faults(reply, topic) == faults


@pytest.mark.parametrize(("count", "faults"), [(5, [Fault.TOO_SHORT]), (6, []), (50, []), (51, [Fault.TOO_LONG])])
def test_length_limits(count, faults):
    assert RuleChecker(pairs_only(60)).find_faults(numbered(0, count)) == faults


@pytest.mark.parametrize(("run", "length", "copied"), [(7, 10, False), (8, 10, True), (15, 40, False), (16, 40, True)])
def test_longest_run_allowed(run, length, copied):
    checker = RuleChecker([numbered(length - run, length)])
    assert checker.find_copying(numbered(0, length)) == [Fault.COPIED_RUN] * copied


@pytest.mark.parametrize(("length", "faults"), [(11, []), (10, [Fault.PASTED])])
def test_one_pair_in_ten_may_be_unseen(length, faults):
    assert RuleChecker(pairs_only(length)[1:]).find_faults(numbered(0, length)) == faults


LETTERS = st.lists(st.sampled_from("abc"), min_size=1, max_size=6)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(LETTERS, max_size=5), LETTERS)
def test_index_agrees_with_a_plain_search(history, run):
    checker = RuleChecker(" ".join(message) for message in history)
    assert checker.contains(run) == any("".join(run) in "".join(message) for message in history)


def test_malayalam_words_keep_their_vowel_signs():
    checker = RuleChecker(["മലയാളം ഒരു ഭാഷ"], split_whole_words)
    assert checker.contains(["മലയാളം"])
    assert not checker.contains(["മലയ"])
