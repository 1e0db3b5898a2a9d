"""A command as its handler gets it: who gave it, where, with what arguments, and a view to read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from bot.archive.archive import Archive
from bot.archive.read.read_set import ReadSet
from bot.archive.read.view import View
from bot.config import Config
from bot.framework.arguments.options import Options
from bot.framework.arguments.parsing import Invocation
from bot.framework.context import Context
from bot.framework.declaration import Access, Declaration, Declarations
from bot.framework.memory import Memory
from bot.records import Person
from bot.settings import Settings

Result = TypeVar("Result")


class Asker(NamedTuple):
    """Whoever gave a command, with their rights where they gave it."""

    person: Person
    manager: bool = False
    moderator: bool = False  # has Manage Messages on the whole server
    may_tts: bool = False
    role_ids: frozenset[int] = frozenset()
    present: bool = True  # false for a schedule's creator, who may have left since

    def may_manage(self, command: Declaration) -> bool:
        """Whether this is a managers' command, and they have the permission for it."""
        return command.access is Access.MANAGER and (self.manager or (self.moderator and command.for_moderators))


class Schedules(Protocol):
    """The running scheduler, as commands need it."""

    async def load(self, archive: Archive) -> None:
        """Run the archive's schedules as they now stand."""


@dataclass(eq=False)
class GuildState:
    """One server, apart from its connection to Discord."""

    archive: Archive
    commands: Declarations
    scheduler: Schedules | None = None  # None where nothing is running to post them
    memory: Memory = field(default_factory=Memory)

    @property
    def prefix(self) -> str:
        """The server's prefix; empty where only mentions and slash commands are answered."""
        own = self.archive.settings.prefix
        return self.archive.config.prefix if own is None else own


@dataclass(frozen=True)
class Request:
    """One command being answered. Messages are reached through `read`; only `raw_archive` goes around it."""

    _guild: GuildState
    context: Context
    asker: Asker
    invocation: Invocation
    sent_at_ms: int
    replied_to: int | None = None  # the ID of the message that the command replies to
    read_set: ReadSet = field(default_factory=ReadSet)  # filled in by `read`

    @property
    def options(self) -> Options:
        return self.invocation.options

    @property
    def settings(self) -> Settings:
        return self._guild.archive.settings

    @property
    def config(self) -> Config:
        return self._guild.archive.config

    @property
    def guild_id(self) -> int:
        return self._guild.archive.guild_id

    @property
    def prefix(self) -> str:
        return self._guild.prefix

    @property
    def cooldown_seconds(self) -> float:
        own = self.settings.cooldown_seconds
        return self.config.cooldown_seconds if own is None else own

    @property
    def commands(self) -> Declarations:
        return self._guild.commands

    @property
    def memory(self) -> Memory:
        return self._guild.memory

    def get(self, parameter: str) -> str:
        """Return a parameter's value, which is empty if it was left out."""
        return self.invocation.values.get(parameter, "")

    def format_command(self, command: str) -> str:
        """Write a command as people in this server would type it, set as code."""
        return f"`{self.prefix or '/'}{command}`"

    def strip_prefix(self, command: str) -> str:
        """Take any prefix off a command that is named inside another."""
        return command.removeprefix(self.prefix).lstrip("!/")

    async def look_up(self, job: Callable[[View], Result]) -> Result:
        """Like `read`, for a quick job that should not wait behind remixes."""
        return await self._guild.archive.with_view(self.context.audience, self.read_set, job, quick=True)

    async def read(self, job: Callable[[View], Result]) -> Result:
        """Run a job, off the event loop, on what this context's audience may read."""
        return await self._guild.archive.with_view(self.context.audience, self.read_set, job)
