"""`ramblebot export`"""

import sys
import threading
from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING

import typer

from bot.cli.common import ConfigFile, Guild, settings, with_archive
from bot.errors import RamblebotError

if TYPE_CHECKING:
    from bot.archive.archive import Archive
    from bot.archive.db.connection import Db
    from bot.records import Message


def export(context: typer.Context, guild: Guild = None, config: ConfigFile = None) -> None:
    """Print every message as JSON Lines, oldest first."""
    from rich.console import Console
    from rich.progress import track

    from bot.archive.read.export import read_all
    from bot.archive.tables.channels import list_channels
    from bot.importers.chat.jsonl import to_line

    ended = threading.Event()

    def write(db: "Db", archive: "Archive") -> OSError | None:
        found: Iterable[Message] = takewhile(lambda _: not ended.is_set(), read_all(db, archive.guild_id))
        if sys.stderr.isatty() and not sys.stdout.isatty():
            total = sum(channel.messages for channel in list_channels(db))
            found = track(found, "Exporting", total, console=Console(stderr=True), transient=True)
        try:
            sys.stdout.buffer.writelines(map(to_line, found))
            sys.stdout.buffer.flush()
        except OSError as error:  # returned, or it would be taken for a fault of the archive
            return error
        return None

    async def run(archive: "Archive") -> OSError | None:
        try:
            return await archive.read(write, archive)
        finally:
            ended.set()  # Ctrl-C cancels this task, but not the archive's thread

    error = with_archive(settings(context, config), guild, run)
    if isinstance(error, BrokenPipeError):
        raise error  # Typer ends quietly on this, as `| head` expects
    if error:
        raise RamblebotError(f"Cannot write the export ({error.strerror}).")
