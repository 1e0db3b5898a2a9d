"""Splits the words after a command's name."""

import re
from collections.abc import Sequence

from bot.framework.declaration import Parameter

ONESELF = ("me", "my", "myself")

_NAMES = re.compile(r'"([^"]+)"|(<[@#][!&]?\d+>|[^\s,<]+)')
_JOINTS = ("and", "&", "+")


def split_at_keywords(text: str, parameters: Sequence[Parameter]) -> dict[str, str]:
    """Split typed text among parameters: `@a @b about tea` into `user` and `about`.

    The first parameter gets what no keyword claims, so its own keyword may be left out.
    """
    values = {}
    for parameter in reversed(parameters[1:]):
        if parameter.keywords:
            text, *claimed = re.split(rf"(?i)(?:^| )(?:{'|'.join(parameter.keywords)})(?: |$)", text, maxsplit=1)
            values[parameter.name] = "".join(claimed)
    for first in parameters[:1]:
        values[first.name] = re.sub(rf"(?i)^(?:{'|'.join(first.keywords)})(?: |$)", "", text)
    return values


def split_confirm(text: str) -> tuple[str, bool]:
    """Take a final `confirm` off the text, and say whether there was one."""
    rest, _, last = text.rpartition(" ")
    return (rest, True) if last.lower().rstrip(".!") == "confirm" else (text, False)


def split_names(text: str) -> list[str]:
    """Split a list of names. One with spaces has to be in quotes."""
    return [quoted or plain for quoted, plain in _NAMES.findall(text) if plain.lower() not in _JOINTS]
