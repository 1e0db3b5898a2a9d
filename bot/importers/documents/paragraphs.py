"""Turns lines of prose into paragraphs, and long paragraphs into pieces that fit a message."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from bot.text.splitting import SENTENCE_END, split_text

MAX_PIECE_CHARS = 2000

_ENDS_SENTENCE = re.compile(SENTENCE_END + "$")
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
_RULE = re.compile(r"[-=*_~# ]{3,}")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_CLAUSE_MARK = re.compile("[、。，]")
_SPLIT_WORD = re.compile(r"(?<![\w-])([\w-]*[^\W\d_])[-\xad] *\n *(?=([^\W\d_]+)(-?))")
_COMPOUND_STARTS = {"well", "self", "half", "ill", "non", "all", "twenty", "thirty", "forty", "fifty"}
_CONJUNCTIONS = {"and", "or", "und", "oder"}
_USUAL_WRAP = 55  # and wider
_WIDEST_WRAP = 160
_HELD_CHARS = 100_000


def from_lines(lines: Iterable[str]) -> Iterator[str]:
    """Yield the paragraphs of plain text, however long it runs without a blank line."""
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
    """Whether most lines hold only a word or two."""
    entries = sum(len(line) <= 40 and len(line.split()) < 3 and not _CLAUSE_MARK.search(line) for line in lines)
    return entries >= 0.8 * len(lines)


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether the lines that stop in mid-sentence do so because the next word would not fit."""
    lengths = sorted(len(line) for line in lines if "://" not in line) or [len(lines[0])]
    width = lengths[len(lengths) * 9 // 10]
    # Short lines are alike by chance, so they must also end as a paragraph does.
    ends_as_prose = lines[-1].endswith(":") or _ENDS_SENTENCE.search(lines[-1][-8:])
    if width > _WIDEST_WRAP or (width < _USUAL_WRAP and not ends_as_prose):
        return False
    full = [
        len(previous) + 1 + (1 if _UNSPACED.match(line) else len(line.partition(" ")[0])) >= 0.8 * width
        for previous, line in pairwise(lines)
        if not (_ENDS_SENTENCE.search(previous[-8:]) or _BULLET.match(line))
    ]
    return sum(full) >= max(0.65 * len(full), 0.2 * len(lines))


def mend_hyphens(text: str) -> str:
    """Join each word that a line end has split, without the hyphen unless it looks like the word's own."""

    def mend(split: re.Match[str]) -> str:
        start, rest, further_hyphen = split.groups()
        if rest in _CONJUNCTIONS:
            return f"{start}- "
        is_compound = further_hyphen or "-" in start or not rest.islower() or start.lower() in _COMPOUND_STARTS
        return f"{start}-" if is_compound else start

    return _SPLIT_WORD.sub(mend, text) if "\n" in text else text


def rejoin(lines: Sequence[str]) -> str:
    """Undo hard wrapping, and keep the line ends of lists, verse and chat."""
    lines = [line.strip() for line in lines]
    if is_list(lines) or not _is_wrapped(lines):
        return "\n".join(lines)
    lines = mend_hyphens("\n".join(lines)).split("\n")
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


def split_paragraphs(paragraphs: Iterable[str]) -> Iterator[str]:
    """Cut each paragraph into pieces that fit a message."""
    return (piece for paragraph in paragraphs for piece in split_text(paragraph, MAX_PIECE_CHARS))
