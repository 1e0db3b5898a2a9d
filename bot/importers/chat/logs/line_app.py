"""The chat history that LINE saves on a phone: a line for each day, then time, name and text between tabs."""

import re
from itertools import pairwise

from bot.importers.chat.logs.calendar import find_day
from bot.importers.chat.logs.reader import Entry, Layout
from bot.importers.context import MEDIA
from bot.importers.dates import TIME

_LINE = re.compile(rf"(?P<time>{TIME})\t(?:(?P<author>[^\t]{{1,64}})\t)?(?P<text>.*)")
_PLACEHOLDER = re.compile(r"\[[^\[\]]{1,30}\](?: .*https?://\S+)?|☎.*")  # `[Sticker]` in any language, or a call
_LINES_BEFORE_FIRST = 6


def _parse(line: str) -> Entry | None:
    if found := _LINE.match(line):
        return Entry(found["time"], found["author"], found["text"])
    return Entry(text=line) if find_day(line) else None


def _fits(lines: list[str]) -> bool:
    return any(find_day(one) and _LINE.match(after) for one, after in pairwise(lines[:_LINES_BEFORE_FIRST]))


def _finish(entry: Entry) -> None:
    text = entry.text
    entry.earlier = {"content": text.partition("\n")[0].rstrip()}
    if "\n" in text and text[0] == text[-1] == '"':  # quoted as in CSV
        entry.text = text[1:-1].replace('""', '"')
    if _PLACEHOLDER.fullmatch(entry.text):
        entry.skipped = MEDIA


LAYOUT = Layout("LINE", _parse, _fits, _finish)
