"""The failure that ends a benchmark with a message and no traceback."""


class BenchmarkError(Exception):
    """Says what failed and what to do."""
