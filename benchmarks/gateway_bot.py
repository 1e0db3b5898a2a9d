"""`ramblebot`, with a ticker beside the bot that prints how long its event loop was held up, and when."""

import asyncio
import os
import re
import runpy
import sys
import time
from typing import NamedTuple

_TICK_SECONDS = 0.005


class Stall(NamedTuple):
    ended: float  # by `time.monotonic`, which all processes share
    seconds: float


def stalls_in(output: str) -> list[Stall]:
    return [Stall(*map(float, found)) for found in re.findall(r"stall (\S+) (\S+)\n", output)]


def _tick(due: float) -> None:
    """A callback, because a stopping bot would wait for a task."""
    if (now := time.monotonic()) - due > _TICK_SECONDS:
        os.write(sys.stdout.fileno(), f"stall {now} {now - due}\n".encode())
    asyncio.get_running_loop().call_later(_TICK_SECONDS, _tick, time.monotonic() + _TICK_SECONDS)


def main() -> None:
    from bot import app

    serve = app.serve

    async def serve_with_ticker(*arguments: object) -> None:
        asyncio.get_running_loop().call_soon(lambda: _tick(time.monotonic()))
        await serve(*arguments)

    app.serve = serve_with_ticker
    runpy.run_module("bot", run_name="__main__")


if __name__ == "__main__":
    main()
