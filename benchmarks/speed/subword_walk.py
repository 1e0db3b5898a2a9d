"""Measure how fast a subword chain is walked, which no command shows on its own."""

import time
from collections.abc import Sequence

import numpy as np

from bot.chain.walk import walk
from bot.records import Message
from bot.remix.select.anchors import locate_anywhere
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import pack_messages
from bot.remix.spec import Unit

_ROUNDS = 50


def measure_subword_rates(texts: Sequence[str], seed: int) -> tuple[float, float]:
    """Return tokens a second: in the finished walks that the bot makes, and with a draw for every token."""
    messages = {row: Message(channel="", author="", content=text) for row, text in enumerate(texts)}
    chains = ChainSet([pack_messages(messages)], lambda rows: {row: messages[row] for row in rows})
    sourced, rng = chains.split_into(Unit.SUBWORD), np.random.default_rng(seed)
    anchors = locate_anywhere(rng)(sourced)

    started, walked = time.perf_counter(), 0
    for _ in range(_ROUNDS):
        walks = walk(sourced.chain, anchors, 1, 2, range(1, 60), 2000, rng)
        walked += int((walks.stops - walks.starts).sum())
    as_the_bot_does = walked / (time.perf_counter() - started)

    started, positions, drawn = time.perf_counter(), anchors.stops, 0
    for _ in range(_ROUNDS):
        following = sourced.chain.draw(positions, 2, rng)
        drawn += np.count_nonzero(following)
        positions = np.where((following > 0) & (following < sourced.edges[-1]), following + 1, anchors.stops)
    return as_the_bot_does, drawn / (time.perf_counter() - started)
