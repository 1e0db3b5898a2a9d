"""Turns lines of prose into paragraphs, and long paragraphs into pieces that fit a message."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

MAX_PIECE_CHARS = 2000

_STOP = r"""[.!?…।؟。！？]["'”’»)」』]*"""
_ENDS_SENTENCE = re.compile(_STOP + "$")
_BREAKS = (re.compile(rf"(?s:.*)(?:\n|{_STOP}\s|[。！？][」』]?)"), re.compile(r"(?s:.*)\s"))
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
_RULE = re.compile(r"[-=*_~# ]{3,}")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_CLAUSE_MARK = re.compile("[、。，]")
_WIDEST_WRAP = 160
_HELD_CHARS = 100_000


def from_lines(lines: Iterable[str]) -> Iterator[str]:
    """Paragraphs of plain text, however long it runs without a blank line."""
    block: list[str] = []
    held = 0
    for raw in lines:
        line = "" if _RULE.fullmatch(raw) else raw.replace("\ufeff", "").strip()
        if block and (not line or held > 2 * _HELD_CHARS or _starts_paragraph(raw, block, held)):
            yield rejoin(block)
            block, held = [], 0
        if line:
            block.append(raw.replace("\ufeff", "").rstrip())
            held += len(line)
    if block:
        yield rejoin(block)


def _starts_paragraph(line: str, block: Sequence[str], held: int) -> bool:
    previous = block[-1]
    indented = line[0].isspace() and not previous[0].isspace()
    unwrapped = len(previous) > _WIDEST_WRAP
    return (indented or unwrapped or held > _HELD_CHARS) and bool(_ENDS_SENTENCE.search(previous[-8:]))


def is_list(lines: Sequence[str]) -> bool:
    entries = sum(len(line) <= 40 and line.count(" ") < 2 and not _CLAUSE_MARK.search(line) for line in lines)
    return entries >= 0.8 * len(lines)


def rejoin(lines: Sequence[str]) -> str:
    """Undoes hard wrapping, and keeps the line ends of lists and verse."""
    lines = [line.strip() for line in lines]
    if is_list(lines):
        return "\n".join(lines)
    width = min(max(map(len, lines)), _WIDEST_WRAP // 2)
    parts = [lines[0]]
    for previous, line in pairwise(lines):
        stopped_short = len(previous) + len(line.partition(" ")[0]) < width / 2
        if _BULLET.match(line) or (stopped_short and not line[0].islower()):
            parts.append("\n")
        elif not (_UNSPACED.match(previous[-1]) and _UNSPACED.match(line)):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def pieces(paragraph: str) -> Iterator[str]:
    """Cuts at the last sentence or line end that fits, failing that at a space."""
    start, hidden = 0, False
    while start < len(paragraph):
        end = len(paragraph)
        room = MAX_PIECE_CHARS - (4 if hidden or "||" in paragraph[start : start + MAX_PIECE_CHARS] else 0)
        if end - start > room:
            cuts = (pattern.match(paragraph, start, start + room) for pattern in _BREAKS)
            end = next((cut.end() for cut in cuts if cut), start + room)
        piece = "||" * hidden + paragraph[start:end].strip()
        # A spoiler that is cut in two stays hidden on both sides.
        hidden = piece.count("||") % 2 == 1 and paragraph.find("||", end) >= 0
        if piece:
            yield piece + "||" * hidden
        start = end
