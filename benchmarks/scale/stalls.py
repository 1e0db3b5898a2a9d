"""Run `ramblebot` with a timer on its event loop, which prints how long the loop was held up, and when."""

import asyncio
import os
import re
import runpy
import sys
import time
from typing import NamedTuple

_TICK_SECONDS = 0.005


class Stall(NamedTuple):
    """A time during which the event loop ran nothing else."""

    ended: float  # by `time.monotonic`, which all processes share
    seconds: float


def parse_stalls(output: str) -> list[Stall]:
    """Find the stalls in the bot's output."""
    return [Stall(*map(float, found)) for found in re.findall(r"stall (\S+) (\S+)\n", output)]


def _tick(due: float) -> None:
    """Print how late this call is, and schedule the next. It is a callback, as a stopping bot would wait for a task."""
    if (now := time.monotonic()) - due > _TICK_SECONDS:
        os.write(sys.stdout.fileno(), f"stall {now} {now - due}\n".encode())
    asyncio.get_running_loop().call_later(_TICK_SECONDS, _tick, time.monotonic() + _TICK_SECONDS)


def main() -> None:
    """Start the bot with the timer."""
    from bot import app

    serve = app.serve

    async def serve_with_ticker(*arguments: object) -> None:
        asyncio.get_running_loop().call_soon(lambda: _tick(time.monotonic()))
        await serve(*arguments)

    app.serve = serve_with_ticker
    runpy.run_module("bot", run_name="__main__")


if __name__ == "__main__":
    main()
