"""Starts and stops the Discord bot."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.archive.folder_lock import lock_shards
from bot.client.bot import Ramblebot
from bot.client.login import explained, log_in, point_at
from bot.client.registry import SWEEP_EVERY_SECONDS
from bot.collector import tune_collector
from bot.config import Config
from bot.critic import get_critic
from bot.errors import log_fault
from bot.jobs import maintenance

_WIND_DOWN_SECONDS = 3
log = logging.getLogger(__name__)


async def serve(config: Config, token: str) -> None:
    """Run the bot until SIGTERM or Ctrl-C, and then write everything that has arrived."""
    point_at(config)
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows, where Ctrl-C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    tune_collector()
    with lock_shards(config.folder, config.shards), explained():
        async with Ramblebot(config) as client:
            tasks = [asyncio.create_task(_run(client, token)), asyncio.create_task(stopping.wait())]
            try:
                for finished in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                    finished.result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
            await _wind_down(client)
    log.info("Stopped.")


async def _run(client: Ramblebot, token: str) -> None:
    await log_in(client, token)
    await get_critic(client.config.critic_folder)  # now, so that the first remix does not wait for it
    print(f"Invite {client.user} to a server: {client.invite_url}", flush=True)
    routines = [
        asyncio.create_task(_repeat(client, client.registry.maintain, maintenance.EVERY_SECONDS)),
        asyncio.create_task(_repeat(client, client.registry.sweep, SWEEP_EVERY_SECONDS)),
    ]
    try:
        await client.connect()
    finally:
        for routine in routines:
            routine.cancel()


async def _repeat(client: Ramblebot, work: Callable[[], Awaitable[None]], seconds: float) -> None:
    # Only once Discord has listed the servers: the bot may be back in one whose grace period has run out.
    await client.wait_until_ready()
    while True:
        try:
            await work()
        except Exception as error:
            log_fault(work.__name__, error)
        await asyncio.sleep(seconds)


async def _wind_down(client: Ramblebot) -> None:
    """Take on nothing new, and give the replies, posts and erasures under way a moment to finish."""
    await asyncio.gather(client.registry.pause(), *(shard.disconnect() for shard in client.shards.values()))
    if under_way := asyncio.all_tasks() - {asyncio.current_task()}:
        _, late = await asyncio.wait(under_way, timeout=_WIND_DOWN_SECONDS)
        logging.getLogger("apscheduler").setLevel(logging.CRITICAL)  # it reports a cancelled job as a crash
        for task in late:
            task.cancel()
