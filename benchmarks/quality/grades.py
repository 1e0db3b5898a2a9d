"""Score a graded sheet against its key."""

import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from benchmarks.quality.sheet import Item
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.report import format_share, format_share_and_interval, print_table

SOUND, BROKEN = 2, 0
_GRADE = re.compile(r"(\d+)[.:]?\s+([012]) ?(f?)", re.IGNORECASE)


@dataclass(frozen=True)
class Grade:
    """What the grader said of one item."""

    mark: int
    funny: bool


def run(options: Namespace) -> None:
    """Print each system's shares, over all histories and in each."""
    try:
        items = msgspec.json.Decoder(Item).decode_lines(options.key.read_bytes())
    except msgspec.DecodeError as error:
        raise BenchmarkError(f"{options.key} is not a key that `sheet` wrote: {error}") from error
    graded = list(zip(items, read_grades(options.grades, len(items)), strict=True))
    rows = list(_summarise("All", graded))
    for history in sorted({item.history for item in items}):
        rows += _summarise(history, [(item, grade) for item, grade in graded if item.history == history])
    header = ["History", "System", "Items", "Graded 2", "Graded 0", "Funny"]
    print_table("Blind grades, with 95% intervals", header, rows)


def read_grades(path: Path, count: int) -> list[Grade]:
    """Read lines such as "17 2f" in any order, and return the grades in the sheet's. Every item needs exactly one."""
    grades: dict[int, Grade] = {}
    for line in filter(None, map(str.strip, path.read_text(encoding="utf-8-sig").splitlines())):
        if not (found := _GRADE.fullmatch(line)):
            raise BenchmarkError(f'{path}: {line!r} is not a number and a grade, such as "17 2f"')
        number = int(found[1])
        if number in grades or not 1 <= number <= count:
            raise BenchmarkError(f"{path}: item {number} is graded twice, or is not on the sheet")
        grades[number] = Grade(int(found[2]), bool(found[3]))
    if missing := [number for number in range(1, count + 1) if number not in grades]:
        raise BenchmarkError(f"{path}: {len(missing)} items have no grade, the first being {missing[0]}")
    return [grades[number] for number in sorted(grades)]


def _summarise(label: str, graded: Sequence[tuple[Item, Grade]]) -> Iterator[list[object]]:
    for system in sorted({item.system for item, _ in graded}):
        grades = [grade for item, grade in graded if item.system == system]
        yield [
            label,
            system,
            len(grades),
            format_share_and_interval([grade.mark == SOUND for grade in grades]),
            format_share(grade.mark == BROKEN for grade in grades),
            format_share_and_interval([grade.funny for grade in grades]),
        ]
