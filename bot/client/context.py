"""A channel on Discord, as commands see it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import discord

from bot.audience import ChannelInfo
from bot.client.convert import AnyChannel, describe_channel
from bot.client.invite import build_invite_url
from bot.client.session import GuildSession
from bot.errors import Refusal
from bot.framework.context import Context

_INVITATION = ("an invitation (mention me)",)


class ChannelContext(Context):
    """A live channel. The message, if the command came in one, vouches for the members that it names."""

    def __init__(self, session: GuildSession, channel: AnyChannel, message: discord.Message | None = None) -> None:
        super().__init__(session.permissions, session.describe_channel(channel))
        self.session, self.channel = session, channel
        self._guild, self._message = session.guild, message
        named = (message.author, *message.mentions) if message else ()
        self._present = {user.id for user in named if isinstance(user, discord.Member)}
        for user in named:
            session.note_member(user)
        self._found: dict[int, ChannelInfo] = {}

    @property
    def bot_may(self) -> discord.Permissions:
        return self.channel.permissions_for(self._guild.me)

    def refresh(self) -> "ChannelContext":
        """Build the context of the same channel under the permissions of this moment."""
        if not self.session.is_current:
            raise Refusal("The server was out of my reach.")
        return ChannelContext(self.session, self.channel, self._message)

    def may_name_channels_of(self, earlier: "ChannelContext") -> bool:
        """Whether the channels that an earlier context looked up, as for a mention, are as open as they were."""
        return self.permissions is earlier.permissions or all(
            earlier.permissions.obstacle(info, earlier.channel_info)
            or not self.permissions.obstacle(info, self.channel_info)
            for info in earlier._found.values()
        )

    def shut_out(self) -> None:
        """Note that the bot has not joined this private thread, which its permissions do not show."""
        self.channel_info = replace(self.channel_info, bot_lacks=_INVITATION, bot_cannot_post=_INVITATION)

    def find_channel(self, channel_id: int) -> ChannelInfo | None:
        if channel_id == self.channel_info.id:
            return self.channel_info
        thread = self._guild.get_thread(channel_id)
        if info := describe_channel(thread) if thread else self.permissions.channels.get(channel_id):
            self._found[channel_id] = info
        return info

    async def is_member(self, user_id: int) -> bool:
        return user_id in self._present or await self.session.is_member(user_id)

    def get_member_name(self, user_id: int) -> str | None:
        seen = self.session.members.get(user_id)
        return seen.name if seen else None

    async def fetch_nicknames(self, user_ids: list[int], start: str) -> dict[int, str]:
        await self.session.look_up_members(user_ids, start)
        return {user_id: seen.name for user_id, seen in self.session.members.items()}

    def describe_missing_webhooks(self) -> str:
        if self.bot_may.manage_webhooks:
            return ""
        url = build_invite_url(self.session.client, self._guild, manage_webhooks=True)
        return (
            f"I don't have Manage Webhooks here, so imitations are still posted as mine. This link grants it: <{url}>"
        )

    def learning_changed(self) -> Callable[[], None]:
        self.session.history.review()
        return partial(self.session.history.start, self.channel_info.id)
