"""Plot reply time against the size of the archive."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure


def plot_growth(sizes: Sequence[int], seconds: Mapping[str, Sequence[float]], path: Path) -> None:
    """Save a plot with a curve for each command line."""
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    axes = figure.subplots()
    for line, times in seconds.items():
        axes.plot(sizes, [time * 1000 for time in times], marker="o", label=line)
    axes.set(xscale="log", xlabel="Messages in the archive", ylabel="Median reply time (ms)")
    axes.set_ylim(bottom=0)
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=120)
