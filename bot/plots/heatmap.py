"""Draws who follows whom."""

from typing import TYPE_CHECKING

from bot.chain.transitions import Matrix
from bot.plots.style import AMBER, BLUE, CARD, NO_PICTURE, TEXT, make_drawable, render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_LABEL = 16
_LIGHT_CELL = 0.7  # of the largest chance; such a cell needs dark text


def draw_heat_map(names: list[str], matrix: Matrix, latest: int) -> bytes:
    """Draw a PNG, with a frame around the row of the latest speaker, unless no font has one of the names."""
    labels = [make_drawable(name[:_LONGEST_LABEL]) for name in names]
    if not all(labels):
        return NO_PICTURE

    def draw(figure: "Figure") -> None:
        from matplotlib.colors import LinearSegmentedColormap
        from matplotlib.patches import Rectangle

        axes = figure.subplots()
        colours = LinearSegmentedColormap.from_list("chances", [CARD, BLUE])
        axes.imshow(matrix, cmap=colours, vmin=0, vmax=matrix.max(), aspect="auto")
        axes.set_xticks(range(len(labels)), labels, rotation=35, ha="right", rotation_mode="anchor", color=TEXT)
        axes.set_yticks(range(len(labels)), labels, color=TEXT)
        axes.set(xlabel="speaks next", ylabel="has just spoken (latest framed)", title="Who follows whom")
        axes.add_patch(Rectangle((-0.5, latest - 0.5), len(labels), 1, fill=False, color=AMBER, lw=2, clip_on=False))
        for row, chances in enumerate(matrix):
            for column, chance in enumerate(chances):
                colour = CARD if chance > _LIGHT_CELL * matrix.max() else TEXT
                percent = "<1%" if 0 < chance < 0.01 else f"{chance:.0%}"
                axes.text(column, row, percent, ha="center", va="center", color=colour)

    return render(draw, (3.2 + 0.5 * len(labels), 2.8 + 0.35 * len(labels)), labels)
