"""What reading a server's history needs from its session."""

from typing import Protocol

import discord

from bot.archive.archive import Archive
from bot.audience import ChannelInfo, GuildPermissions
from bot.client.convert import AnyChannel


class HistorySource(Protocol):
    """The part of `GuildSession` that this package uses. The session owns a `HistorySync`, so it cannot be imported."""

    client: discord.Client
    archive: Archive

    @property
    def guild(self) -> discord.Guild: ...

    @property
    def permissions(self) -> GuildPermissions: ...

    def describe_channel(self, channel: AnyChannel) -> ChannelInfo: ...

    def logs(self, info: ChannelInfo) -> bool: ...

    def is_history(self, message: discord.Message) -> bool: ...

    async def fetch_channel(self, channel_id: int) -> AnyChannel: ...
