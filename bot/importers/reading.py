"""One pass over the files of an import."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from bot.errors import UnreadableFile
from bot.importers import jsonl
from bot.importers.options import ReadOptions
from bot.records import MAX_MESSAGE_CHARS, Message


class Reading:
    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        for path in paths:
            if not path.exists():
                raise UnreadableFile(f"{path}: no such file or folder.")
        self._paths = paths
        self.total_bytes = sum(path.stat().st_size for path in paths)
        self.bytes_read = 0
        self.file_number = 0
        self.formats: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self.ignored_files: list[str] = []

    def __iter__(self) -> Iterator[Message]:
        for path in self._paths:
            self.file_number += 1
            self.formats["JSON Lines"] += 1
            with path.open("rb") as lines:
                try:
                    for message in jsonl.read(lines):
                        if not message.content.strip():
                            self.skipped["no text"] += 1
                        elif len(message.content) > MAX_MESSAGE_CHARS:
                            self.skipped["too long"] += 1
                        else:
                            yield message
                except msgspec.DecodeError as error:
                    raise UnreadableFile(f"{path}: {error}") from error
            self.bytes_read += path.stat().st_size
