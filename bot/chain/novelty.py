"""Whether a sentence is new. A walk knows its own sources, but not who else said the same."""

from collections.abc import Sequence

from bot.chain.index import Chain
from bot.chain.limits import Limits


def find_long_runs(words: Sequence[float], limits: Limits) -> list[slice]:
    """Find, from each token on, the shortest run that would be a copy. `words` is what each token counts as."""
    longest_allowed = min(limits.run_words, limits.run_share * sum(words))
    runs = []
    stop, run = 0, 0.0
    for start in range(len(words)):
        while run <= longest_allowed and stop < len(words):
            run += words[stop]
            stop += 1
        if run > longest_allowed:
            runs.append(slice(start, stop))
        run -= words[start]
    return runs


def holds_any(chain: Chain, codes: Sequence[int], runs: Sequence[slice]) -> bool:
    """Whether any of these runs of the codes stands in the chain."""
    # They all contain the middle, which usually holds the join and so settles it with one look.
    middle = codes[runs[-1].start : runs[0].stop] if runs else ()
    if middle and not len(chain.after(middle)):
        return False
    return any(len(chain.after(codes[run])) for run in runs)
