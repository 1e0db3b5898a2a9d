"""`ramblebot import` and `ramblebot imports`"""

import asyncio
import gc
import json as json_module
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import ConfigFile, Guild, Json, settings, with_archive
from bot.errors import RamblebotError
from bot.framework.formatting import format_count

if TYPE_CHECKING:
    from bot.archive.archive import Archive
    from bot.archive.importing import Imported
    from bot.importers import Reading

_MOST_LISTED = 10


def import_(
    context: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, folders and zips.", show_default=False)] = None,
    guild: Guild = None,
    public: Annotated[bool, typer.Option("--public", help="Let this text be quoted anywhere on the server.")] = False,
    public_channel: Annotated[
        list[int] | None,
        typer.Option(metavar="ID", min=1, max=(1 << 63) - 1, help="The same for a Discord channel that is gone."),
    ] = None,
    channel: Annotated[str | None, typer.Option(metavar="NAME", help="The channel to file it under.")] = None,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="The author, where a file names none.")] = None,
    alias: Annotated[list[str] | None, typer.Option(metavar="NICK=USER_ID", help="Tie a nick to a member.")] = None,
    date_order: Annotated[str | None, typer.Option(metavar="dmy|mdy|ymd", help="For ambiguous dates.")] = None,
    timezone: Annotated[str, typer.Option(metavar="ZONE", help="For times that name no zone.")] = "UTC",
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="If text comes out garbled.")] = None,
    pattern: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="A chat log's lines, with the named groups time, author and text."),
    ] = None,
    prose: Annotated[bool, typer.Option("--prose", help="If a document is mistaken for a chat log.")] = False,
    undo: Annotated[int | None, typer.Option(metavar="N", help="Take out the import with this number.")] = None,
    json: Json = False,
    config: ConfigFile = None,
) -> None:
    """Add chat exports and documents to a server's archive."""
    gc.set_threshold(1_000_000)  # an import makes millions of objects and no cycles
    from bot.archive.importing import import_messages
    from bot.importers import Reading, ReadOptions
    from bot.records import well_formed

    loaded = settings(context, config)
    if (undo is not None) == bool(paths or alias or public_channel):
        raise RamblebotError("Name the files to import, or give --alias, --public-channel or --undo alone.")
    if undo is not None:
        erased = with_archive(loaded, guild, lambda archive: _undo(archive, undo))
        typer.echo(json_module.dumps({"removed": erased}) if json else f"Removed {format_count(erased, 'message')}.")
        return
    aliases = dict(map(_alias, alias or ()))
    reading = Reading(paths or (), ReadOptions(channel, author, date_order, timezone, encoding, pattern, prose))
    sources = [path.name for path in paths or ()] or [f"channel {one}" for one in public_channel or ()]
    source = well_formed(", ".join(sources)[:200])

    async def run(archive: "Archive") -> dict[str, Any]:
        await _let_look_up(reading, archive)
        with _progress_bar(reading) as advance:
            result = await import_messages(
                archive,
                reading,
                source,
                file_number=lambda: reading.file_number,
                public=public,
                public_channels=public_channel or (),
                aliases=aliases,
                on_progress=advance,
            )
        return _summary(reading, result) | {"guild": str(archive.guild_id)}

    try:
        summary = with_archive(loaded, guild, run, create=True)
    except KeyboardInterrupt:
        typer.echo("Stopped. An unfinished import is not kept.", err=True)
        raise
    if json:
        typer.echo(json_module.dumps(summary))
        return
    if paths:
        typer.echo(_describe_reading(summary))
    if paths or public_channel:
        typer.echo(_describe_publication(summary, asked=bool(public or public_channel)))
    if aliases:
        typer.echo(f"Tied {format_count(len(aliases), 'nick')} to Discord IDs, for past and future imports.")


def imports(context: typer.Context, guild: Guild = None, config: ConfigFile = None) -> None:
    """List the imports that can be undone."""
    from bot.archive.importing import list_imports
    from bot.text.display import printable

    for one in with_archive(settings(context, config), guild, lambda archive: archive.read(list_imports)):
        published = f"  ({one.published:,} published)" if one.published else ""
        added = format_count(one.added, "message")
        typer.echo(f"{one.number}  {_day(one.started_at)}  {added}  {printable(one.source)}{published}")


async def _let_look_up(reading: "Reading", archive: "Archive") -> None:
    """Let the thread that reads the files ask which chats earlier imports brought."""
    from bot.archive.importing import list_imports
    from bot.archive.read.earlier_imports import find_stored_name

    loop = asyncio.get_running_loop()
    if await archive.read(list_imports):
        reading.find_stored_name = lambda opening, file_name: asyncio.run_coroutine_threadsafe(
            archive.read(find_stored_name, opening, file_name), loop
        ).result()


async def _undo(archive: "Archive", number: int) -> int:
    from bot.archive.importing import list_imports
    from bot.archive.write.erasure import erase_import

    if all(one.number != number for one in await archive.read(list_imports)):
        await archive.wipe()  # an earlier undo of it may have been killed before its traces were gone
        raise RamblebotError(f"There is no import {number}: `ramblebot imports` lists them.")
    erased = await archive.write(erase_import, number)
    await archive.wipe()
    return erased


def _alias(text: str) -> tuple[str, int]:
    nick, _, user_id = text.rpartition("=")
    if not (nick.strip() and user_id.strip().isdecimal() and len(user_id) < 30 and 0 < int(user_id) < 1 << 63):
        raise RamblebotError("Write --alias as NICK=USER_ID, with the member's numeric Discord ID.")
    return nick.strip(), int(user_id)


@contextmanager
def _progress_bar(reading: "Reading") -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Importing", total=reading.total_bytes)
        yield lambda: progress.update(task, completed=reading.bytes_read)


def _summary(reading: "Reading", result: "Imported") -> dict[str, Any]:
    skipped = reading.skipped + result.skipped
    return {
        "added": result.added,
        "skipped": skipped.total(),
        "reasons": dict(skipped.most_common()),
        "formats": dict(reading.formats),
        "authors": len(result.authors - {""}),
        "first": result.earliest and _day(result.earliest),
        "last": result.latest and _day(result.latest),
        "ignored_files": len(reading.ignored_files),
        "import": result.number or None,
        "published": result.published,
        "unpublished_channels": {str(one): result.discord_channels[one] for one in sorted(result.unpublished_ids)},
    }


def _describe_reading(summary: dict[str, Any]) -> str:
    dates = f", {summary['first']} to {summary['last']}" if summary["first"] else ""
    formats = ", ".join(f"{name} ({format_count(count, 'file')})" for name, count in summary["formats"].items())
    authors = f" by {format_count(summary['authors'], 'author')}" if summary["authors"] else ""
    lines = [
        f"Read {formats}.",
        f"Added {format_count(summary['added'], 'message')}{authors}{dates}.",
        *(f"Skipped {count:,}: {reason}." for reason, count in summary["reasons"].items()),
    ]
    if summary["ignored_files"]:
        lines.append(f"Passed over {format_count(summary['ignored_files'], 'other file')}, such as media.")
    return "\n".join(lines)


def _describe_publication(summary: dict[str, Any], asked: bool) -> str:
    published, unpublished = summary["published"], summary["unpublished_channels"]
    lines = []
    if summary["guild"] == "0":
        lines.append("This archive is for the terminal. For Discord, import with --guild and the server's ID.")
    elif published:
        sources = _shorten([f"{name} ({messages:,})" for name, messages in published.items()])
        total = format_count(sum(published.values()), "message")
        lines.append(f"Published {total}, which may now be quoted anywhere on the server: {sources}.")
    elif asked:
        lines.append("Published nothing new.")
    else:
        lines.append("On Discord, text from outside the server's own channels is used only if imported with --public.")
    if unpublished and summary["guild"] != "0":
        names = _shorten([f"#{name} (ID {channel_id})" for channel_id, name in unpublished.items()])
        lines.append(
            f"Not published: {names}. A Discord channel's text is quoted only to those who can read that channel, "
            "and nowhere if the bot cannot find it. To publish one that is gone, name it with --public-channel ID."
        )
    if summary["import"]:
        lines.append(f"`ramblebot import --guild {summary['guild']} --undo {summary['import']}` takes this back.")
    return "\n".join(lines)


def _shorten(items: list[str]) -> str:
    from bot.text.display import printable

    shown = [" ".join(printable(item).split()) for item in items[:_MOST_LISTED]]
    return ", ".join(shown) + (
        f" and {len(items) - len(shown):,} more (--json lists them)" if items[len(shown) :] else ""
    )


def _day(milliseconds: int) -> str:
    return (datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)).date().isoformat()
