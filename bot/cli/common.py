"""What the subcommands share: the settings, and the choice of archive."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from bot.errors import ArchiveError, RamblebotError

if TYPE_CHECKING:
    from bot.archive.archive import Archive
    from bot.config import Config

Result = TypeVar("Result")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

ConfigFile = Annotated[Path | None, typer.Option("--config", help="The settings file; config.toml by default.")]
Guild = Annotated[
    int | None,
    typer.Option(
        "--guild",
        min=0,
        max=(1 << 63) - 1,
        metavar="ID",
        show_default=False,
        help="The server, if there are several.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"ramblebot {version('ramblebot')}")
        raise typer.Exit


@app.callback()
def ramblebot(
    context: typer.Context,
    config: ConfigFile = None,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """A Discord bot that remixes a server's own history."""
    context.obj = config


def settings(context: typer.Context, config: Path | None) -> "Config":
    """`--config` may stand before the subcommand or after it."""
    from bot.config import load_config

    return load_config(config or context.obj)


def with_archive(
    config: "Config",
    guild: int | None,
    job: Callable[["Archive"], Coroutine[Any, Any, Result]],
    *,
    create: bool = False,
) -> Result:
    """Open the archive that the options choose, and run a coroutine on it."""
    import asyncio
    import tempfile

    from msgspec.structs import replace

    from bot.archive.archive import Archives
    from bot.archive.db import keys
    from bot.archive.db.replacing import remove_abandoned
    from bot.archive.folder import get_archive_path, list_stored_guilds
    from bot.archive.importing import discard_if_blank, discard_killed_imports

    remove_abandoned(config.folder)
    stored = list_stored_guilds(config.folder)
    if guild is None and len(stored) > 1:
        raise RamblebotError(
            f"There are several archives: choose with --guild, from {', '.join(map(str, stored[:20]))}."
        )
    if guild is not None and guild not in stored and not create:
        raise RamblebotError(f"There is no archive for server {guild} in {config.folder}: check --guild and data_dir.")
    chosen = guild if guild is not None else next(iter(stored), 0)
    path = get_archive_path(config.folder, chosen)

    async def run(config: "Config") -> Result:
        async with Archives(config) as archives:
            archive = archives[chosen]
            await discard_killed_imports(archive)
            await archive.load_settings()
            return await job(archive)

    if chosen in stored:
        try:
            return asyncio.run(run(config))
        except ArchiveError:
            keys.require(path, config.encryption_key)  # only now, as trying a key is slow
            raise
    if create:
        keys.require_for_folder(config.folder, config.encryption_key)
        try:
            return asyncio.run(run(config))
        except BaseException:
            discard_if_blank(path, config.encryption_key)
            raise
    with tempfile.TemporaryDirectory() as nowhere:  # looking at nothing should not leave an archive behind
        return asyncio.run(run(replace(config, data_dir=nowhere)))
