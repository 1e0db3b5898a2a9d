"""Keeps the lines of a remix from looking like the bot's own: a heading, small print, a quote or a label."""

import re

_MASK = "🎭"
# Discord also reads these marks inside a list item, and after an opening mark of emphasis.
_BLOCK_MARK = re.compile(r"[\s*_~|+\-\d.]*?(?=(?:#{1,3}|-#|>{1,3})(?:\s|$))")
_BEFORE_WORDS = re.compile(r"[\W\d_]*")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_LABEL_LETTERS = ("animitationof", "whoamiimitating", "whoreallysaidthis", "didsomeonereallysaythis")


def make_openings_plain(text: str) -> str:
    return "\n".join(map(_make_plain, text.split("\n")))


def _make_plain(line: str) -> str:
    if _NOT_LETTERS.sub("", line).casefold().startswith(_LABEL_LETTERS):
        return f"“{line.replace(_MASK, '').strip()}”"
    opening = _BEFORE_WORDS.match(line)
    if opening and _MASK in opening[0] and opening.end() < len(line):
        line = opening[0].replace(_MASK, "").lstrip() + line[opening.end() :]
    mark = _BLOCK_MARK.match(line)
    return f"{mark[0]}\\{line[mark.end() :]}" if mark else line
