"""Failures that a person can act on. Each message says what failed and what to do."""

import logging
import traceback

log = logging.getLogger(__name__)


class RamblebotError(Exception):
    """Shown to the user as it is, without a traceback."""


class SetupError(RamblebotError):
    """A setting, token or key is wrong, so a restart cannot help."""


class ArchiveError(RamblebotError):
    """An archive cannot be read or written."""


class ArchiveBusy(ArchiveError):
    """The archive is locked or the disk is full; the same write may succeed later."""


class UnreadableFile(RamblebotError):
    """A file given to `ramblebot import` is broken or ambiguous."""


class Refusal(RamblebotError):
    """A command cannot be carried out; the message is the reply."""


def log_fault(where: str, error: BaseException) -> None:
    """Log an unexpected exception. Its message is left out, as it may quote what someone typed."""
    log.error("%s in %s\n%s", type(error).__name__, where, "".join(traceback.format_tb(error.__traceback__)))
