"""Draws a word cloud."""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from bot.plots.style import NO_PICTURE, PALETTE, make_drawable, render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_INCHES = (7.0, 4.0)
_LARGEST_POINTS, _SMALLEST_POINTS = 46, 12
_WIDEST_SHARE = 0.6  # of the picture, for one word
_GAP_PIXELS = np.array([7, 2])  # around each word
_MARGIN_PIXELS = 14
_SPIRAL_TURNS, _SPIRAL_STEPS = 45, 4000


def draw_cloud(words: Sequence[str]) -> bytes:
    """Draw words as a PNG, the first largest. Those that no font has are left out; if most are, so is the picture."""
    drawable = [word for word in map(make_drawable, words) if word]
    if 2 * len(drawable) <= len(words):
        return NO_PICTURE

    def draw(figure: "Figure") -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        renderer = FigureCanvasAgg(figure).get_renderer()  # type: ignore[no-untyped-call]
        figure.set_layout_engine("none")
        layout = _Layout(np.array(figure.bbox.size))
        for rank, (word, colour) in enumerate(zip(drawable, cycle(PALETTE))):
            points = max(_LARGEST_POINTS / (1 + rank / 3) ** 0.5, _SMALLEST_POINTS)
            text = figure.text(0, 0, word, size=points, color=colour, ha="center", va="center")
            size = np.array(text.get_window_extent(renderer).size)
            shrink = min(1, _WIDEST_SHARE * figure.bbox.width / size[0])
            text.set_fontsize(points * shrink)
            if (centre := layout.place(size * shrink)) is None:
                text.remove()
            else:
                text.set_position(tuple(centre / figure.bbox.size))

    return render(draw, _INCHES, drawable)


class _Layout:
    """Places boxes along a spiral from the middle of a picture, each at the first point where it is clear."""

    def __init__(self, pixels: np.ndarray) -> None:
        along = np.linspace(0, 1, _SPIRAL_STEPS) ** 0.5  # which spaces the points evenly
        angles = 2 * np.pi * _SPIRAL_TURNS * along
        self._middle = pixels / 2
        self._spiral = np.stack([np.cos(angles), np.sin(angles)], axis=1) * along[:, None] * self._middle * 1.3
        self._placed: list[tuple[np.ndarray, np.ndarray]] = []  # centres, from the middle, and half sizes

    def place(self, size: np.ndarray) -> np.ndarray | None:
        """Return the centre for a box of this size, or None if there is no room."""
        half = size / 2 + _GAP_PIXELS
        free = self._spiral[(abs(self._spiral) + half <= self._middle - _MARGIN_PIXELS).all(axis=1)]
        for centre, other_half in self._placed:
            free = free[(abs(free - centre) >= half + other_half).any(axis=1)]
        if not len(free):
            return None
        self._placed.append((free[0], half))
        return np.asarray(free[0] + self._middle)
