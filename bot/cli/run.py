"""`ramblebot run`"""

import logging
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import ConfigFile, settings
from bot.errors import SetupError

if TYPE_CHECKING:
    from bot.config import Config

_SECONDS_PER_LOGIN = 120  # 720 a day; Discord resets the token at 1,000


def run(
    context: typer.Context,
    config: ConfigFile = None,
    wait_on_fault: Annotated[
        bool,
        typer.Option(
            "--wait-on-fault",
            help="For supervisors that always restart: idle on a set-up fault, and space out restarts after a crash.",
        ),
    ] = False,
) -> None:
    """Run the Discord bot."""
    import asyncio

    from bot.config import discord_token

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    try:
        loaded, token = settings(context, config), discord_token()
        from bot.app import serve
        from bot.archive.db.keys import require_for_folder
        from bot.archive.db.replacing import remove_abandoned

        remove_abandoned(loaded.folder)
        require_for_folder(loaded.folder, loaded.encryption_key)
        with _spacing_restarts(loaded) if wait_on_fault else nullcontext():
            asyncio.run(serve(loaded, token))
    except SetupError as fault:
        if not wait_on_fault:
            raise
        print(fault, "Waiting to be restarted.", file=sys.stderr, flush=True)
        _wait(None)


@contextmanager
def _spacing_restarts(config: "Config") -> Iterator[None]:
    """Wait before a start that follows a failure.

    A file marks each start, and only an orderly end removes it, so this holds after a kill too.
    """
    marker = config.folder / f"shard-{config.shards[0]}.started"
    gap = _SECONDS_PER_LOGIN * config.shard_count
    with suppress(OSError):
        if (left := min(gap, marker.stat().st_mtime + gap - time.time())) > 0:
            print(f"The last run failed: waiting {left:.0f} s, to spare Discord's logins.", file=sys.stderr, flush=True)
            _wait(left)
    with suppress(OSError):  # `serve` reports a folder that cannot be written
        marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        marker.touch()
    yield
    marker.unlink(missing_ok=True)


def _wait(seconds: float | None) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    threading.Event().wait(seconds)
