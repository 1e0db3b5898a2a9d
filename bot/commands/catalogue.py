"""Every command, by name."""

from bot.commands import (
    blocking,
    chances,
    consent,
    inventions,
    learning,
    manual,
    preferences,
    quiz,
    remixes,
    scheduling,
    sources,
    status,
    writeups,
)

_FAMILIES = (
    remixes,
    writeups,
    inventions,
    quiz,
    chances,
    sources,
    consent,
    status,
    manual,
    learning,
    scheduling,
    blocking,
    preferences,
)
COMMANDS = {command.name: command for family in _FAMILIES for command in family.COMMANDS}
