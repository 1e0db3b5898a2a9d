"""Every command, by name."""

from bot.commands import (
    blocking,
    consent,
    convo,
    learning,
    manual,
    names,
    odds,
    poems,
    preferences,
    quiz,
    remixes,
    scheduling,
    sharing,
    sources,
    status,
    unprompted,
    whonext,
    writeups,
)

_FAMILIES = (
    remixes,
    writeups,
    convo,
    poems,
    names,
    quiz,
    odds,
    whonext,
    sources,
    consent,
    status,
    manual,
    learning,
    sharing,
    scheduling,
    unprompted,
    blocking,
    preferences,
)
COMMANDS = {command.name: command for family in _FAMILIES for command in family.COMMANDS}
