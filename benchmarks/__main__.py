"""`python -m benchmarks SUBCOMMAND`. Each subcommand calls the `run` of one module."""

import argparse
import importlib
import random
import sys
from pathlib import Path

from benchmarks.support.errors import BenchmarkError
from benchmarks.support.paths import DATA, ROOT
from bot.config import load_config
from bot.critic.folder import MODEL_FOLDER
from bot.errors import RamblebotError

MODULES = {
    "quality": "quality.usable",
    "sheet": "quality.sheet",
    "grades": "quality.grades",
    "voices": "quality.voices",
    "repeats": "quality.repeats",
    "languages": "quality.languages",
    "speed": "speed.requests",
    "critic": "speed.critic_cost",
    "grow": "scale.grow",
    "scale": "scale.commands",
    "gateway": "scale.gateway",
    "load": "scale.load",
    "erasure": "scale.erasure",
}


def parse_positive(text: str) -> int:
    """Read a whole number of at least 1."""
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def parse_sizes(text: str) -> list[int]:
    """Read sizes such as "1000,2000", and sort them."""
    return sorted({parse_positive(size) for size in text.split(",")})


def build_parser() -> argparse.ArgumentParser:
    """Declare every subcommand and its options."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Prints Markdown tables.")
    subcommands = parser.add_subparsers(dest="subcommand", required=True)

    def add(name: str, summary: str, *, requests: int = 0, scratch: bool = False) -> argparse.ArgumentParser:
        command = subcommands.add_parser(name, help=summary, description=summary)
        command.add_argument("--seed", type=int, help="picks topics and users (default: random)")
        if requests:
            command.add_argument(
                "--requests", type=parse_positive, default=requests, help="per row (default: %(default)s)"
            )
        if requests or scratch:
            command.add_argument("--scratch", type=Path, default=ROOT / ".bench", help="for archives (default: .bench)")
        return command

    quality = add("quality", "usable replies", requests=50)
    quality.add_argument("--replies", type=Path, metavar="FILE", help="save every reply as JSON Lines")

    sheet = add("sheet", "write a sheet for blind grading; a row is one system on one history", requests=24)
    sheet.add_argument("--sheet", type=Path, required=True, metavar="FILE", help="for the grader")
    sheet.add_argument("--key", type=Path, required=True, metavar="FILE", help="for `grades`")
    sheet.add_argument("--talk", action="store_true", help="grade answers to everyday lines, not remixes")

    grades = subcommands.add_parser("grades", help="score a graded sheet")
    grades.add_argument("key", type=Path, metavar="KEY", help="written by `sheet`")
    grades.add_argument("grades", type=Path, metavar="GRADES", help='a line such as "17 2f" for each item')

    voices = add("voices", "how often imitations are recognised, and are short", requests=480)

    repeats = add("repeats", "rambles that repeat an earlier one", scratch=True)
    repeats.add_argument("--cuts", type=parse_positive, default=3, help="of each size (default: %(default)s)")

    critic = add("critic", "the time and memory that the critic adds", requests=30)

    speed = add("speed", "cold requests, import rate, memory and start-up", requests=20)

    grow = add("grow", "grow a large history from real ones")
    grow.add_argument("--messages", type=parse_positive, default=1_000_000, help="default: %(default)s")
    grow.add_argument("--output", type=Path, required=True, metavar="FILE")

    scale = add("scale", "every command on archives of growing size", requests=3)
    scale.add_argument("--sizes", type=parse_sizes, default="100000,1000000,10000000", help="default: %(default)s")
    scale.add_argument(
        "--plot", type=Path, nargs="?", const=ROOT / "docs" / "growth.png", help="default: docs/growth.png"
    )

    gateway = add("gateway", "every command through a loopback Discord", requests=5)
    gateway.add_argument("--sizes", type=parse_sizes, default="100000,1000000", help="default: %(default)s")

    load = add("load", "a flood of messages, a large backfill and many servers", scratch=True)
    erasure = add("erasure", "what erasing writes, and how long it keeps others waiting", scratch=True)
    for command in (load, erasure):
        command.add_argument(
            "--messages", type=parse_positive, default=1_000_000, help="in the archive (default: %(default)s)"
        )
    for command in (gateway, load, erasure):
        command.add_argument(
            "--keep", type=Path, metavar="FOLDER", help="keep the grown archive there, for runs with the same seed"
        )
    load.add_argument("--servers", type=parse_positive, default=1000, help="small ones (default: %(default)s)")
    load.add_argument("--seconds", type=parse_positive, default=12, help="per row (default: %(default)s)")

    languages = add("languages", "Malayalam, Finnish and Japanese", requests=50)
    languages.add_argument("--texts", type=Path, default=DATA / "text", help="folder of LANGUAGE.txt.gz")

    on_histories = (quality, sheet, voices, repeats, critic)
    for command in on_histories:
        command.add_argument(
            "--casual",
            type=lambda text: text.split(","),
            default="talk-general,talk-trading,talk-other-topics",
            metavar="CHANNELS",
            help="where cuts of 300 and 1,500 messages come from (default: %(default)s)",
        )
    for command in (*on_histories, languages):
        command.add_argument("--no-critic", action="store_true", help="leave out the bot that has the critic")
    for command in (*on_histories, speed, grow, scale, gateway, load, erasure):
        command.add_argument(
            "corpora",
            type=Path,
            nargs="*",
            default=sorted((DATA / "chat").glob("*.jsonl*")),
            metavar="CORPUS.jsonl[.gz]",
        )
    for command in (quality, voices, speed):
        command.add_argument("--only-ours", action="store_true", help="leave out markovify and cobe")
    for command in (speed, languages):
        command.add_argument("--fresh", action="store_true", help="rebuild the cached archives and brains")
    return parser


def find_critic_dir() -> Path | None:
    """Return the folder of the critic that ramblebot would use here, if one is installed."""
    critic_dir = load_config().critic_folder
    if critic_dir and (critic_dir / MODEL_FOLDER).is_dir():
        return critic_dir
    print("The critic is off or not installed, so these figures are all without it.\n")
    return None


def main() -> None:
    """Run the subcommand that the command line names."""
    parser = build_parser()
    options = parser.parse_args()
    if "corpora" in options and not options.corpora:
        parser.error("name at least one JSON Lines file of messages")
    if "seed" in options:
        options.seed = random.randrange(1_000_000) if options.seed is None else abs(options.seed)
        print(f"Seed: {options.seed}\n", flush=True)
    try:
        if "no_critic" in options:
            options.critic_dir = None if options.no_critic else find_critic_dir()
        # Imported late, so that a subcommand needs only its own libraries.
        importlib.import_module(f"benchmarks.{MODULES[options.subcommand]}").run(options)
    except (BenchmarkError, RamblebotError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
