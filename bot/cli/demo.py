"""`ramblebot demo`"""

import signal
import sys
import tempfile

from bot.cli.chat import converse, typed_lines


def demo() -> None:
    """Tour a fictional server. Needs no token, and leaves your data alone."""
    import asyncio

    from bot.demo.tour import demo_terminal, tour

    async def run(folder: str) -> None:
        async with demo_terminal(folder) as terminal:
            await tour(terminal)
            if sys.stdin.isatty():
                await converse(terminal, typed_lines())

    for number in signal.Signals:
        if number.name in ("SIGHUP", "SIGTERM"):  # unwinding removes the folder; Windows has no SIGHUP
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    with tempfile.TemporaryDirectory(prefix="ramblebot-demo-") as folder:
        asyncio.run(run(folder))
