"""`ramblebot backup`, `restore` and `encrypt`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigFile, settings
from bot.errors import ArchiveError, RamblebotError, SetupError


def backup(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where the copy goes. It is itself a data folder.")],
    config: ConfigFile = None,
) -> None:
    """Copy every archive, also while the bot runs."""
    from bot.archive.copies import back_up

    loaded = settings(context, config)

    def copy(path: Path) -> str:
        back_up(path, folder / path.name, loaded.encryption_key)
        return f"copied to {folder}"

    _for_each_archive(loaded.folder, copy, distinct_from=folder)


def restore(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A folder that `ramblebot backup` wrote.")],
    config: ConfigFile = None,
) -> None:
    """Replace the archives with a backup's, keeping today's opt-outs."""
    from bot.archive import copies
    from bot.archive.folder_lock import alone_in

    loaded = settings(context, config)

    def put_back(path: Path) -> str:
        erased = copies.restore(path, loaded.folder / path.name, loaded.encryption_key)
        return f"restored, less {erased:,} messages that have been erased or deleted since"

    with alone_in(loaded.folder):
        _for_each_archive(folder, put_back, distinct_from=loaded.folder)


def encrypt(
    context: typer.Context,
    undo: Annotated[bool, typer.Option("--undo", help="Decrypt instead.")] = False,
    config: ConfigFile = None,
) -> None:
    """Convert the data folder to use encryption_key."""
    from bot.archive.copies import convert, opens_with
    from bot.archive.folder_lock import alone_in

    loaded = settings(context, config)
    if not loaded.encryption_key:
        raise SetupError("Set RAMBLEBOT_ENCRYPTION_KEY to a long passphrase first, and keep a copy of it.")
    old, new = (loaded.encryption_key, "") if undo else ("", loaded.encryption_key)
    state = "decrypted" if undo else "encrypted"

    def change(path: Path) -> str:
        if opens_with(path, new):
            return f"already {state}"
        convert(path, old, new)
        return state

    with alone_in(loaded.folder):
        _for_each_archive(loaded.folder, change)


def _for_each_archive(folder: Path, job: Callable[[Path], str], distinct_from: Path | None = None) -> None:
    """One bad archive does not stop the others."""
    from bot.archive.archive import SUFFIX, stored_guilds

    if distinct_from and distinct_from.resolve() == folder.resolve():
        raise RamblebotError("That is the data folder itself: name another.")
    if not (guilds := stored_guilds(folder)):
        raise RamblebotError(f"There is no archive in {folder}.")
    failed = False
    for guild in guilds:
        try:
            typer.echo(f"{guild}{SUFFIX}: {job(folder / f'{guild}{SUFFIX}')}.")
        except ArchiveError as error:
            typer.echo(error, err=True)
            failed = True
    raise typer.Exit(int(failed))
