"""Measure the time and memory that the critic adds to a reply."""

import random
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from benchmarks.support import memory
from benchmarks.support.bots import WITH_CRITIC, WITHOUT_CRITIC, open_bots
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.histories import draw_everyday_requests, read_histories
from benchmarks.support.report import format_median_and_p95, format_megabytes, format_ms, print_table
from benchmarks.support.terminal import Chat

LONG_LINES = ("!ramble paragraphs:10", "!ramble words:50", "!convo {} {}", "!poem")


def run(options: Namespace) -> None:
    """Print the times and the memory on each history."""
    if not options.critic_dir:
        raise BenchmarkError("there is no critic to measure: run `ramblebot critic install`")
    times, peaks = [], []
    for history in read_histories(options):
        requests = draw_everyday_requests(history, options.requests, random.Random(options.seed))
        (first, _), (second, _) = Counter(message.author for message in history.messages).most_common(2)
        long_lines = [line.format(first, second) for line in LONG_LINES]
        with open_bots(history, options) as bots:
            times.append([history.name, "One sentence", *_time_lines(bots, [request.line for request in requests])])
            times.append([history.name, "Longer replies", *_time_lines(bots, long_lines)])
            without, with_critic = (memory.read_peak(bots[name].pid) for name in (WITHOUT_CRITIC, WITH_CRITIC))
            peaks.append([history.name, *map(format_megabytes, (without, with_critic, with_critic - without))])
    print_table(
        "Reply time in ms, median / p95 (targets: 250 / 600 for one sentence; at most 1,500 added)",
        ["History", "Work", "Answered", WITHOUT_CRITIC, WITH_CRITIC, "Most added"],
        times,
    )
    print_table("Peak memory (target: at most 350 MB added)", ["History", WITHOUT_CRITIC, WITH_CRITIC, "Added"], peaks)


def _time_lines(bots: dict[str, Chat], lines: Sequence[str]) -> list[str]:
    """Time the lines that both bots answer. They take turns, so a busy machine slows them alike."""
    answers = [(bots[WITHOUT_CRITIC].ask(line), bots[WITH_CRITIC].ask(line)) for line in lines]
    pairs = [(plain.seconds, judged.seconds) for plain, judged in answers if plain.ok and judged.ok]
    return [
        f"{len(pairs)} of {len(lines)}",
        format_median_and_p95([plain for plain, _ in pairs]),
        format_median_and_p95([judged for _, judged in pairs]),
        format_ms(max((judged - plain for plain, judged in pairs), default=0)),
    ]
