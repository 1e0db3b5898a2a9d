"""Finds the files in folders and zips. A zip's members are read in place, never unpacked."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePath

from bot.importers.files.source import MAX_UNPACKED_BYTES, TOO_BIG, Source, make_error

# These files mark the root of a chat export, whose other texts are attachments and not writeups.
_EXPORT_MARKS = {"result.json": 0, "_chat.txt": 0, "channels.json": 0, "user.json": 1, "message_1.json": 0}
_EXPORT_FOLDER = re.compile("_Files$| - Chat Export - ")  # DiscordChatExporter's and Element's
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class DiskFile:
    """A file as it is stored, which may be a zip of many."""

    path: Path
    size: int
    given: Path  # the argument that led to it
    attached: bool = False


@dataclass(frozen=True)
class FoundFile:
    """A file on disk or in a zip, with what decides whether it may be passed over."""

    source: Source
    named: bool  # by the operator, so it may not be passed over
    attached: bool  # to a message of some chat export
    stored_share: float = 1.0  # bytes on disk per byte read


def list_disk_files(given: Path) -> list[DiskFile]:
    """List a file, or the files in a folder that are not hidden."""
    if given.is_file():
        return [DiskFile(given, given.stat().st_size, given)]
    if not given.is_dir():
        cause = "this is neither a file nor a folder" if given.exists() else "no such file or folder"
        raise make_error(given, cause)
    paths = sorted(path for path in given.rglob("*") if _is_shown(path.relative_to(given)) and path.is_file())
    roots = _find_export_roots(paths)
    return [DiskFile(path, path.stat().st_size, given, _is_attached(path, roots)) for path in paths]


def open_files(file: DiskFile, encoding: str | None) -> Iterator[FoundFile]:
    """Yield a file, or the members of a zip."""
    with file.path.open("rb") as stored:
        is_zip = stored.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
    if is_zip and not file.attached:
        with zipfile.ZipFile(file.path) as archive:
            yield from _open_members(archive, file.path, encoding)
    else:
        yield FoundFile(_open_on_disk(file.path, encoding), file.path == file.given, file.attached)


def _open_on_disk(path: Path, encoding: str | None) -> Source:
    def find(folder: PurePath, pattern: str) -> Iterator[Source]:
        return (_open_on_disk(found, encoding) for found in sorted(Path(folder).glob(pattern)) if found.is_file())

    return Source(str(path), path.absolute(), lambda: path.open("rb"), find, encoding)


def _open_members(archive: zipfile.ZipFile, path: Path, encoding: str | None) -> Iterator[FoundFile]:
    if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise make_error(path, f"the zip {TOO_BIG}")
    named = ((PurePath(info.filename.replace("\\", "/").lstrip("/")), info) for info in archive.infolist())
    shown = [(path.stem / name, info) for name, info in named if name.name and not info.is_dir() and _is_shown(name)]
    shown.sort(key=lambda member: member[0])
    by_name = dict(shown)

    @cache
    def index(pattern: str) -> dict[PurePath, list[PurePath]]:
        by_folder: dict[PurePath, list[PurePath]] = {}
        for name in by_name:
            if name.match(f"*/{pattern}"):
                by_folder.setdefault(name.parents[pattern.count("/")], []).append(name)
        return by_folder

    def find(folder: PurePath, pattern: str) -> Iterator[Source]:
        return (member(name, by_name[name]) for name in index(pattern).get(folder, ()))

    def member(name: PurePath, info: zipfile.ZipInfo) -> Source:
        source = Source(f"{path}/{info.filename}", name, partial(archive.open, info), find, encoding)
        # Python unpacks the rarer methods without bounding their memory.
        if info.flag_bits & _ENCRYPTED or info.compress_type not in (
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        ):
            raise source.error("", "it has a password or a rare compression. Unpack the zip and import that")
        return source

    roots = _find_export_roots(by_name) | {name.parent for name in by_name if name.match("*WhatsApp*.txt")}
    for name, info in shown:
        share = info.compress_size / max(info.file_size, 1)
        yield FoundFile(member(name, info), False, _is_attached(name, roots), share)


def _is_shown(path: PurePath) -> bool:
    return not any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in path.parts)


def _find_export_roots(paths: Iterable[PurePath]) -> set[PurePath]:
    return {
        path.parents[min(_EXPORT_MARKS[path.name], len(path.parents) - 1)]
        for path in paths
        if path.name in _EXPORT_MARKS
    }


def _is_attached(path: PurePath, export_roots: set[PurePath]) -> bool:
    if path.suffix.lower() == ".zip" and path.parent in export_roots:
        return False  # more likely another export, downloaded to the same folder
    in_export = any(folder in export_roots or _EXPORT_FOLDER.search(folder.name) for folder in path.parents)
    return in_export or path.name == "no-data.txt"  # which Meta puts in each empty folder
