"""The record of a judged reply, which `quality` saves and `fluency` reads."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.support.errors import BenchmarkError

SYSTEMS = ("markovify", "cobe", "ramblebot")
REAL = "real"


@dataclass(frozen=True)
class Reply:
    """One system's reply to one request, and the rules that it breaks."""

    corpus: str
    row: str
    number: int  # Within the row; the same for each system's reply to one request.
    system: str
    request: str
    text: str | None
    faults: Sequence[str] = ()
    refusal: str | None = None


def save_replies(path: Path, replies: Iterable[Reply]) -> None:
    """Write replies as JSON Lines."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(asdict(reply), ensure_ascii=False) + "\n" for reply in replies)


def load_replies(path: Path) -> list[Reply]:
    """Read what `save_replies` wrote."""
    with path.open("rb") as lines:
        try:
            return [Reply(**json.loads(line)) for line in lines]
        except (TypeError, ValueError) as error:
            raise BenchmarkError(f"{path} was not saved by `quality --replies`: {error}") from error
