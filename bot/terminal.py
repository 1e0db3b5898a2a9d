"""The commands in a terminal, whose user is the operator and a manager."""

import os
import random
import re
import tempfile
import time
from pathlib import Path

import msgspec

from bot.errors import RamblebotError
from bot.framework.arguments.parsing import Parsed, after_prefix, parse
from bot.framework.arguments.subjects import find_author
from bot.framework.context import TerminalContext
from bot.framework.dispatch import dispatch
from bot.framework.formatting import unmarked
from bot.framework.reply import Attachment, Reply, refusal
from bot.framework.request import Asker, Request, Server
from bot.records import Person, well_formed
from bot.text.display import printable

_ADDRESSED = re.compile(r"\s*@(?:ramble)?bot\b[\s,:]*", re.IGNORECASE)


class Terminal:
    def __init__(self, server: Server, channel: str | None = None) -> None:
        self.server, self.scene = server, TerminalContext(channel)
        self._person = Person("operator")

    async def speak_as(self, name: str) -> None:
        self._person = await find_author(self._request(), name)

    async def check_channel(self) -> None:
        if not await self._request().read(lambda view: any(map(self.scene.is_here, view.channels))):
            raise RamblebotError("The archive has no channel of that name: `ramblebot chat '!status'` lists them.")

    async def say(self, line: str) -> Reply:
        """A line without a prefix is a command if it reads as one, and otherwise talk."""
        line = well_formed(line)
        addressed = _ADDRESSED.match(line)
        line = line[addressed.end() :] if addressed else line
        after_each = (after_prefix(line, prefix) for prefix in (self.server.prefix, "/", "!"))
        command = next((rest for rest in after_each if rest is not None), None)
        if parsed := parse(command or line, self.server.commands):
            return await dispatch(self._request(), parsed)
        if command is not None or not (line.strip() or addressed):
            return refusal(f"That is not a command. {self._request().typed('help')} lists them.")
        if not (addressed or self._chimes_in()):
            return refusal("(The bot stays quiet. Begin with @bot to address it.)")
        return await dispatch(self._request(), Parsed(self.server.commands["talk"], line))

    def _chimes_in(self) -> bool:
        settings = self.server.archive.settings
        share = settings.chatter.get(self.scene.key, self.scene.usual_chatter)
        return settings.quiet_until <= time.time() and random.random() < share

    def _request(self) -> Request:
        return Request(
            self.server, self.scene, Asker(self._person, manager=True, may_tts=True), int(time.time() * 1000)
        )


def as_text(reply: Reply) -> str:
    files = (f"Saved {_saved(file)}" for file in reply.files)
    parts = (unmarked(reply.label), _text_of(reply), reply.note and f"({unmarked(reply.note)})", *files)
    return printable("\n".join(filter(None, parts)))


def as_json(reply: Reply) -> bytes:
    result: dict[str, object] = {"ok": reply.ok, "text": printable(_text_of(reply)), "sources": reply.sources}
    if reply.note:
        result["note"] = unmarked(reply.note)
    if reply.files:
        result["files"] = [str(_saved(file)) for file in reply.files]
    return msgspec.json.encode(result)


def _text_of(reply: Reply) -> str:
    """A remix keeps the markdown that its authors typed."""
    return reply.text if reply.verbatim else unmarked(reply.text)


def _saved(file: Attachment) -> Path:
    handle, path = tempfile.mkstemp(prefix="ramblebot-", suffix=f"-{file.name}")
    with os.fdopen(handle, "wb") as output:
        output.write(file.render())
    return Path(path)
