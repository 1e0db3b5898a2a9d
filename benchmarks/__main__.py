"""`python -m benchmarks SUBCOMMAND`. Each subcommand calls the `run` of one module."""

import argparse
import importlib
import random
import sys
from pathlib import Path

from benchmarks.support.errors import BenchmarkError
from benchmarks.support.paths import DATA, ROOT

MODULES = {
    "quality": "quality.usable",
    "languages": "quality.languages",
    "speed": "speed.requests",
    "grow": "scale.grow",
    "scale": "scale.commands",
    "gateway": "scale.gateway",
    "load": "scale.load",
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

    quality = add("quality", "usable and varied replies", requests=100)
    quality.add_argument("--replies", type=Path, metavar="FILE", help="save every reply as JSON Lines")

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
    load.add_argument(
        "--messages", type=parse_positive, default=1_000_000, help="in the archive (default: %(default)s)"
    )
    load.add_argument("--servers", type=parse_positive, default=1000, help="small ones (default: %(default)s)")
    load.add_argument("--seconds", type=parse_positive, default=12, help="per row (default: %(default)s)")

    languages = add("languages", "Malayalam, Finnish and Japanese", requests=50)
    languages.add_argument("--texts", type=Path, default=DATA / "text", help="folder of LANGUAGE.txt.gz")

    for command in (quality, speed, grow, scale, gateway, load):
        command.add_argument(
            "corpora",
            type=Path,
            nargs="*",
            default=sorted((DATA / "chat").glob("*.jsonl*")),
            metavar="CORPUS.jsonl[.gz]",
        )
    for command in (quality, speed):
        command.add_argument("--only-ours", action="store_true", help="leave out markovify and cobe")
    for command in (quality, speed, languages):
        command.add_argument("--fresh", action="store_true", help="rebuild the cached archives and brains")
    return parser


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
        # Imported late, so that a subcommand needs only its own libraries.
        importlib.import_module(f"benchmarks.{MODULES[options.subcommand]}").run(options)
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
