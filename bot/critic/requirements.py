"""Check that this machine can run or install the critic, before anything slow is tried."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from bot.errors import RamblebotError

MEGABYTE = 1_000_000


class CriticUnavailable(RamblebotError):
    """The critic cannot be installed or loaded. The message is the cause, as a clause that follows a colon."""


def require_libraries(names: Iterable[str]) -> None:
    """Refuse unless each library is installed. None is imported."""
    if missing := [name for name in names if not find_spec(name)]:
        raise CriticUnavailable(f'{missing[0]} is missing; run `pip install -e ".[critic]"` in the checkout')


def require_memory(megabytes: int, root: Path = Path("/")) -> None:
    """Refuse if Linux says that there is less memory than this. Other systems swap, and do not kill the process."""
    available = min(_read_memory_limits(root), default=None)
    if available is not None and available < megabytes * MEGABYTE:
        raise CriticUnavailable(f"it needs {megabytes} MB of memory, and {available // MEGABYTE} MB are available")


def _read_memory_limits(root: Path) -> Iterator[int]:
    """Yield in bytes what the machine has available, what `ulimit -v` leaves, and each enclosing cgroup's limit."""
    for kibibytes in re.findall(r"MemAvailable:\s*(\d+)", _read_if_present(root / "proc/meminfo")):
        yield int(kibibytes) * 1024
    for limit in re.findall(r"Max address space\s*(\d+)", _read_if_present(root / "proc/self/limits")):
        for kibibytes in re.findall(r"VmSize:\s*(\d+)", _read_if_present(root / "proc/self/status")):
            yield int(limit) - int(kibibytes) * 1024
    groups = root / "sys/fs/cgroup"
    own = Path(*re.findall(r"(?m)^0::/(.*)", _read_if_present(root / "proc/self/cgroup")))
    version_2 = [groups / group / "memory.max" for group in (own, *own.parents)]
    for path in (*version_2, groups / "memory/memory.limit_in_bytes"):
        if (limit := _read_if_present(path).strip()).isdigit():
            yield int(limit)


def _read_if_present(path: Path) -> str:
    with suppress(OSError):
        return path.read_text()
    return ""
