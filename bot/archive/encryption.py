"""Copies an archive from one key to another, which is how it is encrypted and decrypted."""

from contextlib import closing
from pathlib import Path

from bot.archive.db.connection import connect, explain_failures, fetch_value
from bot.archive.db.migrate import check_version
from bot.archive.db.replacing import open_alone, replace_file
from bot.archive.diagnosis import check_pages, count_messages
from bot.archive.upgrade import open_current
from bot.errors import ArchiveError


def convert(path: Path, old_key: str, new_key: str) -> None:
    """Encrypt or decrypt. The original is replaced only by a copy that has been checked."""
    with replace_file(path) as partial, open_alone(path, old_key) as db:
        copy_archive(path, old_key, partial, new_key)
        with closing(open_current(partial, new_key)) as copy:
            check_pages(copy, path)
            if count_messages(copy) != count_messages(db):
                raise ArchiveError(f"The copy of {path.name} came out incomplete, so nothing was changed.")


def copy_archive(source: Path, source_key: str, target: Path, target_key: str) -> None:
    """Copy one snapshot of an archive. An empty key means no encryption."""
    rekeying = source_key != target_key
    with explain_failures(source), closing(connect(source, source_key, cipher=rekeying, only_reading=True)) as db:
        check_version(db, source)
        if not rekeying:
            with closing(connect(target, target_key)) as copy:
                db.backup(copy)
            return
        db.execute("ATTACH ? AS converted KEY ?", (str(target), target_key))
        db.execute("SELECT sqlcipher_export('converted')")
        for pragma in ("user_version", "application_id"):
            db.execute(f"PRAGMA converted.{pragma} = {fetch_value(db, f'PRAGMA main.{pragma}'):d}")
