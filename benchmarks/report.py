"""Markdown on standard output, progress on standard error."""

import math
import statistics
import sys
from collections.abc import Iterable, Sequence

ABSENT = "-"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [_line(header), "|" + "---|" * len(header), *map(_line, rows)]
    print(f"### {title}\n\n" + "\n".join(lines) + "\n", flush=True)


def _line(cells: Sequence[object]) -> str:
    printable = ("".join(c if c.isprintable() else " " for c in str(cell)) for cell in cells)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in printable) + " |"


def progress(step: str) -> None:
    print(f"... {step}", file=sys.stderr, flush=True)


def share(flags: Iterable[bool]) -> str:
    values = list(flags)
    return f"{sum(values) / len(values):.1%}" if values else ABSENT


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def p95(values: Sequence[float]) -> float:
    """By nearest rank, so the slowest value when there are fewer than 20."""
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def median_and_p95(seconds: Sequence[float]) -> str:
    if not seconds:
        return ABSENT
    return f"{milliseconds(statistics.median(seconds))} / {milliseconds(p95(seconds))}"
