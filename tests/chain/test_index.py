from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chain.floods import thin_floods
from bot.chain.index import Chain, pad_codes, search_many
from bot.chain.odds import compute_odds
from bot.chain.walk import Anchors, walk
from bot.text.kinds import KIND_BITS, MARGIN, Kind
from tests.chain.score.splicing import chain_of, codes
from tests.support.shared_data import DATA, needs_shared_data

sentences = st.lists(
    st.lists(st.sampled_from(["ant", "bee", "cow", "dog"]), min_size=1, max_size=12), min_size=1, max_size=8
)


def genesis_table(tier):
    lines = (DATA / "text" / f"genesis-{tier}-tier.tsv").read_text().splitlines()
    return {context: followers.split() for context, followers in (line.split("\t") for line in lines)}


@pytest.fixture
def genesis():
    return chain_of((DATA / "text" / "genesis.txt").read_text().strip())


@needs_shared_data
@pytest.mark.parametrize("tier", [1, 2])
def test_followers_are_those_of_the_genesis_tables(genesis, tier):
    for context, followers in genesis_table(tier).items():
        found = genesis.after(codes(context))
        found = found[genesis.kinds[found] > Kind.GAP]
        assert sorted(genesis.codes[found]) == sorted(codes(" ".join(followers))), context


@needs_shared_data
@pytest.mark.parametrize(("tier", "context"), [(1, "and"), (1, "the"), (2, "and the"), (2, "and god")])
def test_draws_follow_the_frequencies_of_the_genesis_tables(genesis, tier, context):
    draws = 20_000
    start = np.full(draws, genesis.after(codes(context))[0])
    drawn = Counter(genesis.codes[genesis.draw(start, tier, np.random.default_rng(1))].tolist())
    expected = Counter(codes(" ".join(genesis_table(tier)[context])))
    assert drawn.keys() == expected.keys()
    for code, count in expected.items():
        assert drawn[code] / draws == pytest.approx(count / expected.total(), abs=0.015)


def test_words_that_share_the_bits_of_a_key_are_told_apart():
    one, twin, other = 0xABCD0000 | Kind.WORD, 0xABCD0100 | Kind.WORD, 0x11110000 | Kind.WORD
    chain = Chain(pad_codes(np.array([one, other, twin, one], dtype="<u4").tobytes()))
    assert sorted(chain.after([one]) - MARGIN) == [1, 4]
    drawn = chain.draw(np.full(200, MARGIN + 1), 1, np.random.default_rng(0))
    assert set(drawn.tolist()) == {0, MARGIN + 1, MARGIN + 4}


@given(sentences, st.integers(1, 4), st.integers(1, 4))
def test_every_walk_keeps_its_anchor_and_takes_only_steps_of_the_chain(history, order, joins):
    chain = chain_of(*map(" ".join, history))
    stops = chain.after(codes(history[0][0]))
    walks = walk(chain, Anchors(stops - 1, stops), joins, order, range(1, 21), 100, np.random.default_rng(0))
    for starts, ends in zip(walks.starts, walks.stops, strict=True):
        walked = chain.codes[np.concatenate([*map(np.arange, starts, ends)])].tolist()
        assert codes(history[0][0])[0] in walked
        assert chain.kinds[starts[0] - 1] <= Kind.GAP and chain.kinds[ends[-1]] <= Kind.GAP
        assert all(len(chain.after(walked[at : at + order + 1])) for at in range(len(walked) - order))


@given(sentences, st.integers(1, 4), st.integers(1, 3))
def test_odds_match_a_chain_worked_out_by_hand(history, order, steps):
    followers = defaultdict(list)
    for words in history:
        for at in range(order, len(words) + 1):
            followers[tuple(words[at - order : at])].append(words[at] if at < len(words) else None)
    if not followers:
        return
    start = next(iter(followers))
    states = {start: 1.0}
    for _ in range(steps):
        following = Counter()
        for state, chance in states.items():
            for word in followers[state] if state else [None]:
                following[word and (*state[1:], word)] += chance / (len(followers[state]) if state else 1)
        states = following
    expected = Counter()
    for state, chance in states.items():
        expected[codes(state[-1])[0] if state else int(Kind.BREAK)] += chance
    chain = chain_of(*map(" ".join, history))
    found = {
        int(chain.codes[position]): chance for position, chance in compute_odds(chain, codes(" ".join(start)), steps)
    }
    assert found == pytest.approx(dict(expected))


def test_a_flood_is_thinned_even_if_its_lines_are_numbered():
    chain = chain_of(*[f"buy cheap gold now {number}" for number in range(500)], "the goose is here")
    thinned = Chain(chain.codes[thin_floods(chain.codes)])
    assert len(thinned.after(codes("cheap gold"))) == 3
    assert len(thinned.after(codes("the goose is here"))) == 1
    assert thin_floods(chain_of("one thing", "another thing").codes) is None


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_large_chain_answers_alike_by_a_scan_and_by_its_whole_index(order, elsewhere):
    rng = np.random.default_rng(0)
    words = rng.integers(1 << 27, size=5000) << KIND_BITS | Kind.WORD
    tokens = pad_codes(words[rng.zipf(1.3, 200_000) % len(words)].astype("<u4").tobytes())
    scanned, indexed = Chain(tokens), Chain(tokens)
    indexed.expect_many_draws()
    phrase = words[1 : order + 1].tolist()
    assert len(scanned.after(phrase)) > 0
    assert sorted(scanned.after(phrase)) == sorted(indexed.after(phrase))
    for seed in range(4):
        positions = rng.integers(MARGIN, len(tokens) - MARGIN, size=500)
        one, other = (
            chain.draw(positions, order, np.random.default_rng(seed), elsewhere=elsewhere)
            for chain in (scanned, indexed)
        )
        assert one.any()
        assert (one == other).all()


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_search_for_many_values_agrees_with_numpys(side):
    rng = np.random.default_rng(0)
    ranked, values = np.sort(rng.integers(50, size=200)), rng.integers(-5, 55, size=(30, 20)).T
    assert (search_many(ranked, values, side) == ranked.searchsorted(values, side)).all()
