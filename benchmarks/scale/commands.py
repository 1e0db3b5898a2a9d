"""Import grown histories of several sizes, and time every command on each."""

import random
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.scale.command_lines import (
    BUSIEST_USER,
    CHANGES,
    COMMONEST_WORD,
    ERASE_BUSIEST,
    HARDEST,
    READS,
    Subjects,
    choose_subjects,
)
from benchmarks.scale.grow import grow
from benchmarks.support import memory
from benchmarks.support.corpus import read_messages
from benchmarks.support.report import format_megabytes, format_ms, print_progress, print_table
from benchmarks.support.terminal import Answer, ImportResult, import_history, open_chat
from benchmarks.support.workspace import make_temporary_folder

OPENING_MESSAGES = 100_000
TARGET_BYTES_A_MESSAGE = 250


@dataclass(frozen=True)
class ArchiveResult:
    """Everything that was measured at one size."""

    size: int
    subjects: Subjects
    imported: ImportResult
    disk_bytes: int
    chat_peak_bytes: int
    answers: dict[str, list[Answer]]

    def find_median_seconds(self, template: str) -> float:
        """Return the median time of one line."""
        return median(answer.seconds for answer in self.answers[template])


def run(options: Namespace) -> None:
    """Measure each size, then print the tables and draw the plot."""
    results = []
    for size in options.sizes:
        # Nothing is cached: the import is timed, and the last commands erase from the archive.
        with make_temporary_folder(options.scratch) as folder:
            results.append(_measure(size, folder, options))
        _print_refusals(results[-1])
    _print_archives(results)
    _print_times(results)
    if len(results) > 1:
        _print_growth(*results[-2:])
    if options.plot:
        from benchmarks.scale.growth_plot import plot_growth

        subjects = results[0].subjects
        times = {subjects.fill(line): [result.find_median_seconds(line) for result in results] for line in HARDEST}
        plot_growth(options.sizes, times, options.plot)


def _measure(size: int, folder: Path, options: Namespace) -> ArchiveResult:
    history, data_dir = folder / "history.jsonl", folder / "data"
    print_progress(f"growing {size:,} messages")
    grow(options.corpora, size, options.seed, history)
    opening = list(islice(read_messages(history), min(OPENING_MESSAGES, *options.sizes)))
    subjects = choose_subjects(opening, random.Random(options.seed))
    print_progress("importing them")
    imported = import_history(history, data_dir)
    disk_bytes = sum(path.stat().st_size for path in data_dir.rglob("*") if path.is_file())
    print_progress("timing commands")
    with open_chat(data_dir, "--as", subjects.asker) as ours:
        ours.ask(subjects.fill("!mimic {second} in:#{small_channel}"))  # Loads the engine's libraries.
        answers = {line: [ours.ask(subjects.fill(line)) for _ in range(options.requests)] for line in READS}
        answers |= {line: [ours.ask(subjects.fill(line))] for line in CHANGES}
        return ArchiveResult(size, subjects, imported, disk_bytes, memory.read_peak(ours.pid), answers)


def _print_refusals(result: ArchiveResult) -> None:
    reasons = {line: a.text for line, answers in result.answers.items() for a in answers if not a.ok}
    if reasons:
        rows = [[f"`{result.subjects.fill(line)}`", reason] for line, reason in reasons.items()]
        print_table(f"Replies that were not ok at {result.size:,} messages", ["Line", "Reason"], rows)


def _print_archives(results: Sequence[ArchiveResult]) -> None:
    header = ["Messages", "Added", "Import", "Import peak", "Chat peak", "On disk", "Bytes a message"]
    rows = [
        [
            f"{result.size:,}",
            f"{result.imported.added:,}",
            f"{result.imported.per_second:,.0f}/s",
            *map(format_megabytes, (result.imported.peak_bytes, result.chat_peak_bytes, result.disk_bytes)),
            round(result.disk_bytes / result.imported.added),
            TARGET_BYTES_A_MESSAGE,
            f"{result.find_median_seconds(ERASE_BUSIEST):.1f} s",
        ]
        for result in results
    ]
    print_table("Archives", [*header, "Target bytes", "Erasing the busiest user (target 60 s)"], rows)


def _print_times(results: Sequence[ArchiveResult]) -> None:
    def format_cell(answers: Sequence[Answer]) -> str:
        first, *repeats = (answer.seconds for answer in answers)
        times = format_ms(first) + (f" / {format_ms(median(repeats))}" if repeats else "")
        return times if all(answer.ok for answer in answers) else f"{times} **not ok**"

    print_table(
        "Commands in ms: first time / median of repeats",
        ["Line", *(f"{result.size:,}" for result in results)],
        (
            [f"`{results[0].subjects.fill(line)}`", *(format_cell(result.answers[line]) for result in results)]
            for line in (*READS, *CHANGES)
        ),
    )


def _print_growth(smaller: ArchiveResult, larger: ArchiveResult) -> None:
    slowest = max(READS, key=larger.find_median_seconds)
    rows = []
    for line in dict.fromkeys([COMMONEST_WORD, BUSIEST_USER, slowest]):
        before, after = smaller.find_median_seconds(line), larger.find_median_seconds(line)
        label = f"`{larger.subjects.fill(line)}`" + (" (the slowest)" if line == slowest else "")
        rows.append([label, format_ms(before), format_ms(after), f"{after / before:.2f}x"])
    title = "Growth of the median in ms (target: at most 2x from 1 to 10 million)"
    print_table(title, ["Line", f"{smaller.size:,}", f"{larger.size:,}", "Growth"], rows)
