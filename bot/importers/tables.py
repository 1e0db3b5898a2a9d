"""CSV as spreadsheets save it: any common delimiter, title rows, blank rows and repeated headers."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.importers.context import Context, discord_id
from bot.importers.dates import settle_order
from bot.importers.source import MAX_RECORD_CHARS, Source

AUTHOR_COLUMNS = (
    "author",
    "authorname",
    "username",
    "user",
    "sender",
    "from",
    "speaker",
    "nick",
    "nickname",
    "name",
)
TEXT_COLUMNS = ("content", "contents", "text", "message", "messagetext", "body", "msg", "comment")

_HEADER_SEARCH_LINES = 20
_ROUNDED_ID = re.compile(r"\d[.,]?\d*e\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    columns: tuple[str, ...]  # in lower case, letters and digits only
    spaced: bool  # a space follows each delimiter

    def pick(self, names: Sequence[str]) -> str:
        """The first of the names that is a column, or the empty string."""
        return next((name for name in names if name in self.columns), "")


def find_header(head: str) -> Header | None:
    for number, line in enumerate(head.split("\n")[:_HEADER_SEARCH_LINES], 1):
        for delimiter in ",;\t|":
            cells = line.split(delimiter)
            header = Header(number, delimiter, _names(cells), all(cell[:1] == " " for cell in cells[1:]))
            is_markdown_table = line.startswith("|")
            if header.pick(TEXT_COLUMNS) and header.pick((*AUTHOR_COLUMNS, "timestamp")) and not is_markdown_table:
                return header
    return None


def header_of(source: Source) -> Header:
    header = find_header(source.head)
    assert header, "only a file that was recognised as a table is read as one"
    return header


def timed_rows(
    source: Source, context: Context, time_columns: Sequence[str]
) -> Iterator[tuple[str, dict[str, str], int]]:
    """Each row with its place and the time that those columns give together."""

    def stamp(row: dict[str, str]) -> str:
        return " ".join(row[column] for column in time_columns)

    order = context.options.date_order
    if time_columns and not order:
        order = settle_order(source, ((number, stamp(row)) for number, row in _rows(source)))
    for number, row in _rows(source):
        place = f"line {number}"
        yield place, row, context.time(source, place, stamp(row), order)


def whole_id(source: Source, place: str, cell: str) -> int | None:
    """A Discord ID. Without it an opt-out could not be honoured, so a damaged one is an error."""
    if _ROUNDED_ID.fullmatch(cell := cell.strip()):
        raise source.error(place, f"a spreadsheet has rounded the ID to {cell}. Import the original export")
    return discord_id(cell)


def _names(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(re.sub(r"[\W_]", "", cell).lower() for cell in cells)


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    header = header_of(source)
    columns = header.columns
    needed = 1 + max(columns.index(name) for name in (header.pick(TEXT_COLUMNS), header.pick(AUTHOR_COLUMNS)) if name)
    csv.field_size_limit(MAX_RECORD_CHARS)
    lines = (line + "\n" for line in islice(source.lines(), header.line, None))
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=header.spaced, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            repeats_header = _names(cells[:1]) == columns[:1] and _names(cells) == columns
            if "".join(cells).strip() and not repeats_header:
                if len(cells) < needed or "".join(cells[len(columns) :]).strip():
                    cause = f"the row has {len(cells)} fields where the header has {len(columns)}"
                    raise source.error(f"line {number}", f"{cause}. Check its quotes")
                cells += [""] * (len(columns) - len(cells))
                yield number, {name: cell for name, cell in zip(columns, cells, strict=False) if name}
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        raise source.error(f"line {number}", f"broken CSV ({error}). Check the row's quotes") from error
