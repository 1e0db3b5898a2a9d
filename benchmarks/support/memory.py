"""A process's resident memory in bytes, on Linux.

`getrusage` will not do: a child's peak there starts at its parent's, and this parent holds whole corpora.
"""

import re
from collections.abc import Callable
from pathlib import Path


def _read_status(pid: int, field: str) -> int:
    # A process that has just ended has no memory fields.
    found = re.search(rf"{field}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 if found else 0


def read_peak(pid: int) -> int:
    """Return the most that the process has ever had resident."""
    return _read_status(pid, "VmHWM")


def measure_added(work: Callable[[], object], pid: int) -> int:
    """Return how far the work lifts the peak above what was resident. Use a process that has done nothing larger."""
    before = _read_status(pid, "VmRSS")
    work()
    return read_peak(pid) - before


def has_mapped(pid: int, folder: Path) -> bool:
    """Tell whether the process has a file from this folder mapped into memory."""
    return f"{folder.resolve()}/" in Path(f"/proc/{pid}/maps").read_text()
