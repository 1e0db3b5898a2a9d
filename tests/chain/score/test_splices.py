import pytest

from bot.chain.limits import Limits
from tests.chain.score.splicing import codes, splice

HEAD, TAIL = "my cat likes to sit on the | mat", "we put it on the | roof of our shed"


def test_a_run_counts_the_words_that_both_sources_share():
    splices = splice(HEAD, TAIL)
    assert (splices.words, splices.shared_tokens, splices.longest_run) == (11, 2, 7)
    assert splice("I sat on the | mat", TAIL).longest_run == 6
    assert splice(HEAD, TAIL, Limits()).keep_limits()


@pytest.mark.parametrize(
    ("head", "tail", "limits"),
    [
        (HEAD, TAIL, Limits(min_words=12)),
        (HEAD, TAIL, Limits(max_words=10)),
        (HEAD, TAIL, Limits(run_words=6)),
        (HEAD, TAIL, Limits(run_share=0.6)),
        (HEAD, TAIL, Limits(banned=codes("roof"))),
        ("my cat likes (to sit on the | mat)", TAIL, Limits()),
        ("my cat likes to sit (on the | mat)", "we (put it on the | roof) of (our) shed)", Limits()),
        ("my cat likes to sit down, | often", "well, | we put it on the roof", Limits()),
    ],
)
def test_each_limit_rejects(head, tail, limits):
    assert not splice(head, tail, limits).keep_limits()
