"""Looks at a reply the way a reader would."""

import re

from bot.archive.read import export
from bot.archive.read.view import View


def words(text):
    return re.findall(r"\w+(?:'\w+)?", text.lower().replace("’", "'"))


async def stored(operator):
    return await operator.archive.read(lambda db: list(export.read_all(db)))


async def behind(operator, line):
    """The reply to a line, and the messages that it names as its sources."""
    reply = await operator.say(line)
    assert reply.ok, (line, reply.text)
    rows = [stretch.row for stretch in reply.trace]
    found = await operator.archive.read(lambda db: View(db, operator.terminal.context.audience).messages(rows))
    assert {message.id for message in found.values()} == set(reply.sources) != set()
    return reply, list(found.values())


def shares(text):
    """`a 30%, b 70%`, or the same a line each, as a dict."""
    pairs = (part.rpartition(" ") for part in re.split(r"(?<=%)(?:, |\n)", text))
    return {name: share for name, _, share in pairs}
