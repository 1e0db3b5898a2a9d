"""Cuts long text into pieces that fit a message."""

import re

SENTENCE_END = r"""[.!?…।؟。！？]["'”’»)」』]*"""

_SPOILER = "||"
# Each matches up to the last place of its kind. A document is known by its pieces, so these must not change.
_UP_TO_LINE_END = (re.compile(r"(?s:.*)\n\n"), re.compile(r"(?s:.*)\n"))
_UP_TO_PAUSE = (re.compile(rf"(?s:.*)(?:\n|{SENTENCE_END}\s|[。！？][」』]?)"), re.compile(r"(?s:.*)\s"))


def split_text(text: str, limit: int, *, whole_lines: bool = False) -> list[str]:
    """Cut at the last sentence or line end that fits, failing that at a space. A cut spoiler stays hidden.

    With `whole_lines`, a line end is preferred unless that would leave the piece two thirds empty.
    """
    pieces = []
    start, hidden = 0, False
    while start < len(text):
        has_spoiler = hidden or _SPOILER in text[start : start + limit]
        end = start + max(limit - 2 * len(_SPOILER) * has_spoiler, 1)
        if end < len(text):
            cuts = [pattern.match(text, start + limit // 3, end) for pattern in _UP_TO_LINE_END if whole_lines]
            cuts += [pattern.match(text, start, end) for pattern in _UP_TO_PAUSE]
            end = next((cut.end() for cut in cuts if cut), end)
        piece = _SPOILER * hidden + text[start:end].strip()
        hidden = piece.count(_SPOILER) % 2 == 1 and text.find(_SPOILER, end) >= 0
        if piece:
            pieces.append(piece + _SPOILER * hidden)
        start = end
    return pieces
