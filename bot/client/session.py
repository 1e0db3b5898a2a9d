"""The bot's presence in one server: its layout, its members, and what counts as a command there."""

import re
from collections.abc import Container
from typing import NamedTuple

import discord

from bot.audience import ChannelInfo, GuildPermissions
from bot.client.convert import AnyChannel, is_from_a_person, layout_of, place_of
from bot.errors import Refusal
from bot.framework.arguments.parsing import Parsed, after_prefix, parse
from bot.framework.memory import Latest
from bot.framework.request import Server

_NOT_A_MEMBER = (10007, 10013)  # Unknown Member, Unknown User
_LEADING_MENTION = re.compile(r"\s*<@[!&]?(\d{1,20})>[\s,:]*")


class Sighting(NamedTuple):
    name: str
    avatar_url: str


class Station:
    def __init__(self, client: discord.Client, server: Server, spoiler_ids: Container[int]) -> None:
        self.client, self.server, self.archive = client, server, server.archive
        self.id = server.archive.guild_id
        self.is_current = True  # until events may have been missed
        self._spoiler_ids = spoiler_ids
        self._layout: GuildPermissions | None = None
        self._timed_out = False  # the bot itself, when the layout was made
        self._threads: Latest[int, ChannelInfo] = Latest(500)
        # Without the members intent, Discord tells us of members only as they speak or are mentioned.
        self.members: Latest[int, Sighting] = Latest(300)

    @property
    def guild(self) -> discord.Guild:
        guild = self.client.get_guild(self.id)
        if guild is None or guild.unavailable:
            raise Refusal("The server was out of my reach.")
        return guild

    @property
    def layout(self) -> GuildPermissions:
        if self._timed_out and not self._is_timed_out():  # no event says that a timeout has ended
            self.forget_layout()
        if self._layout is None:
            self._timed_out = self._is_timed_out()
            self._layout = layout_of(self.guild, self._spoiler_ids)
        return self._layout

    def forget_layout(self) -> None:
        self._layout = None
        self._threads.clear()

    def _is_timed_out(self) -> bool:
        return bool(self.guild.me and self.guild.me.is_timed_out())

    def place_of(self, channel: AnyChannel) -> ChannelInfo:
        known = self.layout.places.get(channel.id) or self._threads.get(channel.id)
        if known is None or known.name != channel.name:
            known = self._threads[channel.id] = place_of(channel)
        return known

    def logs(self, place: ChannelInfo) -> bool:
        return self.archive.settings.logs(place, self.layout)

    async def channel(self, channel_id: int) -> AnyChannel:
        """Archived threads are not in the cache. Raises what Discord answers."""
        return self.guild.get_channel_or_thread(channel_id) or await self.guild.fetch_channel(channel_id)

    async def is_shut_out_of(self, channel: AnyChannel) -> bool:
        """Whether this is a private thread that the bot has not joined. Slash commands come from those too."""
        if not (isinstance(channel, discord.Thread) and channel.is_private()):
            return False
        try:
            await self.channel(channel.id)
        except discord.Forbidden:
            return True
        return False

    def addressed(self, content: str) -> str | None:
        """What follows a leading mention of the bot, or of its own role."""
        match, guild = _LEADING_MENTION.match(content), self.guild
        if match and int(match[1]) in (guild.me.id, guild.self_role.id if guild.self_role else None):
            return content[match.end() :]
        return None

    def command_in(self, content: str) -> Parsed | None:
        addressed = self.addressed(content)
        line = after_prefix(content if addressed is None else addressed, self.server.prefix) or addressed
        return parse(line, self.server.commands) if line else None

    def is_history(self, message: discord.Message) -> bool:
        """Whether a message is something a person said to other people."""
        content = message.content
        if not (is_from_a_person(message) and content.strip()):
            return False
        return self.addressed(content) is None and self.command_in(content) is None

    def saw(self, user: discord.abc.User) -> None:
        if isinstance(user, discord.Member):
            self.members[user.id] = Sighting(user.display_name, user.display_avatar.url)

    async def is_member(self, user_id: int) -> bool:
        """Asked afresh each time: without the members intent, nothing says that someone has left."""
        try:
            self.saw(await self.guild.fetch_member(user_id))
        except discord.HTTPException as error:
            if error.code in _NOT_A_MEMBER:
                return False
            raise Refusal("Discord would not tell me whether they are still here. Try again shortly.") from None
        return True
