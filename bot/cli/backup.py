"""`ramblebot backup`, `restore` and `encrypt`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigFile, settings
from bot.errors import ArchiveError, RamblebotError, SetupError
from bot.framework.formatting import format_count


def backup(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where the copy goes. It is itself a data folder.")],
    config: ConfigFile = None,
) -> None:
    """Copy every archive, also while the bot runs."""
    from bot.archive.backup import back_up
    from bot.archive.folder_lock import lock_folder

    loaded = settings(context, config)

    def copy(path: Path) -> str:
        back_up(path, folder / path.name, loaded.encryption_key)
        return f"copied to {folder}"

    _check_distinct(folder, loaded.folder)
    with lock_folder(folder):
        _for_each_archive(loaded.folder, copy)


def restore(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A folder that `ramblebot backup` wrote.")],
    ask_old_key: Annotated[
        bool, typer.Option("--old-key", help="Ask for an earlier key, which the backup or the archives use.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Also replace archives whose opt-outs are unreadable.")
    ] = False,
    config: ConfigFile = None,
) -> None:
    """Replace the archives with a backup's, keeping today's opt-outs."""
    from bot.archive import backup
    from bot.archive.folder_lock import lock_folder

    loaded = settings(context, config)
    _check_distinct(folder, loaded.folder)
    old_key = typer.prompt("Earlier key", hide_input=True, err=True) if ask_old_key else ""

    def put_back(path: Path) -> str:
        result = backup.restore(path, loaded.folder / path.name, loaded.encryption_key, old_key, force)
        less = f", less {format_count(result.erased, 'message')} erased or deleted since" if result.erased else ""
        warning = "" if result.kept_all else ". Opt-outs made since the backup may be lost: tell the server's members"
        return f"restored{less}{warning}"

    with lock_folder(loaded.folder):
        _for_each_archive(folder, put_back)


def encrypt(
    context: typer.Context,
    undo: Annotated[bool, typer.Option("--undo", help="Decrypt instead.")] = False,
    config: ConfigFile = None,
) -> None:
    """Convert the data folder to use encryption_key."""
    from bot.archive.db import keys
    from bot.archive.encryption import convert
    from bot.archive.folder_lock import lock_folder

    loaded = settings(context, config)
    if not loaded.encryption_key:
        raise SetupError("Set RAMBLEBOT_ENCRYPTION_KEY to a long passphrase first, and keep a copy of it.")
    old, new = (loaded.encryption_key, "") if undo else ("", loaded.encryption_key)
    state = "decrypted" if undo else "encrypted"

    def change(path: Path) -> str:
        if keys.fits(path, new):
            return f"already {state}"
        if not keys.fits(path, ""):
            keys.require(path, loaded.encryption_key)
        convert(path, old, new)
        return state

    with lock_folder(loaded.folder):
        _for_each_archive(loaded.folder, change)


def _check_distinct(folder: Path, data_folder: Path) -> None:
    if folder.resolve() == data_folder.resolve():
        raise RamblebotError("That is the data folder itself: name another.")


def _for_each_archive(folder: Path, job: Callable[[Path], str]) -> None:
    """Run a job on each archive. One bad archive does not stop the others."""
    from bot.archive.db.replacing import remove_abandoned
    from bot.archive.folder import list_stored_paths

    remove_abandoned(folder)
    if not (paths := list_stored_paths(folder)):
        raise RamblebotError(f"There is no archive in {folder}.")
    failed = False
    for path in paths:
        try:
            typer.echo(f"{path.name}: {job(path)}.")
        except ArchiveError as error:
            typer.echo(error, err=True)
            failed = True
    raise typer.Exit(int(failed))
