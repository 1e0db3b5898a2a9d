"""`ramblebot poems`"""

import itertools
import shutil
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import ConfigFile, Guild, settings, with_archive
from bot.errors import RamblebotError

if TYPE_CHECKING:
    from bot.archive.archive import Archive

_MOST_FAILURES_IN_A_ROW = 5


def poems(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(help="As after !poem, such as: about the moon form:haiku", show_default=False),
    ] = None,
    speak: Annotated[bool, typer.Option("--speak", help="Read each poem aloud with espeak-ng.")] = False,
    pause: Annotated[float, typer.Option(min=0, max=86_400, help="Seconds between poems.")] = 3,
    count: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    guild: Guild = None,
    config: ConfigFile = None,
) -> None:
    """Print poems until stopped."""
    import asyncio

    from bot.commands.catalogue import COMMANDS
    from bot.framework.request import GuildState
    from bot.terminal import Terminal, as_text

    if speak and not shutil.which("espeak-ng"):
        raise RamblebotError("--speak needs espeak-ng: install it with your system's package manager.")

    async def recite(archive: "Archive") -> None:
        terminal = Terminal(GuildState(archive, COMMANDS))
        for number in itertools.islice(itertools.count(), count):
            await asyncio.sleep(pause if number else 0)
            for _ in range(_MOST_FAILURES_IN_A_ROW):
                if (reply := await terminal.say(" ".join(["poem", *(words or ())]))).ok:
                    break
            else:
                raise RamblebotError(as_text(reply))
            typer.echo(as_text(reply) + "\n")
            if speak:
                # On standard input, so that no line of a poem is taken for an option.
                voice = await asyncio.create_subprocess_exec("espeak-ng", "--stdin", stdin=asyncio.subprocess.PIPE)
                await voice.communicate(reply.text.replace("[", " ").encode())  # [[ would begin phoneme codes
                if voice.returncode:
                    raise RamblebotError("espeak-ng failed: try `espeak-ng hello`, or leave out --speak.")

    with_archive(settings(context, config), guild, recite)
