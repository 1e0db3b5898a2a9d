"""`ramblebot chat`"""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import ConfigFile, Guild, Json, settings, with_archive
from bot.collector import tune_collector
from bot.errors import ArchiveError

if TYPE_CHECKING:
    from bot.archive.archive import Archive
    from bot.terminal import Terminal


def chat(
    context: typer.Context,
    lines: Annotated[
        list[str] | None, typer.Argument(help="Commands; standard input by default.", show_default=False)
    ] = None,
    guild: Guild = None,
    channel: Annotated[str | None, typer.Option(metavar="NAME", help="The channel that counts as here.")] = None,
    speaker: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Who `me` is.")] = None,
    json: Json = False,
    config: ConfigFile = None,
) -> None:
    """Give the bot's commands in the terminal."""
    from bot.commands.catalogue import COMMANDS
    from bot.framework.request import GuildState
    from bot.terminal import Terminal

    async def session(archive: "Archive") -> bool:
        terminal = Terminal(GuildState(archive, COMMANDS), channel)
        if channel:
            await terminal.check_channel()
        if speaker:
            await terminal.speak_as(speaker)
        return await converse(terminal, lines or read_typed_lines(), json)

    tune_collector()
    if not with_archive(settings(context, config), guild, session):
        raise typer.Exit(1)


async def converse(terminal: "Terminal", lines: Iterable[str], json: bool = False) -> bool:
    """Answer each line. False if one met a fault, or was confirmed and yet not carried out."""
    from bot.terminal import as_json, as_text

    succeeded = True
    for line in lines:
        if json or line.strip():
            reply = await terminal.say(line)
            typer.echo(as_json(reply) if json else as_text(reply))
            succeeded &= not reply.failed
            # Reading a line blocks the event loop, so what the reply has queued would wait for the next request.
            with suppress(ArchiveError):  # which then reports it
                await terminal.guild.archive.catch_up()
    return succeeded


def read_typed_lines() -> Iterator[str]:
    """Yield lines from standard input, with a prompt where that is a terminal."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's handler cannot interrupt a read
    if not sys.stdin.isatty():
        yield from (line.decode("utf-8-sig", errors="replace").rstrip("\r\n") for line in sys.stdin.buffer)
        return
    with suppress(ImportError):
        import readline  # noqa: F401  (gives the prompt editing and history)
    print("Type a command such as !help. Ctrl-D ends.", file=sys.stderr)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> ")
    print(file=sys.stderr)
