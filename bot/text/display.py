"""Makes users' text safe to show inside our own."""

import re

from bot.text.blocking.blocklist import Blocklist
from bot.text.filters.secrets import is_secret_name

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\*_~`|<>\[\]]")
_MASS_MENTION = re.compile(r"@(?=everyone|here)")
_LONGEST_NAME = 40


def printable(text: str) -> str:
    """Drop the characters that would act on a terminal or reverse the text around them."""
    return _CONTROL.sub("", text)


def escape_markdown(text: str) -> str:
    """Put text on one line, with its markdown switched off."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(printable(text).split()))


def format_name(name: str, blocklist: Blocklist) -> str:
    """Escape a name, or say `someone` if it is a link, a phone number or a blocked word."""
    unsafe = not name.strip() or is_secret_name(name) or blocklist.blocks(name)
    return "someone" if unsafe else escape_markdown(name[:_LONGEST_NAME])


def defuse_mentions(text: str) -> str:
    """Break `@everyone` and `@here`. Our posts ping nobody anyway, but another bot may quote them."""
    return _MASS_MENTION.sub("@\u200b", text)
