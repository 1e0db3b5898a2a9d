"""A process's resident memory in bytes, on Linux.

`getrusage` will not do: a child's peak there starts at its parent's, and this parent holds whole corpora.
"""

import re
from collections.abc import Callable
from pathlib import Path


def _status(pid: int, field: str) -> int:
    # A process that has just ended has no memory fields.
    found = re.search(rf"{field}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 if found else 0


def peak(pid: int) -> int:
    return _status(pid, "VmHWM")


def added_by(work: Callable[[], object], pid: int) -> int:
    """How far the peak ends above what was resident before. Use a process that has done nothing larger."""
    before = _status(pid, "VmRSS")
    work()
    return peak(pid) - before
