"""`ramblebot run`"""

import logging
import signal
import sys
import threading
from typing import Annotated

import typer

from bot.cli.common import ConfigFile, settings
from bot.errors import SetupError


def run(
    context: typer.Context,
    config: ConfigFile = None,
    wait_on_fault: Annotated[
        bool,
        typer.Option(
            "--wait-on-fault",
            help="On a set-up fault, wait instead of exiting into a restart loop.",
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

        asyncio.run(serve(loaded, token))
    except SetupError as fault:
        if not wait_on_fault:
            raise
        print(fault, file=sys.stderr, flush=True)
        stopped = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: stopped.set())
        stopped.wait()
