"""Numbers, lists and names as a reply words them."""

import re
from collections.abc import Iterable

_OUR_MARKDOWN = re.compile(r"\\(.)|\*\*")


def counted(number: float, one: str, several: str = "") -> str:
    return f"{number:,.10g} {one if number == 1 else several or one + 's'}"


def series(items: Iterable[str], last_joint: str = "and") -> str:
    """`a, b and c`."""
    *first, last = items
    return f"{', '.join(first)} {last_joint} {last}" if first else last


def percent(chance: float) -> str:
    """Never 0% for what can happen."""
    if chance >= 0.01:
        return f"{chance:.0%}"
    return f"{chance * 100:.1g}%" if chance >= 0.0001 else "<0.01%"


def unmarked(text: str) -> str:
    """Without our bold and our escapes, for where markdown is not shown: a terminal, a button, a plot."""
    return _OUR_MARKDOWN.sub(r"\1", text)
