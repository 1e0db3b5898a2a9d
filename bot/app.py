"""Starts and stops the Discord bot."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress
from datetime import UTC, datetime

from bot import upkeep
from bot.archive.folder_lock import serving
from bot.client.connecting import explained, point_at
from bot.client.events import Ramblebot
from bot.client.fleet import SWEEP_EVERY_SECONDS
from bot.config import Config

log = logging.getLogger(__name__)


async def serve(config: Config, token: str) -> None:
    """Until SIGTERM or Ctrl-C, after which everything that has arrived is written."""
    point_at(config)
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows, where Ctrl-C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    gc.freeze()  # or each full collection would walk every imported module, stalling the loop
    with serving(config.folder, config.shards), explained():
        async with Ramblebot(config) as client:
            tasks = [asyncio.create_task(_run(client, token)), asyncio.create_task(stopping.wait())]
            try:
                for finished in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                    finished.result()
            finally:
                for task in tasks:
                    task.cancel()
    log.info("Stopped.")


async def _run(client: Ramblebot, token: str) -> None:
    await client.login(token)
    print(f"Invite {client.user} to a server: {client.invite_url}", flush=True)
    routine = asyncio.create_task(_start_routine(client))
    try:
        await client.connect()
    finally:
        routine.cancel()


async def _start_routine(client: Ramblebot) -> None:
    # Only once Discord has listed the servers: the bot may be back in one whose grace period has run out.
    await client.wait_until_ready()
    jobs, fleet = client.fleet.scheduler.jobs, client.fleet
    jobs.add_job(fleet.tend, "interval", seconds=upkeep.EVERY_SECONDS, next_run_time=datetime.now(UTC))
    jobs.add_job(fleet.sweep, "interval", seconds=SWEEP_EVERY_SECONDS)
