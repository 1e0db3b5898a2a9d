"""Any CSV with a column of authors and a column of text."""

from collections.abc import Iterator

from bot.importers.context import Context
from bot.importers.files import tables
from bot.importers.files.source import Source
from bot.records import Message

_MOMENT_COLUMNS = ("timestamp", "datetime", "createdat", "sentat", "senton", "created", "sent", "ts")
_SMALLEST_SNOWFLAKE = 10**16  # smaller numbers are some other system's IDs


def read(source: Source, context: Context) -> Iterator[Message]:
    header = tables.header_of(source)
    author, text = header.pick(tables.AUTHOR_COLUMNS), header.pick(tables.TEXT_COLUMNS)
    channel = header.pick(("channel", "channelname", "room", "chat"))
    own_id = header.pick(("id", "messageid"))
    if moment := header.pick(_MOMENT_COLUMNS):
        time_columns = [moment]
    else:
        time_columns = [name for name in ("date", "time") if name in header.columns]

    def snowflake(place: str, cell: str) -> int | None:
        number = tables.whole_id(source, place, cell)
        return number if number and number >= _SMALLEST_SNOWFLAKE else None

    rows = tables.timed_rows(source, context, time_columns, times_optional=True)
    for index, (place, row, sent_at) in enumerate(rows):
        yield Message(
            id=row.get(own_id, "").strip() or (None if sent_at else str(index)),
            channel=row.get(channel, "").strip() or context.channel(source),
            channel_id=snowflake(place, row.get("channelid", "")),
            author=row.get(author, "").strip() or context.author,
            author_id=snowflake(place, row.get("authorid", "")),
            content=row[text],
            sent_at=sent_at,
        )
