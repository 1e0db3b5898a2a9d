"""Time every command through the gateway, in a server of 500 channels and 250 roles."""

import asyncio
import time
from argparse import Namespace
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.scale.command_lines import BUSIEST_USER, CHANGES, COMMONEST_WORD, RARE_FOR_BUSIEST, READS
from benchmarks.scale.large_server import TIMEOUT_SECONDS, LargeServer, TimedReply, open_large_server, start_bot
from benchmarks.support.report import format_ms, print_progress, print_table
from benchmarks.support.workspace import make_temporary_folder

NARROW = (COMMONEST_WORD, BUSIEST_USER, "!ramble", "!status")
_OPENING_CHARACTERS = 40

Times = dict[str, list[TimedReply]]


def run(options: Namespace) -> None:
    """Print each command's time at each size of archive."""
    results = []
    for size in options.sizes:
        with make_temporary_folder(options.scratch) as folder:
            results.append(asyncio.run(_measure(size, folder, options)))
    print_table(
        "Commands through the gateway in ms: median (slowest)",
        ["Line", *(f"{size:,}" for size in options.sizes), "Reply"],
        (
            [
                label,
                *(_format_cell(times[label]) for times in results),
                _describe_outcomes([t for r in results for t in r[label]]),
            ]
            for label in results[0]
        ),
    )
    if len(results) > 1:
        _print_slowest(options.sizes, results)


def _print_slowest(sizes: list[int], results: list[Times]) -> None:
    rows = []
    for size, times in zip(sizes, results, strict=True):
        # `!mydata` is left out: its file grows with the archive.
        medians = {line: median(one.seconds for one in times[f"`{line}`"]) for line in READS if line != "!mydata"}
        slowest = max(medians, key=medians.__getitem__)
        rows.append([f"{size:,}", f"`{slowest}`", format_ms(medians[slowest])])
    print_table("The slowest request (target: at most 2x from 1 to 10 million)", ["Messages", "Line", "ms"], rows)


async def _measure(size: int, folder: Path, options: Namespace) -> Times:
    async with open_large_server(size, folder, options) as server:
        print_progress("timing commands")
        repeated: dict[str, Callable[[], Awaitable[TimedReply]]] = {
            **{f"`{line}`": partial(server.ask, line) for line in READS},
            **{f"`{line}`, narrow audience": partial(server.ask, line, server.public_channel) for line in NARROW},
            f"`/{RARE_FOR_BUSIEST[1:]}`": partial(_time_slash_mimic, server),
        }
        async with start_bot(server.discord, folder):
            await server.start_logging()
            times = {label: [await ask() for _ in range(options.requests)] for label, ask in repeated.items()}
            return times | {f"`{line}`": [await server.ask(line)] for line in CHANGES}


async def _time_slash_mimic(server: LargeServer) -> TimedReply:
    started, subjects = time.perf_counter(), server.subjects
    interaction = await server.discord.slash(
        server.members_channel, server.asker, "mimic", user=subjects.busiest, about=subjects.rare
    )
    return TimedReply(await interaction.next_reply(TIMEOUT_SECONDS), time.perf_counter() - started)


def _format_cell(answers: list[TimedReply]) -> str:
    seconds = [answer.seconds for answer in answers]
    return format_ms(median(seconds)) + (f" ({format_ms(max(seconds))})" if len(seconds) > 1 else "")


def _describe_outcomes(answers: list[TimedReply]) -> str:
    """Show the opening of a reply that is not a remix, since Discord does not mark a refusal."""
    others = [answer.reply.content for answer in answers if "Remove" not in answer.reply.buttons]
    return f"{others[-1][:_OPENING_CHARACTERS]}…" if others else "a remix"
