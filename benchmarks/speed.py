"""Cold requests, import rate, memory and start-up, beside the peers in one run."""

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

from benchmarks import memory
from benchmarks.corpus import name_of, read_messages
from benchmarks.errors import BenchmarkError
from benchmarks.prolific import MODEST_USER, PROLIFIC_USERS, relabel
from benchmarks.replies import SYSTEMS
from benchmarks.report import ABSENT, median_and_p95, megabytes, print_table, progress
from benchmarks.subjects import Band, Census, Request
from benchmarks.terminal import chat, import_history, run_bot
from benchmarks.workspace import Workspace, temporary_folder

SMALL_TARGET = "p95 under 25 ms"
BAND_TARGETS = {
    Band("topic", 8_000, 30_000): "20x",
    Band("topic", 1_000, 4_000): "3x",
    Band("topic", 300, 999): SMALL_TARGET,
    Band("topic", 20, 200): SMALL_TARGET,
    Band("topic", 1, 5): SMALL_TARGET,
    Band("user", 300, 999): SMALL_TARGET,
    Band("user", 20, 60): SMALL_TARGET,
}
WARM_UP_BAND = Band("topic", 6, 19)  # No row times these, so warming up leaves every subject cold.
MODEST_MIMIC = Request("user", MODEST_USER)
COBE_REQUESTS = 3  # It always searches for half a second, so more would show nothing new.
COBE_MESSAGES = 20_000
START_UPS = 5


@dataclass(frozen=True)
class Row:
    label: str
    target: str
    workspace: Workspace
    warm_up: Sequence[Request]
    requests: Sequence[Request]


def run(options: Namespace) -> None:
    random.seed(options.seed)  # The peers draw from the global generator.
    for corpus in options.corpora:
        _measure(corpus, options)


def _measure(corpus: Path, options: Namespace) -> None:
    name, rng, with_peers = name_of(corpus), random.Random(options.seed), not options.only_ours
    census = Census(read_messages(corpus))
    whole = Workspace(options.scratch, corpus, fresh=options.fresh)
    prolific = Workspace(options.scratch, corpus, fresh=options.fresh, variant="prolific", messages=relabel)
    warm_up = census.distinct(WARM_UP_BAND, 1, rng)
    mimics = [Request("user", user) for user in PROLIFIC_USERS[: options.requests]]
    essays = [Request("user", mimic.subject, paragraphs=10) for mimic in mimics]
    rows = [
        Row("Mimic a user of a million words", "50x", prolific, [MODEST_MIMIC], mimics),
        Row("Ten paragraphs from a million words", "30x", prolific, [MODEST_MIMIC], essays),
        *(
            Row(str(band), target, whole, warm_up, census.distinct(band, options.requests, rng))
            for band, target in BAND_TARGETS.items()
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
            *_import_rows(corpus, whole, options.scratch, with_peers),
            _memory_row(prolific, with_peers),
            _start_up_row(whole, "0.3 s", "--help"),
            *(_start_up_row(whole, "0.7 s", "chat", request.line) for request in warm_up),
        ],
    )


def _time_row(row: Row, with_peers: bool) -> list[object]:
    """Each row has a process of its own. The systems take turns, so a busy machine slows them alike."""
    progress(row.label)
    peers = row.workspace.peers(row.requests[0].kind) if with_peers else {}
    seconds: dict[str, list[float]] = {system: [] for system in SYSTEMS}
    refused = 0
    with chat(row.workspace.archive()) as ours:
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
    return [row.label, len(row.requests), refused, *map(median_and_p95, seconds.values()), ratio, row.target]


def _import_rows(corpus: Path, whole: Workspace, scratch: Path, with_peers: bool) -> list[list[str]]:
    progress("import")
    peer = ratio = ABSENT
    with temporary_folder(scratch) as folder:
        ours = import_history(whole.history(), folder / "data")
        if with_peers:
            from benchmarks.peers import teach_cobe

            sample = list(islice(read_messages(corpus), COBE_MESSAGES))
            started = time.perf_counter()
            teach_cobe(sample, folder / "cobe.brain")
            rate = len(sample) / (time.perf_counter() - started)
            peer, ratio = f"cobe {rate:,.0f}/s on the first {len(sample):,}", f"{ours.per_second / rate:.1f}x"
    return [
        [f"Import {ours.added:,} messages", peer, f"{ours.per_second:,.0f}/s", ratio, "25x"],
        ["Peak memory of that import", ABSENT, megabytes(ours.peak_bytes), ABSENT, "flat"],
    ]


def _memory_row(prolific: Workspace, with_peers: bool) -> list[str]:
    request = Request("user", PROLIFIC_USERS[0])
    with chat(prolific.archive()) as ours:
        ours.reply(MODEST_MIMIC)

        def mimic() -> None:
            if not (answer := ours.ask(request.line)).ok:
                raise BenchmarkError(f"no chain to measure: {request.line!r} got {answer.text!r}")

        added = memory.added_by(mimic, ours.pid)
    peer = ratio = ABSENT
    if with_peers:
        from benchmarks.peers import markovify_memory

        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            theirs = process.submit(markovify_memory, prolific.markovify_index(), MODEST_MIMIC, request)
        peer, ratio = f"markovify {megabytes(theirs.result())}", f"{added / theirs.result():.2f}"
    return ["Peak memory added by a million-word chain", peer, megabytes(added), ratio, "0.10"]


def _start_up_row(whole: Workspace, target: str, *arguments: str) -> list[str]:
    seconds = median(run_bot(whole.archive(), *arguments).seconds for _ in range(START_UPS))
    return [f"`ramblebot {' '.join(arguments)}`", ABSENT, f"{seconds:.2f} s", ABSENT, target]
