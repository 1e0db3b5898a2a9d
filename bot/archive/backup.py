"""Backs an archive up, and restores it."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot.archive.db import keys
from bot.archive.db.connection import explain_failures, transaction
from bot.archive.db.replacing import replace_file
from bot.archive.diagnosis import check_pages
from bot.archive.encryption import copy_archive
from bot.archive.upgrade import open_current
from bot.archive.write import wiping
from bot.archive.write.carry_over import carry_over
from bot.errors import ArchiveError


class Restored(NamedTuple):
    erased: int  # messages of the backup that have been erased or deleted since
    kept_all: bool  # false if the replaced archive was too damaged to say which those are


def back_up(source: Path, target: Path, key: str) -> None:
    """Make a consistent copy, also while the bot writes, that holds no trace of deleted text."""
    keys.require(source, key)
    with replace_file(target) as partial:
        copy_archive(source, key, partial, key)
        with explain_failures(source), closing(open_current(partial, key)) as copy:
            check_pages(copy, source)  # or a corrupt archive would replace its last good backup
            wiping.wipe(copy)


def restore(backup: Path, target: Path, key: str, old_key: str = "", force: bool = False) -> Restored:
    """Replace an archive, keeping its opt-outs, erasures and deletes.

    Either file may be unencrypted or use `old_key`; the result uses `key`.
    """
    backup_key = keys.find_fitting_key(backup, key, old_key, "")
    if backup_key is None:
        raise ArchiveError(f"{backup} is corrupt or has another key: if so, give that key with --old-key.")
    with replace_file(target) as partial:
        copy_archive(backup, backup_key, partial, key)
        with explain_failures(backup), closing(open_current(partial, key)) as copy:
            check_pages(copy, backup)
            with transaction(copy):
                erased, kept_all = (
                    carry_over(target, keys.find_fitting_key(target, key, old_key, ""), copy)
                    if target.exists()
                    else (0, True)
                )
                if not (kept_all or force):
                    raise ArchiveError(
                        f"Cannot read the opt-outs and deletes in {target}, so nothing was changed. If it has another "
                        "key, give that with --old-key. If it is corrupt, --force restores without the unreadable ones."
                    )
            wiping.wipe(copy)
    return Restored(erased, kept_all)
