"""One file to read, on disk or in a zip: the only place where bytes become text."""

import codecs
import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import PurePath
from typing import IO, Any

from bot.errors import UnreadableFile
from bot.records import well_formed

MAX_UNPACKED_BYTES = 8 * 2**30
MAX_RECORD_CHARS = 16_000_000
HEAD_CHARS = 2**14
TOO_LONG = f"is longer than the limit of {MAX_RECORD_CHARS:,} characters"
TOO_BIG = f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB. Unpack it and import the result"

_SELF_EVIDENT = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "iso2022_jp_2")
_SAMPLE_BYTES = 2**18
_BLOCK_CHARS = 2**16


def unreadable(where: object, cause: object) -> UnreadableFile:
    """A file's name or content may hold characters that would act on a terminal."""
    message = f"{where}: {str(cause).rstrip('.')}."
    return UnreadableFile("".join(char if char.isprintable() else "?" for char in message))


class _Meter(io.RawIOBase):
    """Reports how far a stream has been read."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, report: Callable[[int], None]) -> None:
        self._stream = stream
        self._report = report

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._report(self._stream.tell())
        return len(data)


class Source:
    def __init__(
        self,
        label: str,
        path: PurePath,
        open_stored: Callable[[], IO[bytes]],
        find: Callable[[PurePath, str], "Source | None"],
        encoding: str | None,
    ) -> None:
        self.label = label
        # A file's name can hold bytes that are not text, and it may end up as a channel's name.
        self.path = PurePath(well_formed(str(path)).removesuffix(".gz"))
        self.position = 0  # in the file as stored, before gzip is undone
        self._stored_path = path
        self._open_stored = open_stored
        self._find = find
        self._stated_encoding = encoding
        self._candidates: tuple[str, ...] | None = None

    def error(self, place: str, cause: object) -> UnreadableFile:
        where = f"{self.label}, {place}" if place else self.label
        return unreadable(where, cause)

    def neighbour(self, levels_up: int, pattern: str) -> "Source | None":
        """A file that matches a glob in this file's folder, or in a folder above it."""
        folders = self._stored_path.parents
        return self._find(folders[levels_up], pattern) if levels_up < len(folders) else None

    def rule_out_code_pages(self) -> None:
        """For text that may mix encodings, where one stray byte would make all of it look like a code page."""
        self._candidates = _SELF_EVIDENT
        if not self.encoding.lower().startswith("utf"):
            del self.encoding, self.head

    @cached_property
    def encoding(self) -> str:
        if self._stated_encoding:
            return "utf-8-sig" if codecs.lookup(self._stated_encoding).name == "utf-8" else self._stated_encoding
        import chardet

        with self._bytes() as stream:
            sample = stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)
        found = chardet.detect(
            sample,
            max_bytes=2 * _SAMPLE_BYTES,
            include_encodings=self._candidates,
            exclude_encodings=["utf-7", "hz"],
            no_match_encoding="utf-8",
            compat_names=False,
        )["encoding"]
        # A sample in plain ASCII says nothing of the rest, so read it as the superset in common use.
        return found if found and found != "ascii" else "utf-8"

    @cached_property
    def head(self) -> str:
        """The start of the text, by which its format is recognised."""
        with self.text(errors="replace") as text:
            return text.read(HEAD_CHARS)

    @contextmanager
    def text(self, *, newline: str | None = None, errors: str = "strict") -> Iterator[io.TextIOWrapper]:
        encoding = self.encoding
        with self._bytes() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding, errors, newline)
            except UnicodeDecodeError as error:
                place = f"byte {stream.tell() - len(error.object) + error.start + 1}"
                cause = f"the text is not valid {encoding}. Name the file's encoding with --encoding"
                raise self.error(place, cause) from error

    def line_blocks(self, *, newline: str | None = None, errors: str = "strict") -> Iterator[list[str]]:
        """Whole lines without their ends, a few hundred at a time, which is faster than one by one."""
        count = 0
        with self.text(newline=newline, errors=errors) as text:
            while block := text.read(_BLOCK_CHARS):
                rest = text.readline(MAX_RECORD_CHARS)
                lines = (block + rest).removesuffix("\n").split("\n")
                count += len(lines)
                if len(rest) == MAX_RECORD_CHARS:
                    raise self.error(f"line {count}", f"the line {TOO_LONG}")
                yield lines

    def lines(self, *, errors: str = "strict") -> Iterator[str]:
        for block in self.line_blocks(errors=errors):
            yield from block

    @contextmanager
    def _bytes(self) -> Iterator[io.BufferedReader]:
        with self._open_stored() as stored:
            zipped = stored.read(2) == b"\x1f\x8b"
            stored.seek(0)

            def report(unpacked: int) -> None:
                self.position = max(self.position, stored.tell())
                if zipped and unpacked > MAX_UNPACKED_BYTES:
                    raise self.error("", f"it {TOO_BIG}")

            stream = gzip.GzipFile(fileobj=stored, mode="rb") if zipped else stored
            yield io.BufferedReader(_Meter(stream, report), 2**16)
