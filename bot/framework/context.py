"""Where a command was given, which decides what its reply may draw on."""

from collections.abc import Callable

from bot.archive.read.view import Audience
from bot.archive.tables.channels import Channel
from bot.audience import ChannelInfo, ChannelType, GuildPermissions
from bot.records import ChannelKind
from bot.settings import Settings

_THREAD_TYPES = {
    ChannelKind.THREAD.value: ChannelType.THREAD,
    ChannelKind.PRIVATE_THREAD.value: ChannelType.PRIVATE_THREAD,
}


class Context:
    """A channel under one snapshot of its server's permissions.

    The client adds what only Discord can tell. The terminal has a server without channels, and may read everything.
    """

    on_discord = True  # or else the operator is at the terminal
    default_chatter = 0.0  # the share of unaddressed messages that are answered, until `!chatter` sets it

    def __init__(self, permissions: GuildPermissions, channel_info: ChannelInfo) -> None:
        self.permissions, self.channel_info = permissions, channel_info

    def audience(self, settings: Settings) -> Audience:
        """Build the test of whether a stored channel's text may be shown here."""

        def may_quote(channel: Channel) -> bool:
            if source := self.describe_channel(channel):
                return self.permissions.obstacle(source, self.channel_info, settings.shares) is None
            return bool(channel.public)

        return may_quote

    def is_here(self, channel: Channel) -> bool:
        return channel.discord_id == self.channel_info.id

    def describe_channel(self, channel: Channel) -> ChannelInfo | None:
        """Find the live channel whose audience a stored one has."""
        if channel.discord_id is None:
            return None
        if known := self.find_channel(channel.discord_id):
            return known
        if channel.kind in _THREAD_TYPES and channel.parent_id in self.permissions.channels:
            return ChannelInfo(channel.discord_id, channel.name, _THREAD_TYPES[channel.kind], channel.parent_id)
        return None

    def find_channel(self, channel_id: int) -> ChannelInfo | None:
        """Find a channel, or a thread that is not archived."""
        return self.permissions.channels.get(channel_id)

    def find_open_channel(self, channel_id: int) -> ChannelInfo | None:
        """Find a channel that everyone here can read, so that even its name may be shown."""
        found = self.find_channel(channel_id)
        return found if found and self.permissions.obstacle(found, self.channel_info) is None else None

    async def is_member(self, user_id: int) -> bool:
        return True

    def get_member_name(self, user_id: int) -> str | None:
        return None

    async def fetch_nicknames(self, user_ids: list[int], start: str) -> dict[int, str]:
        """Find what the server calls these members, those whose names start so, and any others seen lately."""
        return {}

    def describe_missing_webhooks(self) -> str:
        """Say how to grant Manage Webhooks, if the bot lacks it here."""
        return ""

    def learning_changed(self) -> Callable[[], None] | None:
        """Act at once on a change of what is logged. The result starts a backfill that reports here."""
        return None
