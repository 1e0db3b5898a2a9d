"""Tunes Python's garbage collector, and the C library's allocator, for a process that answers requests."""

import ctypes
import gc
import platform

# More objects than pages of history hold, or they set off full collections; few enough for short pauses.
_COLLECT_AFTER = (10_000, 1)
_REUSED_BYTES = 8 << 20  # more than the tokens of the largest selection
_M_ARENA_MAX = -8  # from malloc.h


def tune_collector() -> None:
    """Make collections rare and short. Call it once everything is imported."""
    gc.freeze()  # or each full collection would walk every imported module
    gc.set_threshold(*_COLLECT_AFTER)
    # glibc reuses blocks up to the largest that it has freed, and gets larger ones from the kernel each time, at
    # milliseconds a request: see M_MMAP_THRESHOLD in mallopt(3). This one is freed without being touched.
    bytes(_REUSED_BYTES)
    if platform.libc_ver()[0] == "glibc":
        # By default threads get heaps of their own, each of which keeps its largest size, and archives' threads come
        # and go. They seldom allocate at the same time, so one heap will do.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
