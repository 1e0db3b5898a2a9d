"""Read and write histories as JSON Lines."""

import gzip
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO

import msgspec

from benchmarks.support.errors import BenchmarkError

EPOCH = datetime(2015, 1, 1, tzinfo=UTC)
SECONDS_APART = 30


class Message(msgspec.Struct, frozen=True, gc=False):
    """One line of a history."""

    id: str
    channel: str
    author: str
    timestamp: str
    content: str


def get_corpus_name(path: Path) -> str:
    """Return the file's name without its endings."""
    return path.name.removesuffix(".gz").removesuffix(".jsonl")


def open_bytes(path: Path, mode: str = "rb") -> IO[bytes]:
    """Open a file, through gzip if its name says so."""
    return gzip.open(path, mode) if path.suffix == ".gz" else path.open(mode)


def read_messages(path: Path) -> Iterator[Message]:
    """Yield a history's messages, or fail at the first line that is not one."""
    decoder = msgspec.json.Decoder(Message)
    with open_bytes(path) as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield decoder.decode(line)
            except msgspec.DecodeError as error:
                raise BenchmarkError(f"{path}, line {number}, is not a message: {error}") from error


def write_messages(path: Path, messages: Iterable[Message]) -> None:
    """Write a history that `ramblebot import` can read."""
    encoder = msgspec.json.Encoder()
    with open_bytes(path, "wb") as file:
        file.writelines(encoder.encode(message) + b"\n" for message in messages)


def make_messages(lines: Iterable[tuple[str, str]]) -> Iterator[Message]:
    """Give each (author, content) an ID and a time, in one channel."""
    for number, (author, content) in enumerate(lines):
        sent = EPOCH + timedelta(seconds=number * SECONDS_APART)
        yield Message(str(number + 1), "general", author, sent.isoformat(), content)
