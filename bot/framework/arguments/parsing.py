"""Finds the command in what someone typed."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.framework.declaration import Command
from bot.records import well_formed

_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_NAME = re.compile(r"(tell me|opt[ -](?:in|out)|[a-z]+)(?:[?,:]? |[?？!.]*$)", re.IGNORECASE)


class Parsed(NamedTuple):
    command: Command
    text: str


def parse(line: str, commands: Mapping[str, Command]) -> Parsed | None:
    """For a line without its prefix. Case, spare spaces, curly quotes and a final `?` make no difference."""
    line = " ".join(well_formed(line).translate(_QUOTES).split())
    match = _NAME.match(line)
    if not match or not (command := commands.get(re.sub("[ -]", "", match[1].lower()))):
        return None
    text = line[match.end() :] if command.literal else without_question_mark(line[match.end() :])
    return Parsed(command.taking(text), text)


def without_question_mark(text: str) -> str:
    return text.rstrip("?？ ")


def after_prefix(content: str, prefix: str) -> str | None:
    content = content.lstrip()
    return content[len(prefix) :] if prefix and content[: len(prefix)].lower() == prefix.lower() else None
