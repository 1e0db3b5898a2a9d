"""Draws how often a word was said over time."""

from collections.abc import Sequence
from datetime import date
from math import ceil
from typing import TYPE_CHECKING

from bot.plots.style import AMBER, BLUE, make_drawable, render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_INCHES = (7.0, 3.6)
_LONGEST_WORD = 24
_MOST_DATES = 8
_DATES = {"day": "{0.day} {0:%b\n%Y}", "week": "{0.day} {0:%b\n%Y}", "month": "{0:%b\n%Y}", "year": "{0:%Y}"}


def draw_timeline(word: str, period: str, starts: Sequence[date], counts: Sequence[float]) -> bytes:
    """Draw a PNG with a bar for each period. A word with no font is left out."""
    shown = make_drawable(word)
    shown = shown if len(shown) <= _LONGEST_WORD else shown[:_LONGEST_WORD] + "…"
    title = f"Messages with “{shown}”, by {period}" if shown else f"Messages by {period}"

    def draw(figure: "Figure") -> None:
        from matplotlib.ticker import MaxNLocator

        axes = figure.subplots()
        axes.bar(range(len(counts)), counts, color=[AMBER if count == max(counts) else BLUE for count in counts])
        labelled = range(0, len(starts), ceil(len(starts) / _MOST_DATES))
        axes.set_xticks(labelled, [_DATES[period].format(starts[index]) for index in labelled])
        axes.margins(x=0.02)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="y")
        axes.set_title(title)

    return render(draw, _INCHES, [title])
