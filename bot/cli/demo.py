"""`ramblebot demo`"""

import signal
import sys
import tempfile

import typer

from bot.cli.chat import converse, read_typed_lines
from bot.cli.common import ConfigFile, settings


def demo(context: typer.Context, config: ConfigFile = None) -> None:
    """Tour a fictional server. Needs no token, and leaves your data alone."""
    import asyncio

    from bot.demo.tour import demo_terminal, tour

    async def run(folder: str) -> None:
        async with demo_terminal(folder, settings(context, config)) as terminal:
            await tour(terminal)
            if sys.stdin.isatty():
                await converse(terminal, read_typed_lines())

    for number in signal.Signals:
        if number.name in ("SIGHUP", "SIGTERM"):  # unwinding removes the folder; Windows has no SIGHUP
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    with tempfile.TemporaryDirectory(prefix="ramblebot-demo-") as folder:
        asyncio.run(run(folder))
