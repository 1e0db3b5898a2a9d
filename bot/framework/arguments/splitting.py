"""Splits the words after a command's name."""

import re

_NAMES = re.compile(r'"([^"]+)"|(<[@#][!&]?\d+>|[^\s,<]+)')
_BEFORE_AT = re.compile(r"(?<=[ ,])(?=<?@)")
_JOINTS = ("and", "&", "+")
_ABOUT = re.compile(r"(?:^|\s)about(?:\s|$)", re.IGNORECASE)


def split_about(text: str) -> tuple[str, str]:
    """`a b about X` as `a b` and `X`."""
    before, *after = _ABOUT.split(text, maxsplit=1)
    return before.strip(), "".join(after).strip()


def split_names(text: str) -> list[str]:
    return [quoted or plain for quoted, plain in _NAMES.findall(text) if plain.lower() not in _JOINTS]


def split_at_signs(text: str) -> list[str]:
    """`@Ann and @Bob Smith` as `@Ann` and `@Bob Smith`. Quotes say for themselves where a name ends."""
    parts = []
    for part in [text] if '"' in text else _BEFORE_AT.split(text):
        rest, _, last = part.strip(" ,").rpartition(" ")
        parts.append((rest if last.lower() in _JOINTS else part).strip(" ,"))
    return list(filter(None, parts))


def topic_of(text: str) -> str:
    """With or without a leading `about`."""
    before, after = split_about(text)
    return text if before else after
