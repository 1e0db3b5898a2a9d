"""`ramblebot demo`"""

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

    with tempfile.TemporaryDirectory(prefix="ramblebot-demo-") as folder:
        asyncio.run(run(folder))
