"""Count the rambles, of 30 in a row, that repeat six words of an earlier one."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterable
from statistics import mean

from benchmarks.support.bots import open_bots
from benchmarks.support.histories import read_histories
from benchmarks.support.report import print_table
from benchmarks.support.subjects import Request
from benchmarks.support.words import split_words

RAMBLES = 30
RUN_WORDS = 6


def run(options: Namespace) -> None:
    """Print the repeats on each history. Refusals are shown too, since silence repeats nothing."""
    trials: dict[tuple[str, str], list[list[str | None]]] = defaultdict(list)
    for history in read_histories(options, options.cuts):
        with open_bots(history, options) as bots:
            for system, bot in bots.items():
                trials[history.name, system].append([bot.reply(Request("ramble")) for _ in range(RAMBLES)])
    rows = []
    for labels, runs in trials.items():
        repeats = [count_repeats(filter(None, rambles)) for rambles in runs]
        refused = sum(rambles.count(None) for rambles in runs)
        rows.append([*labels, f"{mean(repeats):.1f}", ", ".join(map(str, repeats)), refused])
    print_table(
        f"Repeats in {RAMBLES} rambles (targets: 3 on 300 messages, 1 on 1,500)",
        ["History", "System", "Mean", "Each cut", "Refused"],
        rows,
    )


def count_repeats(texts: Iterable[str]) -> int:
    """Count the texts that share a run of six words with an earlier one."""
    earlier: set[tuple[str, ...]] = set()
    repeats = 0
    for words in map(split_words, texts):
        runs = {tuple(words[start : start + RUN_WORDS]) for start in range(len(words) - RUN_WORDS + 1)}
        repeats += not earlier.isdisjoint(runs)
        earlier |= runs
    return repeats
