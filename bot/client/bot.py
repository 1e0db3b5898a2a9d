"""The Discord client: what the bot does on each gateway event."""

import logging
import random
import sys
from typing import Any

import aiohttp
import discord

from bot.archive.archive import Archives
from bot.archive.read.withheld import Withheld
from bot.archive.tables import channels, consents, post_sources
from bot.archive.tables.people import PersonKey
from bot.archive.write.changes import Delete, Save
from bot.client import welcome
from bot.client.context import ChannelContext
from bot.client.convert import AnyChannel, convert_message, describe_channel, is_from_a_person
from bot.client.handlers import Handlers, turn_away
from bot.client.invite import build_invite_url
from bot.client.output.guard import build_guard_trace
from bot.client.registry import GuildRegistry
from bot.client.session import GuildSession
from bot.client.slash import sync
from bot.commands.catalogue import COMMANDS
from bot.config import Config
from bot.errors import RamblebotError, Refusal, log_fault
from bot.framework.arguments.parsing import strip_prefix
from bot.framework.declaration import list_top_level
from bot.jobs import maintenance

log = logging.getLogger(__name__)


class Ramblebot(discord.AutoShardedClient):
    """Routes each gateway event to the server's session, its archive or the command handlers."""

    def __init__(self, config: Config, rng: random.Random | None = None) -> None:
        super().__init__(
            intents=discord.Intents(
                guilds=True, guild_messages=True, dm_messages=True, message_content=True, moderation=True
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,  # no text in discord.py's cache
            http_trace=build_guard_trace(),
            guild_ready_timeout=0.5,
            shard_count=config.shard_count,
            shard_ids=config.shards,
        )
        self.config = config
        self.handlers = Handlers(rng or random.Random())
        self._direct_messages = welcome.DirectMessages()
        self.registry = GuildRegistry(self, Archives(config), self.handlers.delivery)

    @property
    def invite_url(self) -> str:
        return build_invite_url(self)

    async def setup_hook(self) -> None:
        self.registry.scheduler.jobs.start()
        if self.config.owns(0):
            await sync(self, list_top_level(COMMANDS))

    async def close(self) -> None:
        try:
            await self.registry.pause()  # or a scan would run into the closed HTTP session
            await super().close()
        finally:
            await self.registry.close()

    async def on_error(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        error = sys.exception()
        if isinstance(error, discord.HTTPException):
            log.warning("Discord answered HTTP %d (code %d) in %s.", error.status, error.code, event)
        elif isinstance(error, aiohttp.ClientError | OSError):
            log.warning("The connection to Discord failed in %s.", event)
        elif isinstance(error, RamblebotError):
            log.log(logging.DEBUG if isinstance(error, Refusal) else logging.ERROR, "%s", error)
        elif error:
            log_fault(event, error)

    # Servers

    async def on_shard_connect(self, shard_id: int) -> None:
        """End the shard's sessions. It has connected afresh and not resumed, so events have been missed."""
        await self.registry.leave(
            [guild_id for guild_id in self.registry.guild_ids() if self.config.shard_of(guild_id) == shard_id]
        )

    async def on_shard_ready(self, shard_id: int) -> None:
        log.info("Shard %d is ready.", shard_id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.registry.start_session(guild.id)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self.registry.leave([guild.id])

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await welcome.greet(await self.registry.enter(guild.id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.registry.leave([guild.id])
        if archive := self.registry.get_stored_archive(guild.id):
            await maintenance.maintain(archive, present=False)

    async def on_member_ban(self, guild: discord.Guild, user: discord.abc.User) -> None:
        await self._note_ban(guild, user, banned=True)

    async def on_member_unban(self, guild: discord.Guild, user: discord.abc.User) -> None:
        await self._note_ban(guild, user, banned=False)

    # Who may read what

    async def on_guild_update(self, before: discord.Guild, after: discord.Guild) -> None:
        self.registry.permissions_changed(after.id)

    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        """Follow the bot's own roles. Without the members intent, this comes for the bot alone."""
        self.registry.permissions_changed(after.guild.id)

    async def on_guild_role_create(self, role: discord.Role) -> None:
        self.registry.permissions_changed(role.guild.id)

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        self.registry.permissions_changed(role.guild.id)

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        # Not for a change of position: dragging one role moves hundreds.
        if (before.permissions, before.name) != (after.permissions, after.name):
            self.registry.permissions_changed(after.guild.id)

    async def on_guild_channel_create(self, channel: discord.abc.GuildChannel) -> None:
        self.registry.permissions_changed(channel.guild.id)

    async def on_guild_channel_update(self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> None:
        info = describe_channel(after)
        if info != describe_channel(before):
            self.registry.permissions_changed(after.guild.id)
        if before.name != after.name and not info.hidden:
            await self._rename(after.guild.id, after.id, after.name)

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        await self._rename(event.guild_id, event.thread_id, event.data["name"])

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        """Drop a thread that the bot has been taken out of, which discord.py would go on listing as readable."""
        if thread.is_private() and not thread.permissions_for(thread.guild.me).manage_threads:
            thread.guild._remove_thread(thread)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.registry.permissions_changed(channel.guild.id)
        await self.registry.erase_channel(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.registry.erase_channel(event.guild_id, event.thread_id)

    # Messages

    async def on_message(self, message: discord.Message) -> None:
        """Log a person's message or run it as a command, and talk back where the bot is addressed or chimes in."""
        if not is_from_a_person(message):
            return
        if message.guild is None:
            await self._direct_messages.answer(message)
            return
        session = await self.registry.enter(message.guild.id)
        channel = await session.resolve_channel(message)
        info = session.describe_channel(channel)
        if session.is_history(message):
            if session.logs(info):
                session.archive.submit(Save(convert_message(message, info), session.history.is_caught_up(info.id)))
        elif await self.handlers.answer_command(ChannelContext(session, channel, message), message):
            return
        if strip_prefix(message.content, session.prefix) is not None:
            return  # another bot's command
        settings = session.archive.settings
        if session.strip_mention(message.content) is not None or await self._is_for_me(session, message):
            await self.handlers.answer_talk(ChannelContext(session, channel, message), message)
        elif not settings.is_quiet and self.handlers.decide_to_chime_in(settings.get_chatter(info.id)):
            await self.handlers.chime_in(ChannelContext(session, channel, message), message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        # Link previews and pins also cause this event, without an edit time.
        if event.guild_id is None or not is_from_a_person(message) or not message.edited_at:
            return
        session = await self.registry.enter(event.guild_id)
        if session.archive.path.exists():
            info = session.describe_channel(await session.resolve_channel(message))
            stored_only = not (session.logs(info) and session.is_history(message))
            session.archive.submit(Save(convert_message(message, info), only_if_stored=stored_only))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._delete(event.guild_id, Delete(event.channel_id, (event.message_id,)))

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._delete(event.guild_id, Delete(event.channel_id, tuple(event.message_ids)))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Pass an interaction to its handler, or say why this server cannot be served."""
        guild, channel = interaction.guild, interaction.channel
        if guild is None:
            return
        if not self.registry.is_in(guild.id):  # the commands can be installed without the bot
            invitation = f"Only my commands are on this server, not I. A manager can invite me: <{self.invite_url}>"
            await turn_away(interaction, invitation)
        elif guild.unavailable:
            await turn_away(interaction, "Discord has not shown me this server yet. Try again shortly.")
        elif isinstance(channel, AnyChannel):
            session = await self.registry.enter(guild.id)
            session.note_member(interaction.user)
            context = ChannelContext(session, channel)
            is_command = interaction.type is discord.InteractionType.application_command
            if is_command and await session.is_shut_out_of(channel):
                context.shut_out()
            await self.handlers.answer_interaction(context, interaction)

    async def _is_for_me(self, session: GuildSession, message: discord.Message) -> bool:
        """Whether a message mentions the bot, or replies to it or to one of its personas."""
        replied_to = message.reference.resolved if message.reference else None
        if self.user in message.mentions or not isinstance(replied_to, discord.Message):
            return self.user in message.mentions
        if replied_to.webhook_id and session.archive.path.exists():
            sources = await session.archive.read(post_sources.find, replied_to.id)
            return bool(sources.stretches) or replied_to.application_id == self.application_id
        return replied_to.author == self.user

    def _delete(self, guild_id: int | None, delete: Delete) -> None:
        if archive := self.registry.get_stored_archive(guild_id):
            archive.submit(delete)

    async def _rename(self, guild_id: int, channel_id: int, name: str) -> None:
        if archive := self.registry.get_stored_archive(guild_id):
            await archive.write(channels.rename, channel_id, name)

    async def _note_ban(self, guild: discord.Guild, user: discord.abc.User, banned: bool) -> None:
        if archive := self.registry.get_stored_archive(guild.id):
            with archive.withholding(Withheld(people=frozenset([PersonKey(user.id)] if banned else ()))):
                await archive.write(consents.set_banned, {user.id: banned})
