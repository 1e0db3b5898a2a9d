"""The bot's presence in one server: its permissions, its members, and what counts as a command there."""

import asyncio
import re
from collections.abc import Container
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import discord
from cachetools import LRUCache, TTLCache

from bot.archive.archive import Archive
from bot.audience import ChannelInfo, GuildPermissions
from bot.client.convert import AnyChannel, describe_channel, is_from_a_person, read_permissions
from bot.client.history.pages import PageTurns
from bot.client.history.sync import HistorySync
from bot.commands.catalogue import COMMANDS
from bot.errors import Refusal
from bot.framework.arguments.addressed import parse_addressed
from bot.framework.arguments.parsing import Invocation, parse_line, strip_prefix
from bot.framework.memory import Memory
from bot.framework.request import GuildState
from bot.jobs import maintenance
from bot.jobs.scheduler import Scheduler

_NOT_A_MEMBER = (10007, 10013)  # Unknown Member, Unknown User
_MOST_MEMBERS_BY_NAME = 25
_LOOK_UP_SECONDS = 1  # autocomplete has three in all
_NICKNAMES_LAST_SECONDS = 600
_LEADING_MENTION = re.compile(r"\s*<@[!&]?(\d{1,20})>[\s,:]*")


class SeenMember(NamedTuple):
    name: str
    avatar_url: str


class GuildSession(GuildState):
    """One server, for as long as its events are known to be complete. After a gap it gets a new session."""

    def __init__(
        self,
        client: discord.Client,
        archive: Archive,
        scheduler: Scheduler,
        memory: Memory,
        spoiler_ids: Container[int],
        page_turns: PageTurns,
    ) -> None:
        super().__init__(archive, COMMANDS, scheduler, memory)
        self.client, self.id = client, archive.guild_id
        self.guild_at_start = client.get_guild(self.id)
        self.is_current = True  # until events may have been missed
        self.history = HistorySync(self, page_turns, partial(_load, scheduler))
        archive.on_settings_loaded = self.permissions_changed
        self._spoiler_ids = spoiler_ids
        self._permissions: GuildPermissions | None = None
        self._timed_out = False  # the bot itself, when the snapshot was made
        self._threads: LRUCache[int, ChannelInfo] = LRUCache(500)
        # Without the members intent, Discord tells us of members only as they speak or are mentioned.
        self.members: LRUCache[int, SeenMember] = LRUCache(300)
        self._looked_up: TTLCache[int | str, None] = TTLCache(1000, _NICKNAMES_LAST_SECONDS)

    @property
    def guild(self) -> discord.Guild:
        guild = self.client.get_guild(self.id)
        if guild is None or guild.unavailable:
            raise Refusal("The server was out of my reach.")
        return guild

    @property
    def permissions(self) -> GuildPermissions:
        if self._timed_out and not self._is_timed_out():  # no event says that a timeout has ended
            self._forget_permissions()
        if self._permissions is None:
            self._timed_out = self._is_timed_out()
            self._permissions = read_permissions(self.guild, self._spoiler_ids)
        return self._permissions

    def permissions_changed(self) -> None:
        """Take a new snapshot when one is next needed, and scan whatever has become readable."""
        self._forget_permissions()
        self.history.review()
        self.history.start()

    def _forget_permissions(self) -> None:
        self._permissions = None
        self._threads.clear()

    def _is_timed_out(self) -> bool:
        return bool(self.guild.me and self.guild.me.is_timed_out())

    def describe_channel(self, channel: AnyChannel) -> ChannelInfo:
        known = self.permissions.channels.get(channel.id) or self._threads.get(channel.id)
        if known is None or known.name != channel.name:
            known = self._threads[channel.id] = describe_channel(channel)
        return known

    def logs(self, info: ChannelInfo) -> bool:
        return self.archive.settings.logs(info, self.permissions)

    async def resolve_channel(self, message: discord.Message) -> AnyChannel:
        """Find a message's channel, of which discord.py may know only the ID."""
        known = message.channel
        return known if isinstance(known, AnyChannel) else await self.fetch_channel(known.id)

    async def fetch_channel(self, channel_id: int) -> AnyChannel:
        """Find a channel in the cache or, as for an archived thread, ask Discord. Raises what Discord answers."""
        return self.guild.get_channel_or_thread(channel_id) or await self.guild.fetch_channel(channel_id)

    async def is_shut_out_of(self, channel: AnyChannel) -> bool:
        """Whether this is a private thread that the bot has not joined. Slash commands come from those too."""
        if not (isinstance(channel, discord.Thread) and channel.is_private()):
            return False
        try:
            await self.fetch_channel(channel.id)
        except discord.Forbidden:
            return True
        return False

    def strip_mention(self, content: str) -> str | None:
        """Return what follows a leading mention of the bot or of its own role, or None without one."""
        match, guild = _LEADING_MENTION.match(content), self.guild
        if match and int(match[1]) in (guild.me.id, guild.self_role.id if guild.self_role else None):
            return content[match.end() :]
        return None

    def parse_command(self, content: str, may_manage: bool = False) -> Invocation | None:
        """Parse a message that starts with the prefix, or with a mention and then clearly gives a command."""
        addressed = self.strip_mention(content)
        if (line := strip_prefix(content if addressed is None else addressed, self.prefix)) is not None:
            return parse_line(line, self.commands)
        return parse_addressed(addressed, self.commands, may_manage) if addressed else None

    def is_history(self, message: discord.Message) -> bool:
        """Whether a message is something a person said to other people."""
        content = message.content
        if not (is_from_a_person(message) and content.strip()):
            return False
        return self.strip_mention(content) is None and self.parse_command(content) is None

    def note_member(self, user: discord.abc.User) -> None:
        if isinstance(user, discord.Member):
            self.members[user.id] = SeenMember(user.display_name, user.display_avatar.url)

    async def look_up_members(self, user_ids: list[int], start: str) -> None:
        """Ask the gateway for these members, and for those whose names start so. It needs no members intent."""
        unknown = [user_id for user_id in user_ids if user_id not in self._looked_up]
        queries = [self.guild.query_members(user_ids=unknown, limit=len(unknown), cache=False)] if unknown else []
        if start and start not in self._looked_up:
            queries.append(self.guild.query_members(start, limit=_MOST_MEMBERS_BY_NAME, cache=False))
        self._looked_up.update(dict.fromkeys([*unknown, start]))
        with suppress(TimeoutError):  # the stored names will do
            for found in await asyncio.wait_for(asyncio.gather(*queries), _LOOK_UP_SECONDS):
                for member in found:
                    self.note_member(member)

    async def is_member(self, user_id: int) -> bool:
        """Ask Discord whether someone is here. Without the members intent, no event says that they have left."""
        try:
            self.note_member(await self.guild.fetch_member(user_id))
        except discord.HTTPException as error:
            if error.code in _NOT_A_MEMBER:
                return False
            raise Refusal("Discord would not tell me whether they are still here. Try again shortly.") from None
        return True


async def _load(scheduler: Scheduler, archive: Archive) -> None:
    await maintenance.note_presence(archive, present=True)
    if archive.path.exists():
        await scheduler.load(archive)
