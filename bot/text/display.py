"""Makes users' text safe to show inside our own, and long text fit Discord."""

import re

from bot.text.filters.blocklist import Blocklist
from bot.text.filters.secrets import is_secret_name

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\*_~`|<>\[\]]")
_MASS_MENTION = re.compile(r"@(?=everyone|here)")
_LONGEST_NAME = 40
_CUT_POINTS = (r"\n\n", r"\n", r"(?<=[.!?…])\s|(?<=[。！？])", r"\s")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(printable(text).split()))


def shown_name(name: str, blocklist: Blocklist) -> str:
    """People choose their own names, so one may be a link, a phone number or a blocked word."""
    unsafe = not name.strip() or is_secret_name(name) or blocklist.blocks(name)
    return "someone" if unsafe else escaped(name[:_LONGEST_NAME])


def defused(text: str) -> str:
    """Mentions are switched off on every message as well; this also covers being quoted by another bot."""
    return _MASS_MENTION.sub("@\u200b", text)


def split_text(text: str, limit: int) -> list[str]:
    """Pieces of at most `limit` characters, cut between paragraphs, lines or sentences where possible."""
    pieces = []
    while len(text) > limit:
        cuts = ([match.start() for match in re.finditer(point, text[: limit + 1])] for point in _CUT_POINTS)
        cut = next((found[-1] for found in cuts if found and limit // 3 < found[-1] <= limit), limit)
        pieces.append(text[:cut])
        text = text[cut:].lstrip()
    return [*pieces, text]
