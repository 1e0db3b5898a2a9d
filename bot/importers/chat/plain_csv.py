"""Any CSV with a column of authors and a column of text."""

import re
from collections.abc import Iterator, Sequence

from bot.importers.context import Context, parse_discord_id
from bot.importers.dates import settle_order
from bot.importers.files import tables
from bot.importers.files.source import Source
from bot.records import Message

_MOMENT_COLUMNS = ("timestamp", "datetime", "createdat", "sentat", "senton", "created", "sent", "ts")
_OFFSET = re.compile(r":[\d.,]+ ?(?:Z|[+-]\d\d:?\d\d)\s*$")
_ROUNDED_ID = re.compile(r"\d[.,]?\d*e\+\d+", re.IGNORECASE)
_SMALLEST_SNOWFLAKE = 10**16  # smaller numbers are some other system's IDs


def read(source: Source, context: Context) -> Iterator[Message]:
    """Read a table's rows. Undated ones are known by their position."""
    header = tables.read_header(source)
    author, text = header.pick(tables.AUTHOR_COLUMNS), header.pick(tables.TEXT_COLUMNS)
    channel = header.pick(("channel", "channelname", "room", "chat"))
    default_channel = context.name_channel_after(source)
    own_id = header.pick(("id", "messageid"))
    if moment := header.pick(_MOMENT_COLUMNS):
        time_columns = [moment]
    else:
        time_columns = [name for name in ("date", "time") if name in header.columns]

    def snowflake(place: str, cell: str) -> int | None:
        number = parse_whole_id(source, place, cell)
        return number if number and number >= _SMALLEST_SNOWFLAKE else None

    rows = read_timed_rows(source, context, time_columns, times_optional=True)
    for index, (place, row, sent_at) in enumerate(rows):
        yield Message(
            id=row.get(own_id, "").strip() or (None if sent_at else str(index)),
            channel=row.get(channel, "").strip() or default_channel,
            channel_id=snowflake(place, row.get("channelid", "")),
            author=row.get(author, "").strip() or context.author,
            author_id=snowflake(place, row.get("authorid", "")),
            content=row[text],
            sent_at=sent_at,
            has_zone="authorid" in row and any(names_zone(row[column]) for column in time_columns),
        )


def read_timed_rows(
    source: Source, context: Context, time_columns: Sequence[str], *, times_optional: bool = False
) -> Iterator[tuple[str, dict[str, str], int]]:
    """Yield each row with its place, and the Unix milliseconds that those columns give together."""

    def join_stamp(row: dict[str, str]) -> str:
        return " ".join(row[column] for column in time_columns)

    order = context.options.date_order
    if time_columns and not order:
        order = settle_order(source, ((number, join_stamp(row)) for number, row in tables.read_rows(source)))
    for number, row in tables.read_rows(source):
        place = f"line {number}"
        yield place, row, context.read_time_ms(source, place, join_stamp(row), order, times_optional)


def names_zone(stamp: str) -> bool:
    """Return whether a time ends in its offset from UTC."""
    return _OFFSET.search(stamp) is not None


def parse_whole_id(source: Source, place: str, cell: str) -> int | None:
    """Parse a Discord ID. Without it an opt-out could not be honoured, so a damaged one is an error."""
    if _ROUNDED_ID.fullmatch(cell := cell.strip()):
        raise source.error(place, f"a spreadsheet has rounded the ID to {cell}. Import the original export")
    return parse_discord_id(cell)
