"""One file to read, on disk or in a zip: the only place where bytes become text."""

import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import PurePath
from typing import IO, cast

from bot.errors import UnreadableFile
from bot.records import well_formed

MAX_UNPACKED_BYTES = 8 * 2**30
MAX_RECORD_CHARS = 16_000_000
HEAD_CHARS = 2**14
TOO_LONG = f"is longer than the limit of {MAX_RECORD_CHARS:,} characters"
TOO_BIG = f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB. Unpack it and import the result"

_NAME_IT = "Name its encoding with --encoding, which stores any byte that does not fit as \ufffd"
_SAMPLE_BYTES = 2**18
_BLOCK_CHARS = 2**16

FindFiles = Callable[[PurePath, str], Iterator["Source"]]  # in a folder, by a glob


def make_error(where: object, cause: object) -> UnreadableFile:
    """Make the error for a file. Its name or content may hold characters that would act on a terminal."""
    message = f"{where}: {str(cause).rstrip('.')}."
    return UnreadableFile("".join(char if char.isprintable() else "?" for char in message))


def _is_mostly_utf_8(sample: bytes) -> bool:
    text = sample.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * text.count("\ufffd")


class Source:
    """A file's text, which can be read any number of times. Gzip is undone."""

    def __init__(
        self, label: str, path: PurePath, open_stored: Callable[[], IO[bytes]], find: FindFiles, encoding: str | None
    ) -> None:
        self.label = label
        # A file's name can hold bytes that are not text, and it may end up as a channel's name.
        self.path = PurePath(well_formed(str(path)).removesuffix(".gz"))
        self.position = 0  # how far the file as stored has been read
        self._folders = path.parents
        self._open_stored = open_stored
        self._find = find
        self._stated_encoding = encoding

    def error(self, place: str, cause: object) -> UnreadableFile:
        """Make the error for a fault at a place in this file, or in all of it."""
        return make_error(f"{self.label}, {place}" if place else self.label, cause)

    def find_nearby(self, levels_up: int, pattern: str) -> Iterator["Source"]:
        """Find the files that match a glob in this file's folder, or in a folder above it."""
        return self._find(self._folders[levels_up], pattern) if levels_up < len(self._folders) else iter(())

    @cached_property
    def encoding(self) -> str:
        if self._stated_encoding:
            return self._stated_encoding
        import chardet

        with self._open_bytes() as (_, stream):
            sample = stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)
        found = chardet.detect(sample, max_bytes=len(sample) + 1, exclude_encodings=["utf-7", "hz"], compat_names=False)
        name = "utf-8" if found["encoding"] in ("ascii", None) else str(found["encoding"])
        # One stray byte makes the library name a code page, which would garble every other accent.
        return "utf-8" if not name.startswith("utf") and _is_mostly_utf_8(sample) else name

    @cached_property
    def head(self) -> str:
        """The start of the text, by which its format is recognised."""
        return next(self.read_blocks(strict=False), "")[:HEAD_CHARS]

    def read_blocks(self, *, strict: bool = True, whole_lines: bool = False) -> Iterator[str]:
        """Yield the text in blocks of some 64,000 characters. If `strict`, a byte that does not fit is an error."""
        encoding, line = self.encoding, 1
        with self._open_bytes() as (stored, stream):
            text = io.TextIOWrapper(stream, encoding, "strict" if strict and not self._stated_encoding else "replace")
            try:
                while block := text.read(_BLOCK_CHARS):
                    if whole_lines:
                        line += block.count("\n")
                        if len(rest := text.readline(MAX_RECORD_CHARS)) == MAX_RECORD_CHARS:
                            raise self.error(f"line {line}", f"the line {TOO_LONG}")
                        block, line = block + rest, line + 1
                    if stream is not stored and stream.tell() > MAX_UNPACKED_BYTES:
                        raise self.error("", f"it {TOO_BIG}")
                    self.position = max(self.position, stored.tell())
                    yield block
            except UnicodeDecodeError as error:
                place = f"byte {stream.tell() - len(error.object) + error.start + 1}"
                raise self.error(place, f"the text is not valid {encoding}. {_NAME_IT}") from error

    def read_lines(self, *, strict: bool = True) -> Iterator[str]:
        """Yield the lines without their ends."""
        blocks = self.read_blocks(strict=strict, whole_lines=True)
        return chain.from_iterable(block.removesuffix("\n").split("\n") for block in blocks)

    @contextmanager
    def _open_bytes(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Open the file as it is stored, and as it is once gzip is undone."""
        with self._open_stored() as stored:
            is_gzip = stored.read(2) == b"\x1f\x8b"
            stored.seek(0)
            yield stored, cast(IO[bytes], gzip.GzipFile(fileobj=stored, mode="rb")) if is_gzip else stored
