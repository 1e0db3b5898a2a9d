"""Where a command was given, which decides what its reply may draw on."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from bot.archive.read.view import Audience
from bot.archive.tables.channels import Channel
from bot.audience import ChannelInfo, ChannelType, GuildPermissions
from bot.errors import Refusal
from bot.records import ChannelKind
from bot.settings import Settings
from bot.text.tokens import fold

_THREAD_KINDS = {
    ChannelKind.THREAD.value: ChannelType.THREAD,
    ChannelKind.PRIVATE_THREAD.value: ChannelType.PRIVATE_THREAD,
}


class Context(ABC):
    key: int  # tells one conversation from another
    has_buttons: bool
    usual_chatter: float  # the share of unaddressed messages that are answered, until `!chatter` sets it
    how_to_be_heard: str  # advice for an asker who has no messages

    @abstractmethod
    def audience(self, settings: Settings) -> Audience: ...

    @abstractmethod
    def is_here(self, channel: Channel) -> bool: ...

    @abstractmethod
    async def is_member(self, user_id: int) -> bool: ...

    def member_name(self, user_id: int) -> str | None:
        return None

    def on_discord(self) -> "DiscordContext":
        if isinstance(self, DiscordContext):
            return self
        raise Refusal("That needs the server's channels and roles, so give the command on Discord.")


class TerminalContext(Context):
    """The operator's, who sees everything."""

    key = 0
    has_buttons = False
    usual_chatter = 1.0
    how_to_be_heard = "Name someone, or start with `--as NAME`."

    def __init__(self, channel_name: str | None = None) -> None:
        self.channel_name = channel_name and fold(channel_name).removeprefix("#")

    def audience(self, settings: Settings) -> Audience:
        return lambda channel: True

    def is_here(self, channel: Channel) -> bool:
        return self.channel_name in (None, fold(channel.name).removeprefix("#"))

    async def is_member(self, user_id: int) -> bool:
        return True


class DiscordContext(Context):
    has_buttons = True
    usual_chatter = 0.0
    how_to_be_heard = "Say a few things in a channel that I log."

    def __init__(self, layout: GuildPermissions, place: ChannelInfo) -> None:
        self.layout, self.place, self.key = layout, place, place.id

    def audience(self, settings: Settings) -> Audience:
        def may_quote(channel: Channel) -> bool:
            if source := self.place_of(channel):
                return self.layout.obstacle(source, self.place, settings.shares) is None
            return bool(channel.public)

        return may_quote

    def is_here(self, channel: Channel) -> bool:
        return channel.discord_id == self.place.id

    def place_of(self, channel: Channel) -> ChannelInfo | None:
        """The live channel whose audience a stored one has."""
        if channel.discord_id is None:
            return None
        if known := self.find_place(channel.discord_id):
            return known
        if channel.kind in _THREAD_KINDS and channel.parent_id in self.layout.places:
            return ChannelInfo(channel.discord_id, channel.name, _THREAD_KINDS[channel.kind], channel.parent_id)
        return None

    @abstractmethod
    def find_place(self, channel_id: int) -> ChannelInfo | None:
        """A channel, or a thread that is not archived."""

    @abstractmethod
    def learning_changed(self) -> Callable[[], None]:
        """Call at once when what is logged has changed. The result starts a backfill that reports here."""
