"""The commands in a terminal, whose user is the operator and a manager."""

import os
import random
import re
import tempfile
import time
from pathlib import Path

import msgspec

from bot.commands.dispatch import dispatch
from bot.commands.naming import find_person
from bot.commands.parsing import Parsed, after_prefix, parse
from bot.commands.reply import Attachment, Reply, refusal
from bot.commands.request import Asker, Request, Server
from bot.commands.scene import TerminalScene
from bot.errors import RamblebotError
from bot.records import Person
from bot.text.display import printable

_ADDRESSED = re.compile(r"\s*@(?:ramble)?bot\b[\s,:]*", re.IGNORECASE)
_OUR_MARKDOWN = re.compile(r"\\(.)|\*\*")


class Terminal:
    def __init__(self, server: Server, channel: str | None = None) -> None:
        self.server, self.scene = server, TerminalScene(channel)
        self._person = Person("operator")

    async def speak_as(self, name: str) -> None:
        request = self._request()
        self._person = await request.read(lambda view: find_person(request, view, name) or Person(name))

    async def check_channel(self) -> None:
        if not await self._request().read(lambda view: any(map(self.scene.is_here, view.channels))):
            raise RamblebotError("The archive has no channel of that name: `ramblebot chat '!status'` lists them.")

    async def say(self, line: str) -> Reply:
        """A line without a prefix is said to the bot, as if it began with a mention."""
        addressed = _ADDRESSED.match(line)
        line = line[addressed.end() :] if addressed else line
        command = after_prefix(line, self.server.prefix) or after_prefix(line, "/") or after_prefix(line, "!")
        if parsed := parse(command or line, self.server.commands):
            return await dispatch(self._request(), parsed)
        if command or not (line.strip() or addressed):
            return refusal(f"That is not a command. {self._request().typed('help')} lists them.")
        settings = self.server.archive.settings
        if not addressed and (
            settings.quiet_until > time.time() or random.random() >= settings.chatter.get(self.scene.key, 1)
        ):
            return refusal("(The bot stays quiet. Begin with @bot to address it.)")
        return await dispatch(
            self._request(), Parsed(self.server.commands["talk"], line.encode(errors="replace").decode())
        )

    def _request(self) -> Request:
        return Request(
            self.server, self.scene, Asker(self._person, manager=True, may_tts=True), int(time.time() * 1000)
        )


def as_text(reply: Reply) -> str:
    files = (f"Saved {_saved(file)}" for file in reply.files)
    parts = (_plain(reply.label), _text_of(reply), reply.note and f"({_plain(reply.note)})", *files)
    return printable("\n".join(filter(None, parts)))


def as_json(reply: Reply) -> bytes:
    result: dict[str, object] = {"ok": reply.ok, "text": printable(_text_of(reply)), "sources": reply.sources}
    if reply.note:
        result["note"] = _plain(reply.note)
    if reply.files:
        result["files"] = [str(_saved(file)) for file in reply.files]
    return msgspec.json.encode(result)


def _text_of(reply: Reply) -> str:
    """A remix keeps the markdown that its authors typed."""
    return reply.text if reply.verbatim else _plain(reply.text)


def _plain(text: str) -> str:
    return _OUR_MARKDOWN.sub(r"\1", text)


def _saved(file: Attachment) -> Path:
    handle, path = tempfile.mkstemp(prefix="ramblebot-", suffix=f"-{file.name}")
    with os.fdopen(handle, "wb") as output:
        output.write(file.render())
    return Path(path)
