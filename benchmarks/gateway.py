"""Times every command through the gateway, in a server of 500 channels and 250 roles."""

import asyncio
import random
import time
from argparse import Namespace
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.command_lines import BUSIEST_USER, CHANGES, COMMONEST_WORD, RARE_FOR_BUSIEST, READS
from benchmarks.gateway_server import PATIENCE_SECONDS, LargeServer, Timed, running_bot
from benchmarks.report import milliseconds, print_table, progress
from benchmarks.workspace import temporary_folder
from tests.loopback import Discord

NARROW = (COMMONEST_WORD, BUSIEST_USER, "!ramble", "!status")
_OPENING_CHARACTERS = 40

Times = dict[str, list[Timed]]


def run(options: Namespace) -> None:
    results = []
    for size in options.sizes:
        with temporary_folder(options.scratch) as folder:
            results.append(asyncio.run(_measure(size, folder, options)))
    print_table(
        "Commands through the gateway in ms: median (slowest)",
        ["Line", *(f"{size:,}" for size in options.sizes), "Reply"],
        (
            [label, *(_cell(times[label]) for times in results), _outcomes([t for r in results for t in r[label]])]
            for label in results[0]
        ),
    )


async def _measure(size: int, folder: Path, options: Namespace) -> Times:
    async with Discord() as discord:
        server = LargeServer(discord, random.Random(options.seed))
        server.grow_archive(size, folder, options)
        progress("timing commands")
        repeated: dict[str, Callable[[], Awaitable[Timed]]] = {
            **{f"`{line}`": partial(server.ask, line) for line in READS},
            **{f"`{line}`, narrow audience": partial(server.ask, line, server.lobby) for line in NARROW},
            f"`/{RARE_FOR_BUSIEST[1:]}`": partial(_slash_mimic, server),
        }
        async with running_bot(discord, folder):
            await server.start_logging()
            times = {label: [await ask() for _ in range(options.requests)] for label, ask in repeated.items()}
            return times | {f"`{line}`": [await server.ask(line)] for line in CHANGES}


async def _slash_mimic(server: LargeServer) -> Timed:
    started, cast = time.perf_counter(), server.cast
    interaction = await server.discord.slash(server.hall, server.asker, "mimic", user=cast.busiest, about=cast.rare)
    return Timed(await interaction.next_reply(PATIENCE_SECONDS), time.perf_counter() - started)


def _cell(answers: list[Timed]) -> str:
    seconds = [answer.seconds for answer in answers]
    return milliseconds(median(seconds)) + (f" ({milliseconds(max(seconds))})" if len(seconds) > 1 else "")


def _outcomes(answers: list[Timed]) -> str:
    """Discord does not mark a refusal, so what is not a remix is shown by its opening."""
    others = [answer.reply.content for answer in answers if "Remove" not in answer.reply.buttons]
    return f"{others[-1][:_OPENING_CHARACTERS]}…" if others else "a remix"
