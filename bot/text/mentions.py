"""Parses Discord's mentions of users, roles and channels: `<@123>`, `<@&123>` and `<#123>`."""

import re
from enum import Enum
from typing import NamedTuple

# For use inside larger patterns, verbose ones too.
MENTION_PATTERN = r"<(?:@[!&]?|\#)\d{1,20}>"

_MENTION = re.compile(MENTION_PATTERN, re.ASCII)
_DISCORD_IDS = range(1, 1 << 63)


class MentionKind(Enum):
    USER = "@"
    ROLE = "@&"
    CHANNEL = "#"


class Mention(NamedTuple):
    kind: MentionKind
    id: int


def parse_mention(text: str) -> Mention | None:
    """Parse a text that is one mention and nothing else."""
    if not _MENTION.fullmatch(text):
        return None
    sign = text[1:-1].rstrip("0123456789")
    number = int(text[1 + len(sign) : -1])
    return Mention(MentionKind(sign.removesuffix("!")), number) if number in _DISCORD_IDS else None


def parse_id(text: str, kind: MentionKind) -> int | None:
    """Return the ID in a text that is one mention of this kind."""
    mention = parse_mention(text)
    return mention.id if mention and mention.kind is kind else None


def split_leading_mention(text: str) -> tuple[Mention | None, str]:
    """Split `<@123>, hello` into the mention and `hello`. Any other text comes back whole."""
    head, end, rest = text.lstrip().partition(">")
    mention = parse_mention(head + end)
    return (mention, re.sub(r"^[\s,:]+", "", rest)) if mention else (None, text)
