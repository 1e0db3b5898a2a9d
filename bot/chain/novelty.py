"""Whether a sentence is new. A walk knows its own sources, but not who else said the same."""

from collections.abc import Sequence

from bot.chain.index import Chain
from bot.chain.score import Limits


def is_new(chain: Chain, codes: Sequence[int], words: Sequence[float], limits: Limits) -> bool:
    """False if a run of these tokens, which count as so many words each, is too long and is in the chain."""
    longest_allowed = min(limits.run_words, limits.run_share * sum(words))
    too_long = []  # the shortest such run from each start
    stop, run = 0, 0.0
    for start in range(len(codes)):
        while run <= longest_allowed and stop < len(codes):
            run += words[stop]
            stop += 1
        if run > longest_allowed:
            too_long.append((start, stop))
        run -= words[start]
    # They all contain the middle, which usually holds the join and so settles it with one look.
    middle = codes[too_long[-1][0] : too_long[0][1]] if too_long else ()
    if middle and not len(chain.after(middle)):
        return True
    return not any(len(chain.after(codes[start:stop])) for start, stop in too_long)
