"""Whether a sentence is new. A walk knows its own sources, but not who else said the same."""

from collections.abc import Sequence

from bot.chain.index import Chain
from bot.chain.score import Limits


def is_new(chain: Chain, codes: Sequence[int], words: Sequence[float], limits: Limits) -> bool:
    """False if a run of these tokens, which count as so many words each, is too long and is in the chain."""
    longest_allowed = min(limits.run_words, limits.run_share * sum(words))
    stop, run = 0, 0.0
    for start in range(len(codes)):
        while run <= longest_allowed and stop < len(codes):
            run += words[stop]
            stop += 1
        if run <= longest_allowed:
            break
        if len(chain.after(codes[start:stop])):
            return False
        run -= words[start]
    return True
