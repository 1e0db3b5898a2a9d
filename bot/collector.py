"""Tunes Python's garbage collector for a process that answers requests."""

import gc

# More objects than pages of history hold, or they set off full collections; few enough for short pauses.
_COLLECT_AFTER = (10_000, 1)


def tune_collector() -> None:
    """Make collections rare and short. Call it once everything is imported."""
    gc.freeze()  # or each full collection would walk every imported module
    gc.set_threshold(*_COLLECT_AFTER)
