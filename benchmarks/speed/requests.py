"""Measure cold requests, import rate, memory and start-up, beside the peers in one run."""

import multiprocessing
import random
import time
from argparse import Namespace
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.speed.prolific import MODEST_USER, PROLIFIC_USERS, make_prolific_users
from benchmarks.support import memory
from benchmarks.support.corpus import get_corpus_name, read_messages
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.report import ABSENT, format_median_and_p95, format_megabytes, print_progress, print_table
from benchmarks.support.subjects import CountRange, MessageCounts, Request
from benchmarks.support.terminal import import_history, open_chat, run_bot
from benchmarks.support.workspace import Workspace, make_temporary_folder

SYSTEMS = ("markovify", "cobe", "ramblebot")
SMALL_TARGET = "p95 under 25 ms"
RANGE_TARGETS = {
    CountRange("topic", 8_000, 30_000): "30x",
    CountRange("topic", 1_000, 4_000): "4x",
    CountRange("topic", 300, 999): SMALL_TARGET,
    CountRange("topic", 20, 200): SMALL_TARGET,
    CountRange("topic", 1, 5): SMALL_TARGET,
    CountRange("user", 300, 999): SMALL_TARGET,
    CountRange("user", 20, 60): SMALL_TARGET,
}
WARM_UP_RANGE = CountRange("topic", 6, 19)  # No row times these, so warming up leaves every subject cold.
MODEST_MIMIC = Request("user", MODEST_USER)
COBE_REQUESTS = 3  # It always searches for half a second, so more would show nothing new.
COBE_MESSAGES = 20_000
START_UPS = 5


@dataclass(frozen=True)
class Row:
    """The requests that one row of the table times."""

    label: str
    target: str
    workspace: Workspace
    warm_up: Sequence[Request]
    requests: Sequence[Request]


def run(options: Namespace) -> None:
    """Print the tables for each corpus."""
    random.seed(options.seed)  # The peers draw from the global generator.
    for corpus in options.corpora:
        _measure(corpus, options)


def _measure(corpus: Path, options: Namespace) -> None:
    name, rng, with_peers = get_corpus_name(corpus), random.Random(options.seed), not options.only_ours
    counts = MessageCounts(read_messages(corpus))
    whole = Workspace(options.scratch, corpus, fresh=options.fresh)
    prolific = Workspace(options.scratch, corpus, fresh=options.fresh, variant="prolific", messages=make_prolific_users)
    warm_up = counts.draw_distinct(WARM_UP_RANGE, 1, rng)
    mimics = [Request("user", user) for user in PROLIFIC_USERS[: options.requests]]
    essays = [Request("user", mimic.subject, paragraphs=10) for mimic in mimics]
    rows = [
        Row("Mimic a user of a million words", "100x", prolific, [MODEST_MIMIC], mimics),
        Row("Ten paragraphs from a million words", "36x", prolific, [MODEST_MIMIC], essays),
        *(
            Row(str(count_range), target, whole, warm_up, counts.draw_distinct(count_range, options.requests, rng))
            for count_range, target in RANGE_TARGETS.items()
        ),
    ]
    print_table(
        f"Cold requests, median / p95 in ms: {name}",
        ["Work", "Requests", "Refused", *SYSTEMS, "Against markovify", "Target"],
        [_time_row(row, with_peers) for row in rows if row.requests],
    )
    print_table(
        f"Import, memory and start-up: {name}",
        ["Work", "Peer", "ramblebot", "Ratio", "Target"],
        [
            *_measure_import(corpus, whole, options.scratch, with_peers),
            _measure_memory(prolific, with_peers),
            _measure_start_up(whole, "0.3 s", "--help"),
            *(_measure_start_up(whole, "0.7 s", "chat", request.line) for request in warm_up),
        ],
    )


def _time_row(row: Row, with_peers: bool) -> list[object]:
    """Time a row in a process of its own. The systems take turns, so a busy machine slows them alike."""
    print_progress(row.label)
    peers = row.workspace.build_peers(row.requests[0].kind) if with_peers else {}
    seconds: dict[str, list[float]] = {system: [] for system in SYSTEMS}
    refused = 0
    with open_chat(row.workspace.build_archive()) as ours:
        for request in row.warm_up:
            ours.reply(request)
        for number, request in enumerate(row.requests):
            for system, reply in {**peers, "ramblebot": ours.reply}.items():
                if system == "cobe" and number >= COBE_REQUESTS:
                    continue
                started = time.perf_counter()
                text = reply(request)
                seconds[system].append(time.perf_counter() - started)
                refused += system == "ramblebot" and text is None
    ratio = f"{median(seconds['markovify']) / median(seconds['ramblebot']):.1f}x" if peers else ABSENT
    return [row.label, len(row.requests), refused, *map(format_median_and_p95, seconds.values()), ratio, row.target]


def _measure_import(corpus: Path, whole: Workspace, scratch: Path, with_peers: bool) -> list[list[str]]:
    print_progress("import")
    peer = ratio = ABSENT
    with make_temporary_folder(scratch) as folder:
        ours = import_history(whole.build_history(), folder / "data")
        if with_peers:
            from benchmarks.support.peers import teach_cobe

            sample = list(islice(read_messages(corpus), COBE_MESSAGES))
            started = time.perf_counter()
            teach_cobe(sample, folder / "cobe.brain")
            rate = len(sample) / (time.perf_counter() - started)
            peer, ratio = f"cobe {rate:,.0f}/s on the first {len(sample):,}", f"{ours.per_second / rate:.1f}x"
    return [
        [f"Import {ours.added:,} messages", peer, f"{ours.per_second:,.0f}/s", ratio, "28x"],
        ["Peak memory of that import", ABSENT, format_megabytes(ours.peak_bytes), ABSENT, "flat"],
    ]


def _measure_memory(prolific: Workspace, with_peers: bool) -> list[str]:
    request = Request("user", PROLIFIC_USERS[0])
    with open_chat(prolific.build_archive()) as ours:
        ours.reply(MODEST_MIMIC)

        def mimic() -> None:
            if not (answer := ours.ask(request.line)).ok:
                raise BenchmarkError(f"no chain to measure: {request.line!r} got {answer.text!r}")

        added = memory.measure_added(mimic, ours.pid)
    peer = ratio = ABSENT
    if with_peers:
        from benchmarks.support.peers import measure_markovify_memory

        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            theirs = process.submit(measure_markovify_memory, prolific.build_markovify_index(), MODEST_MIMIC, request)
        peer, ratio = f"markovify {format_megabytes(theirs.result())}", f"{added / theirs.result():.2f}"
    return ["Peak memory added by a million-word chain", peer, format_megabytes(added), ratio, "0.10"]


def _measure_start_up(whole: Workspace, target: str, *arguments: str) -> list[str]:
    seconds = median(run_bot(whole.build_archive(), *arguments).seconds for _ in range(START_UPS))
    return [f"`ramblebot {' '.join(arguments)}`", ABSENT, f"{seconds:.2f} s", ABSENT, target]
