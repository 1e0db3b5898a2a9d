"""What the ranker adds to the chain's own terms."""

import numpy as np

from bot.chain.walk import Anchors, Walks
from bot.remix.generate.ranking import Aim, Ranker
from bot.remix.select.chain_set import ChainSet
from bot.remix.spec import RemixSpec
from tests.chain.score.splicing import LENIENT, codes
from tests.remix.generate.rig import History


def rate(head, tail, between=20, topic=None):
    """The total of the walk that follows `head` up to its "|" and `tail` from its own, so many messages later."""
    history = History(head.replace("|", ""), *["ok"] * between, tail.replace("|", ""), *["ok"] * (20 - between))
    chains = ChainSet([history.packed], history.fetch)
    chain = chains.narrow.chain
    leaves, lands = (chain.after(codes(text.partition("|")[0]))[0] for text in (head, tail))
    starts, stops = chain.sentence_of(np.array([leaves - 1, lands - 1]))
    walks = Walks(np.array([[starts[0], lands]]), np.array([[leaves, stops[1]]]))
    after = chain.after(codes(topic)) if topic else np.array([leaves])
    anchors = Anchors(after - 1, after, on_topic=bool(topic))
    ranker = Ranker(chains, RemixSpec(), np.random.default_rng(0))
    return ranker.rate(chains.narrow, walks, anchors, LENIENT, Aim(np.array([1, 50]), joins=1)).total[0]


HEAD, TAIL = "the report is hidden in the| folder", "we left it in the| old kitchen"


def test_a_concrete_ending_wins():
    assert rate(HEAD, "we left it in the| old pizza") > rate(HEAD, "we left it in the| old process")


def test_halves_from_different_conversations_win():
    assert rate(HEAD, TAIL, between=20) > rate(HEAD, TAIL, between=2)


def test_a_topic_that_is_the_subject_wins():
    assert rate(HEAD, TAIL, topic="report") > rate(HEAD, TAIL, topic="kitchen")
