"""Print Markdown on standard output, and progress on standard error."""

import math
import statistics
import sys
from collections.abc import Iterable, Sequence

ABSENT = "-"
_Z_95 = 1.96


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table under a heading."""
    lines = [_format_line(header), "|" + "---|" * len(header), *map(_format_line, rows)]
    print(f"### {title}\n\n" + "\n".join(lines) + "\n", flush=True)


def _format_line(cells: Sequence[object]) -> str:
    printable = ("".join(c if c.isprintable() else " " for c in str(cell)) for cell in cells)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in printable) + " |"


def print_progress(step: str) -> None:
    """Say which step has begun."""
    print(f"... {step}", file=sys.stderr, flush=True)


def format_share(flags: Iterable[bool]) -> str:
    """Format the share of the flags that are true as a percentage."""
    values = list(flags)
    return f"{sum(values) / len(values):.1%}" if values else ABSENT


def format_share_and_interval(flags: Sequence[bool]) -> str:
    """Format the share of the flags that are true, with Wilson's 95% interval."""
    if not flags:
        return ABSENT
    share, spread = sum(flags) / len(flags), _Z_95**2 / len(flags)
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = ((share + spread / 2 + side * margin) / (1 + spread) for side in (-1, 1))
    return f"{share:.0%} ({abs(low) * 100:.0f}-{high * 100:.0f})"


def format_ms(seconds: float) -> str:
    """Format a time in seconds as milliseconds."""
    return f"{seconds * 1000:,.1f}"


def format_megabytes(size: int) -> str:
    """Format a size in bytes as megabytes."""
    return f"{size / 1e6:,.1f} MB"


def find_p95(values: Sequence[float]) -> float:
    """Return the 95th percentile by nearest rank, which is the largest value when there are fewer than 20."""
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def format_median_and_p95(seconds: Sequence[float]) -> str:
    """Format times in seconds as "median / p95" in milliseconds."""
    if not seconds:
        return ABSENT
    return f"{format_ms(statistics.median(seconds))} / {format_ms(find_p95(seconds))}"
