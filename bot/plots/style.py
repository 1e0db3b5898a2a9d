"""The one look of every picture, and the fonts that can draw its text.

A picture is an opaque dark card with its own edge, so it reads the same on Discord's dark and light themes.
matplotlib is slow to import, so it is imported when something is first drawn.
"""

import io
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CARD = "#1b2030"
TEXT = "#eef1f8"
MUTED = "#a9b1c7"
LINES = "#3b4360"
BLUE, AMBER = "#7fb2ff", "#ffc65c"
PALETTE = (BLUE, AMBER, "#7fe0b0", "#ff9db0", "#c9a8ff", TEXT)
NO_PICTURE = b""

_USUAL_FONT = "DejaVu Sans"  # comes with matplotlib
# These draw a labelled box for any character, or mathematics in the place of letters.
_NOT_TEXT_FONTS = regex.compile(r"Last ?Resort|cm[a-z]+10$|STIX")
_NEEDS_NO_GLYPH = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]")
_CUSTOM_EMOJI = regex.compile(r"<a?(:\w+:)\d+>")
_LETTER = regex.compile(r"[\p{L}\p{M}\p{N}]")
_SETTINGS = {
    "figure.facecolor": CARD,
    "figure.edgecolor": LINES,
    "figure.dpi": 130,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.16,
    "figure.constrained_layout.w_pad": 0.16,
    "font.size": 11,
    "text.color": TEXT,
    "text.parse_math": False,  # a name may hold dollar signs
    "axes.facecolor": CARD,
    "axes.edgecolor": LINES,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.titlesize": 14,
    "axes.titlelocation": "left",
    "axes.titlepad": 12,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
    "grid.color": LINES,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.major.size": 0,
}

_drawing = threading.Lock()  # matplotlib's settings belong to the whole process


def render(draw: Callable[["Figure"], None], inches: tuple[float, float], texts: Iterable[str]) -> bytes:
    """Draw a figure in the shared style, with fonts for these texts, and return it as a PNG."""
    from matplotlib import style
    from matplotlib.figure import Figure

    fonts = dict.fromkeys([_USUAL_FONT, *filter(None, map(_find_font, "".join(texts)))])
    picture = io.BytesIO()
    with _drawing, style.context(["default", _SETTINGS | {"font.family": list(fonts)}]):
        figure = Figure(figsize=inches, linewidth=2)
        draw(figure)
        figure.savefig(picture, format="png")
    return picture.getvalue()


def make_drawable(text: str) -> str:
    """Drop the symbols that no font has, such as an emoji in a name. If a letter is missing, nothing is left."""
    text = _CUSTOM_EMOJI.sub(r"\1", text)  # drawn by its name
    missing = {character for character in text if not _find_font(character)}
    if any(_LETTER.match(character) and not _NEEDS_NO_GLYPH.match(character) for character in missing):
        return ""
    return " ".join("".join(character for character in text if character not in missing).split())


def _find_font(character: str) -> str | None:
    """Find a font family that has a character, the usual one first."""
    families = [_USUAL_FONT, *_list_families()]
    return next((family for family in families if ord(character) in _list_characters(family)), None)


@cache
def _list_families() -> list[str]:
    """List the installed families that have an upright, regular face, those without serifs first."""
    from matplotlib.font_manager import fontManager

    names = {font.name for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    return sorted(
        (name for name in names if not _NOT_TEXT_FONTS.match(name)), key=lambda name: ("Sans" not in name, name)
    )


@cache
def _list_characters(family: str) -> frozenset[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    with _drawing:
        return frozenset(get_font(findfont(FontProperties(family=[family]))).get_charmap())
