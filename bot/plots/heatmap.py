"""Draws who follows whom."""

import io
import warnings

from bot.chain.transitions import Matrix

_LONGEST_LABEL = 16


def heat_map(names: list[str], matrix: Matrix, latest: int) -> bytes:
    """As a PNG, with a frame around the row of the latest speaker."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    # Numbered, so that rows still match columns where the font lacks a name's script.
    labels = [f"{number}. {name[:_LONGEST_LABEL]}" for number, name in enumerate(names, 1)]
    side = 3 + 0.45 * len(names)
    figure = Figure(figsize=(side + 0.5, side), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.imshow(matrix, cmap="Blues", vmin=0, vmax=matrix.max())
    axes.set_xticks(range(len(names)), labels, rotation=40, ha="right", rotation_mode="anchor", parse_math=False)
    axes.set_yticks(range(len(names)), labels, parse_math=False)
    axes.set(xlabel="speaks next", ylabel="has just spoken", title="Who follows whom (latest speaker framed)")
    axes.add_patch(Rectangle((-0.5, latest - 0.5), len(names), 1, fill=False, color="darkorange", lw=3, clip_on=False))
    for row, chances in enumerate(matrix):
        for column, chance in enumerate(chances):
            colour = "white" if chance > 0.6 * matrix.max() else "black"
            axes.text(
                column, row, "<1%" if 0 < chance < 0.01 else f"{chance:.0%}", ha="center", va="center", color=colour
            )
    picture = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # a missing glyph's warning would put names in the log
        figure.savefig(picture, format="png")
    return picture.getvalue()
