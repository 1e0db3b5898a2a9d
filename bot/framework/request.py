"""A command as it was given: by whom, where, and with what."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from bot.archive.archive import Archive
from bot.archive.read.read_set import ReadSet
from bot.archive.read.view import View
from bot.framework.arguments.options import Options
from bot.framework.context import Context
from bot.framework.memory import Memory
from bot.records import Person

if TYPE_CHECKING:
    from bot.framework.declaration import Command

Result = TypeVar("Result")


class Asker(NamedTuple):
    person: Person
    manager: bool = False
    may_tts: bool = False
    role_ids: frozenset[int] = frozenset()
    present: bool = True  # false for a schedule's creator, who may have left since


class Schedules(Protocol):
    async def load(self, archive: Archive) -> None:
        """Run the archive's schedules as they now stand."""


@dataclass(frozen=True)
class Server:
    archive: Archive
    commands: Mapping[str, "Command"]
    scheduler: Schedules | None = None  # None where nothing is running to post them
    memory: Memory = field(default_factory=Memory)

    @property
    def prefix(self) -> str:
        """Empty where only mentions and slash commands are answered."""
        own = self.archive.settings.prefix
        return self.archive.config.prefix if own is None else own


@dataclass(frozen=True)
class Request:
    server: Server
    scene: Context
    asker: Asker
    sent_at: int
    replied_to: int | None = None
    # Filled in from the command line.
    text: str = ""
    options: Options = field(default_factory=lambda: Options({}))
    read_set: ReadSet = field(default_factory=ReadSet)  # filled in by `read`

    @property
    def archive(self) -> Archive:
        return self.server.archive

    def typed(self, command: str) -> str:
        """A command as people in this server would type it, set as code."""
        return f"`{self.server.prefix or '/'}{command}`"

    def unprefixed(self, command: str) -> str:
        """For a command that is named inside another."""
        return command.removeprefix(self.server.prefix).lstrip("!/")

    async def read(self, job: Callable[[View], Result]) -> Result:
        """Run a job, off the event loop, on what this scene's audience may read."""
        return await self.archive.with_view(self.scene.audience, self.read_set, job)
