"""Waiting for something that another task or process will do."""

import asyncio

PATIENCE = 15


async def until(condition, timeout=PATIENCE):
    """Poll `condition` and return its first true value."""
    async with asyncio.timeout(timeout):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value
