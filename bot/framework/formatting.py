"""Numbers, lists and names as a reply words them."""

import re
from collections.abc import Iterable

AUTOMOD_NOTE = "Discord's AutoMod does not screen bots, so its word lists do not apply to me."
NEEDS_DISCORD = "That needs the server's channels and roles, so give the command on Discord."

_OUR_MARKDOWN = re.compile(r"\\(.)|\*\*")


def format_count(number: float, one: str, several: str = "") -> str:
    """Write `1 message` or `2,000 messages`."""
    return f"{number:,.10g} {one if number == 1 else several or one + 's'}"


def format_list(items: Iterable[str], last_joint: str = "and") -> str:
    """Write `a, b and c`."""
    *first, last = items
    return f"{', '.join(first)} {last_joint} {last}" if first else last


def format_percent(chance: float) -> str:
    """Write a chance, never as 0% for what can happen."""
    if chance >= 0.01:
        return f"{chance:.0%}"
    return f"{chance * 100:.1g}%" if chance >= 0.0001 else "<0.01%"


def strip_markdown(text: str) -> str:
    """Remove our bold and our escapes, for where markdown is not shown: a terminal, a button, a plot."""
    return _OUR_MARKDOWN.sub(r"\1", text)
