"""`ramblebot doctor`"""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer

from bot.cli.common import ConfigFile, settings
from bot.errors import RamblebotError, SetupError
from bot.framework.formatting import format_count

_REVIEW_AT_USERS = 10_000
_NEAR_REVIEW_USERS = 8_000


def doctor(context: typer.Context, config: ConfigFile = None) -> None:
    """Check the set-up, and say how to mend each fault."""
    import asyncio

    from bot.archive.db.keys import require_for_folder
    from bot.archive.diagnosis import check_archive, check_sqlite
    from bot.archive.folder import list_stored_paths
    from bot.client.login import check_application
    from bot.config import discord_token
    from bot.critic import get_critic

    def archive(path: Path) -> str:
        count = check_archive(path, loaded.encryption_key)
        _check_private(path)
        return format_count(count, "message") + (", encrypted" if loaded.encryption_key else "")

    def encryption() -> str:
        require_for_folder(loaded.folder, loaded.encryption_key)
        return "the key works"

    def application() -> str:
        found = asyncio.run(check_application(loaded, discord_token()))
        if found.public:
            notes.append(
                "Public Bot is on, so anyone can add the bot to a server, whose messages you would then hold. "
                "Unless you want that, switch it off on the Bot page of Discord's developer portal."
            )
        if not found.reviewed and found.members >= _NEAR_REVIEW_USERS:
            notes.append(
                f"The bot's servers have about {found.members:,} members. From {_REVIEW_AT_USERS:,} users, Discord "
                "must review its Message Content Intent: apply in the developer portal within 90 days of the notice."
            )
        return f"{found.name} may log in and read messages"

    if not _report("Settings", lambda: settings(context, config) and "valid"):
        raise typer.Exit(1)
    loaded = settings(context, config)
    notes: list[str] = []  # advice, which does not fail the check
    if loaded.wiki_url and not loaded.contact:
        notes.append("Set wiki_contact to your email or web address: Wikimedia throttles clients that give none.")
    paths = list_stored_paths(loaded.folder)
    checks: dict[str, Callable[[], str]] = {
        "Token and intent": application,
        "Data folder": partial(_folder, loaded.folder, paths),
        "SQLite": check_sqlite,
        "Critic": lambda: asyncio.run(get_critic(loaded.critic_folder)).description,
    }
    if loaded.encryption_key:
        checks["Encryption"] = encryption
    checks |= {f"Archive {path.stem}": partial(archive, path) for path in paths}
    results = [_report(name, run) for name, run in checks.items()]
    for note in notes:
        typer.echo(f"note   {note}")
    raise typer.Exit(int(not all(results)))


def _report(name: str, check: Callable[[], object]) -> bool:
    try:
        typer.echo(f"ok     {name}: {check()}")
    except RamblebotError as fault:
        typer.echo(f"FAULT  {name}: {fault}")
        return False
    return True


def _folder(folder: Path, archives: list[Path]) -> str:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
    if not (existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)):
        raise SetupError(f"{existing} is not a folder that you may write to: change data_dir or its owner.")
    largest = max((path.stat().st_size for path in archives), default=0)
    if (free := shutil.disk_usage(existing).free) < 2 * largest + (50 << 20):
        raise SetupError(
            f"Only {free >> 20:,} MB are free, and erasing needs twice the largest archive: free some space."
        )
    return f"{folder}, with {free >> 20:,} MB free"


def _check_private(path: Path) -> None:
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise SetupError(f"Other users can read it: run chmod 600 {path}")
