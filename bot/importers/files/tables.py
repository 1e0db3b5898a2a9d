"""CSV as spreadsheets save it: any common delimiter, title rows, blank rows and repeated headers."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.importers.files.source import MAX_RECORD_CHARS, Source

AUTHOR_COLUMNS = (
    *("author", "authorname", "username", "user", "sender", "sendername", "displayname", "from", "speaker"),
    *("nick", "nickname", "name"),
)
TEXT_COLUMNS = (
    *("content", "contents", "text", "message", "messagetext", "messagecontent", "messagebody"),
    *("body", "msg", "comment"),
)

_HEADER_SEARCH_LINES = 20


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    columns: tuple[str, ...]  # in lower case, letters and digits only
    spaced: bool  # a space follows each delimiter

    def pick(self, names: Sequence[str]) -> str:
        """Pick the first of the names that is a column, or the empty string."""
        return next((name for name in names if name in self.columns), "")


def find_header(head: str) -> Header | None:
    """Find the first line that names a column of text, and one of authors or times."""
    for number, line in enumerate(head.split("\n")[:_HEADER_SEARCH_LINES], 1):
        for delimiter in ",;\t|":
            cells = line.split(delimiter)
            header = Header(number, delimiter, _normalise_names(cells), all(cell[:1] == " " for cell in cells[1:]))
            is_markdown_table = line.startswith("|")
            if header.pick(TEXT_COLUMNS) and header.pick((*AUTHOR_COLUMNS, "timestamp")) and not is_markdown_table:
                return header
    return None


def read_header(source: Source) -> Header:
    """Read the header of a file that was recognised as a table."""
    header = find_header(source.head)
    assert header
    return header


def _normalise_names(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(re.sub(r"[\W_]", "", cell).lower() for cell in cells)


def read_rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells by column."""
    header = read_header(source)
    columns = header.columns
    needed = 1 + max(columns.index(name) for name in (header.pick(TEXT_COLUMNS), header.pick(AUTHOR_COLUMNS)) if name)
    text_at = columns.index(header.pick(TEXT_COLUMNS))
    text_is_last = not any(columns[text_at + 1 :])
    for number, cells in _read_records(source, header, text_at):
        repeats_header = _normalise_names(cells[:1]) == columns[:1] and _normalise_names(cells) == columns
        if repeats_header or not "".join(cells).strip():
            continue
        if text_is_last and "".join(cells[text_at + 1 :]).strip() and len(cells) > len(columns):
            cells[text_at:] = [(header.delimiter + " " * header.spaced).join(cells[text_at:])]
        if len(cells) < needed or "".join(cells[len(columns) :]).strip():
            cause = f"the row has {len(cells)} fields where the header has {len(columns)}"
            raise source.error(f"line {number}", f"{cause}. Check its quotes")
        cells += [""] * (len(columns) - len(cells))
        yield number, {name: cell for name, cell in zip(columns, cells, strict=False) if name}


def _read_records(source: Source, header: Header, text_at: int) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's line and cells. A quotation mark that opens the text but cannot be CSV's was typed."""
    csv.field_size_limit(MAX_RECORD_CHARS)
    lines = islice(source.read_lines(), header.line, None)
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            taken.append(line)
            yield line + "\n"

    number = header.line + 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=header.delimiter, skipinitialspace=header.spaced, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            cells = taken[0].split(header.delimiter)
            quoted = [index for index, cell in enumerate(cells) if cell.lstrip().startswith('"')]
            # Tab-separated files often have no quoting. In others, a quote left open means a file cut short.
            if quoted != [text_at] or (header.delimiter != "\t" and taken[0].count('"') % 2):
                raise source.error(f"line {number}", f"broken CSV ({error}). Check the row's quotes") from error
        yield number, [cell.removeprefix(" " * header.spaced) for cell in cells]
        number += 1
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()
