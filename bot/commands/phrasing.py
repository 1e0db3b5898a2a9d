"""Splits the words after a command's name."""

import re

_NAMES = re.compile(r'"([^"]+)"|(<[@#][!&]?\d+>|[^\s,<]+)')
_ABOUT = re.compile(r"(?:^|\s)about(?:\s|$)", re.IGNORECASE)


def split_about(text: str) -> tuple[str, str]:
    """`a b about X` as `a b` and `X`."""
    before, *after = _ABOUT.split(text, maxsplit=1)
    return before.strip(), "".join(after).strip()


def split_names(text: str) -> list[str]:
    return [quoted or plain for quoted, plain in _NAMES.findall(text) if plain.lower() not in ("and", "&", "+")]


def topic_of(text: str) -> str:
    """With or without a leading `about`."""
    before, after = split_about(text)
    return text if before else after
