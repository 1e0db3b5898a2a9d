"""Packs a person's messages into files that are small enough to upload to Discord."""

import gzip
from typing import NamedTuple

from bot.archive.archive import Archive
from bot.archive.db.connection import Db
from bot.archive.read import export
from bot.importers.chat.jsonl import to_line
from bot.records import Person

_PART_BYTES = 8_000_000  # at most; safely under Discord's upload limit
_MESSAGES_AT_ONCE = 500  # so that no read is long enough to hold up a wipe or another request
_GZIP_BYTES = 1 << 18  # of text at once, so that no piece can outgrow a part


class PersonalFiles(NamedTuple):
    messages: int
    files: dict[str, bytes]  # by name


async def pack_personal_files(archive: Archive, person: Person) -> PersonalFiles:
    """Export a person's messages as JSON Lines: one plain file or, if that would be large, compressed parts."""
    count, size, parts = 0, 0, [bytearray()]

    def pack(db: Db, rows: list[int]) -> None:
        nonlocal count, size
        lines = [*map(to_line, export.read_rows(db, rows))]
        count, size = count + len(lines), size + sum(map(len, lines))
        step = max(_GZIP_BYTES // max(map(len, lines), default=1), 1)
        for start in range(0, len(lines), step):
            packed = gzip.compress(b"".join(lines[start : start + step]), compresslevel=3)
            if parts[-1] and len(parts[-1]) + len(packed) > _PART_BYTES:
                parts.append(bytearray())
            parts[-1] += packed

    await archive.flush()  # a read alone would not wait for a busy writer, and this copy has to be whole
    rows = await archive.read(export.list_rows, person)
    for start in range(0, len(rows), _MESSAGES_AT_ONCE):
        await archive.read(pack, rows[start : start + _MESSAGES_AT_ONCE])
    if size <= _PART_BYTES // 4:  # by the size unpacked, since repetitive text shrinks a hundredfold
        return PersonalFiles(count, {"messages.jsonl": gzip.decompress(parts[0])} if count else {})
    return PersonalFiles(count, {f"messages-{number}.jsonl.gz": bytes(part) for number, part in enumerate(parts, 1)})
