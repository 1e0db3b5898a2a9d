"""The commands in a terminal, whose user is the operator and a manager."""

import os
import random
import re
import tempfile
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bot.archive.read.view import Audience
from bot.archive.tables.channels import Channel
from bot.audience import ChannelInfo, ChannelType, GuildPermissions
from bot.commands.catalogue import COMMANDS
from bot.errors import RamblebotError
from bot.framework.arguments.addressed import parse_addressed
from bot.framework.arguments.parsing import Invocation, parse_fields, parse_line, strip_prefix
from bot.framework.context import Context
from bot.framework.dispatch import dispatch
from bot.framework.formatting import strip_markdown
from bot.framework.reply import Reply, refuse
from bot.framework.request import Asker, GuildState, Request
from bot.framework.resolve.authors import find_author
from bot.records import Person
from bot.remix.answer.prompt import is_open_talk
from bot.settings import Settings
from bot.text.display import printable
from bot.text.tokens import fold

_NO_COMMAND = Invocation("help")  # for a request that only looks something up
_QUIET = refuse("(The bot stays quiet. Begin with @bot to address it.)")
_ADDRESSED = re.compile(r"\s*@(?:ramble)?bot\b[\s,:]*", re.IGNORECASE)


class TerminalContext(Context):
    """The operator's, who may read everything. Without a channel's name, every channel counts as here."""

    on_discord = False
    default_chatter = 1.0

    def __init__(self, channel_name: str | None = None) -> None:
        name = fold(channel_name or "").removeprefix("#")
        super().__init__(GuildPermissions(0, (), (), frozenset()), ChannelInfo(0, name, ChannelType.TEXT))

    def audience(self, settings: Settings) -> Audience:
        return lambda channel: True

    def is_here(self, channel: Channel) -> bool:
        return self.channel_info.name in ("", fold(channel.name).removeprefix("#"))


class Terminal:
    """Answers typed lines as the bot would on Discord."""

    def __init__(self, guild: GuildState, channel: str | None = None) -> None:
        self.guild, self.context = guild, TerminalContext(channel)
        self._person = Person("operator")

    async def speak_as(self, name: str) -> None:
        self._person = await find_author(self._build_request(), name)

    async def check_channel(self) -> None:
        if not await self._build_request().look_up(lambda view: any(map(self.context.is_here, view.channels))):
            raise RamblebotError("The archive has no channel of that name: `ramblebot chat '!status'` lists them.")

    async def say(self, line: str) -> Reply:
        """Answer a line. One without a prefix is a command if it reads as one, and otherwise talk."""
        addressed = _ADDRESSED.match(line)
        line = line[addressed.end() :] if addressed else line
        after_each = (strip_prefix(line, prefix) for prefix in (self.guild.prefix, "/", "!"))
        command = next((rest for rest in after_each if rest is not None), None)
        is_plain_mention = addressed and command is None
        invocation = (
            parse_addressed(line, COMMANDS, may_manage=True)
            if is_plain_mention
            else parse_line(command or line, COMMANDS)
        )
        if not invocation:
            if command is not None or not (line.strip() or addressed):
                return refuse(f"That is not a command. {self._build_request().format_command('help')} lists them.")
            invocation = parse_fields(COMMANDS["talk"], {"message": line}, COMMANDS)
            if not addressed:
                return await self._overhear(line, invocation)
        return await dispatch(self._build_request(invocation), COMMANDS)

    async def _overhear(self, line: str, talk: Invocation) -> Reply:
        """Answer a line that does not name the bot: as meant for it, until `!chatter` says otherwise."""
        unprompted = self.context.channel_info.id in self.guild.archive.settings.chatter
        if not self._chimes_in() or (unprompted and not is_open_talk(line)):
            return _QUIET
        reply = await dispatch(self._build_request(replace(talk, unprompted=unprompted)), COMMANDS)
        return reply if reply.ok or reply.failed or not unprompted else _QUIET

    def _chimes_in(self) -> bool:
        settings = self.guild.archive.settings
        share = settings.get_chatter(self.context.channel_info.id, self.context.default_chatter)
        return not settings.is_quiet and random.random() < share

    def _build_request(self, invocation: Invocation = _NO_COMMAND) -> Request:
        asker = Asker(self._person, manager=True, may_tts=True)
        return Request(self.guild, self.context, asker, invocation, int(time.time() * 1000))


def as_text(reply: Reply) -> str:
    """Write a reply for a terminal, and save its files."""
    files = (f"Saved {path}" for path in _save_files(reply))
    parts = (strip_markdown(reply.label), _get_text(reply), reply.note and f"({strip_markdown(reply.note)})", *files)
    return printable("\n".join(filter(None, parts)))


def as_json(reply: Reply) -> bytes:
    """Write a reply as `--json` prints it, and save its files."""
    result: dict[str, object] = {"ok": reply.ok, "text": printable(_get_text(reply)), "sources": reply.sources}
    if reply.note:
        result["note"] = strip_markdown(reply.note)
    if paths := _save_files(reply):
        result["files"] = list(map(str, paths))
    return msgspec.json.encode(result)


def _get_text(reply: Reply) -> str:
    """Give the text without our markdown. A remix keeps what its authors typed."""
    return reply.text if reply.verbatim else strip_markdown(reply.text)


def _save_files(reply: Reply) -> list[Path]:
    return [_save(file.name, data) for file in reply.files if (data := file.render())]


def _save(name: str, data: bytes) -> Path:
    handle, path = tempfile.mkstemp(prefix="ramblebot-", suffix=f"-{name}")
    with os.fdopen(handle, "wb") as output:
        output.write(data)
    return Path(path)
