"""Routine care of an archive: retention, removal, killed imports, and wiping deleted text from the disk."""

import logging
import time

from msgspec.structs import replace

from bot.archive import importing
from bot.archive.archive import Archive
from bot.archive.write import erasure, wiping
from bot.errors import RamblebotError, log_fault

EVERY_SECONDS = 600

log = logging.getLogger(__name__)


async def maintain(archive: Archive, present: bool) -> None:
    """Do what is due for one archive. `present` says whether the bot is still in its server."""
    config = archive.config
    try:
        await note_presence(archive, present)
        await importing.discard_killed_imports(archive)
        if config.retention_days:
            await archive.write(erasure.erase_expired, config.retention_days)
        removed_by_seconds = time.time() - config.removal_grace_days * 86_400
        if archive.settings.removed_at_seconds and (
            erased := await archive.write(erasure.erase_logged, removed_by_seconds)
        ):
            log.info("Erased %d messages logged in server %d, which the bot has left.", erased, archive.guild_id)
        if await archive.read(lambda db: wiping.is_due(db) or wiping.is_sparse(db)):
            await archive.wipe()
    except RamblebotError as error:
        log.error("%s", error)
    except Exception as error:  # one damaged archive must not end the round of the others
        log_fault("maintenance", error)


async def note_presence(archive: Archive, present: bool) -> None:
    """Start or end the grace period. An archive that only imports have filled has none."""
    settings = await archive.load_settings()
    if present and settings.removed_at_seconds:
        await archive.change_settings(lambda s: replace(s, removed_at_seconds=0))
    elif not present and not 0 < settings.removed_at_seconds <= time.time():  # a later time is from a wrong clock
        was_there = bool(settings.greeted or settings.learned or settings.learn_all_for)
        if was_there or await archive.read(erasure.has_logged):
            await archive.change_settings(lambda s: replace(s, removed_at_seconds=int(time.time())))
