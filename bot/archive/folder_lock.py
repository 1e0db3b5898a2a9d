"""Keeps commands that replace whole files away from a data folder that a bot is using.

An archive's own locks are not enough, since a running bot keeps most archives closed.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.errors import ArchiveBusy, SetupError


@contextmanager
def lock_shards(folder: Path, shards: Iterable[int]) -> Iterator[None]:
    """Mark a folder as in use, and keep a second process from running the same shards and answering twice."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        locks = _hold([folder / f"shard-{shard}.lock" for shard in shards])
    except Timeout:
        raise SetupError(f"Another ramblebot is running the same shard in {folder}: stop it first.") from None
    except OSError as error:
        raise SetupError(f"Cannot write to {folder} ({error.strerror}): change data_dir or its owner.") from None
    with locks:
        yield


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Refuse a folder that a bot is using, and keep its shards from starting meanwhile."""
    try:
        locks = _hold(folder.glob("shard-*.lock"))
    except Timeout:
        raise ArchiveBusy(f"The bot is running in {folder}: stop it first.") from None
    except OSError as error:
        raise ArchiveBusy(f"Cannot write to {folder} ({error.strerror}): check who owns it.") from None
    with locks:
        yield


def _hold(paths: Iterable[Path]) -> ExitStack:
    with ExitStack() as stack:
        for path in paths:
            stack.enter_context(FileLock(path, timeout=0, mode=0o600))
        return stack.pop_all()
