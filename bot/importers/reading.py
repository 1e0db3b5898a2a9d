"""One pass over the files of an import."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bot.importers import formats
from bot.importers.context import BLANK, OVERSIZED, Context
from bot.importers.files import containers
from bot.importers.files.containers import Entry
from bot.importers.files.source import unreadable
from bot.importers.options import ReadOptions
from bot.records import MAX_MESSAGE_CHARS, Message

_DAMAGE = (EOFError, UnicodeError, NotImplementedError, zipfile.BadZipFile, zlib.error)


class Reading:
    """Iterating gives every typed message; the counters say what was passed over on the way."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        options.check()
        self._context = Context(options)
        self._files = {}
        for path in paths:
            with _naming(path):
                self._files[path] = containers.disk_files(path)
        self.total_bytes = sum(file.size for files in self._files.values() for file in files)
        self.file_number = 0
        self.formats: Counter[str] = Counter()
        self.skipped = self._context.skipped
        self.ignored_files: list[str] = []
        self._progress: tuple[int, Entry | None] = (0, None)  # one value, as another thread may poll it

    @property
    def bytes_read(self) -> int:
        done, entry = self._progress
        return min(done + (int(entry.source.position * entry.stored_share) if entry else 0), self.total_bytes)

    def __iter__(self) -> Iterator[Message]:
        for entry, found in self._recognised():
            with _naming(entry.source.label):
                for message in found.read(entry.source, self._context):
                    content = message.content
                    if not content or content.isspace():
                        self.skipped[BLANK] += 1
                    elif len(content) > MAX_MESSAGE_CHARS:
                        self.skipped[OVERSIZED] += 1
                    else:
                        yield message
            self._count(found, entry.source.encoding)

    def _count(self, found: formats.Format, encoding: str) -> None:
        # A legacy encoding is a guess, so the summary shows it.
        name = found.name if encoding.lower().startswith("utf") else f"{found.name} ({encoding})"
        self.formats[f"{name} {self._context.remark}".rstrip()] += 1
        self._context.remark = ""

    def _recognised(self) -> Iterator[tuple[Entry, formats.Format]]:
        done = 0
        for given, files in self._files.items():
            before = self.formats.total()
            for file in files:
                with _naming(file.path):
                    for entry in containers.entries(file, self._context.options.encoding):
                        self._progress = (self.bytes_read, entry)
                        self.file_number += 1
                        if found := self._format_of(entry):
                            yield entry, found
                done += file.size
                self._progress = (done, None)
            if self.formats.total() == before:
                raise unreadable(given, "this holds no chat export or document that ramblebot knows")

    def _format_of(self, entry: Entry) -> formats.Format | None:
        source = entry.source
        with _naming(source.label):
            found = formats.recognise(source)
        if isinstance(found, formats.Unknown):
            if entry.named or (found.is_export and not entry.attached):
                raise source.error("", found.cause)
        elif (
            entry.named
            or not found.is_document
            or (source.path.suffix.lower() in formats.DOCUMENT_SUFFIXES and not entry.attached)
        ):
            return found
        self.ignored_files.append(source.label)
        return None


@contextmanager
def _naming(file: Path | str) -> Iterator[None]:
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short ({error})"
        raise unreadable(file, cause) from error
