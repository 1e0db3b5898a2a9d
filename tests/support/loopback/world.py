"""Servers, roles, members and channels. Each change also goes to whichever bot is connected."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count

from discord import ApplicationFlags, AuditLogAction, ChannelType, PermissionOverwrite, Permissions

from tests.support.loopback import payloads
from tests.support.loopback.gateway import Gateway
from tests.support.loopback.model import FOUNDED, Channel, Guild, Role, User, snowflake

EVERYONE_MAY = Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    embed_links=True,
    add_reactions=True,
    connect=True,
    use_application_commands=True,
)


class World:
    def __init__(self, token, content_intent):
        self.token = token
        self.content_intent = content_intent
        self.public_bot = False
        self.upload_limit = 10 << 20  # bytes a file
        self.users, self.guilds, self.channels = {}, {}, {}
        self.bot = self.add_user("ramblebot", bot=True)
        self.gateway = Gateway(self)
        self._founded = count()
        self._dms = {}

    @property
    def application_flags(self):
        return ApplicationFlags(gateway_message_content_limited=self.content_intent).value

    def add_user(self, name, **fields):
        user = User(name, **fields)
        self.users[user.id] = user
        return user

    def add_guild(self, name="Test Server", id=None):
        """A server with an `owner` and the bot in it. Successive servers fall on successive shards."""
        id = id or snowflake(FOUNDED + timedelta(milliseconds=next(self._founded)))
        everyone = Role("@everyone", Permissions(EVERYONE_MAY.value), id=id)
        bot_role = Role(self.bot.name, Permissions.none(), self.bot)
        guild = Guild(id, name, self.add_user("owner"), everyone, bot_role, [everyone, bot_role])
        guild.members = {guild.owner: [], self.bot: [bot_role]}
        self.invite_bot(guild)
        return guild

    def invite_bot(self, guild):
        self.guilds[guild.id] = guild
        self.gateway.emit(guild, "GUILD_CREATE", payloads.guild(guild, self.bot))

    def kick_bot(self, guild):
        self.gateway.emit(guild, "GUILD_DELETE", {"id": str(guild.id)})
        del self.guilds[guild.id]

    def start_outage(self, guild):
        self.gateway.emit(guild, "GUILD_DELETE", {"id": str(guild.id), "unavailable": True})
        guild.available = False

    def end_outage(self, guild):
        guild.available = True
        self.gateway.emit(guild, "GUILD_CREATE", payloads.guild(guild, self.bot) | {"unavailable": False})

    def add_role(self, guild, name, **permissions):
        role = Role(name, Permissions(**permissions))
        guild.roles.append(role)
        self._announce(guild, "GUILD_ROLE_CREATE", {"role": payloads.role(role)})
        return role

    def edit_role(self, guild, role, **permissions):
        with self._revealing(guild):
            role.permissions.update(**permissions)
            self._announce(guild, "GUILD_ROLE_UPDATE", {"role": payloads.role(role)})

    def add_member(self, guild, user, *roles):
        """`user` is a User, or the name of a new one. For a present member, this sets their roles."""
        user = self.add_user(user) if isinstance(user, str) else user
        if user is not self.bot:
            guild.members[user] = list(roles)
            return user
        with self._revealing(guild):
            guild.members[user] = [guild.bot_role, *roles]
            self._announce(guild, "GUILD_MEMBER_UPDATE", payloads.member(guild, user))
        return user

    def time_out_bot(self, guild, seconds):
        """No event comes when it ends."""
        guild.timeouts[self.bot] = datetime.now(UTC) + timedelta(seconds=seconds)
        self._announce(guild, "GUILD_MEMBER_UPDATE", payloads.member(guild, self.bot))

    def remove_bot_from_thread(self, thread):
        thread.invited.remove(self.bot)
        change = {"id": str(thread.id), "member_count": len(thread.invited), "removed_member_ids": [str(self.bot.id)]}
        self._announce(thread.guild, "THREAD_MEMBERS_UPDATE", change)

    def remove_member(self, guild, user):
        """Without the members intent, the bot is not told."""
        del guild.members[user]

    def ban(self, guild, user):
        guild.members.pop(user, None)
        guild.bans.add(user)
        self._announce_ban(guild, "GUILD_BAN_ADD", AuditLogAction.ban, user)

    def unban(self, guild, user):
        guild.bans.remove(user)
        self._announce_ban(guild, "GUILD_BAN_REMOVE", AuditLogAction.unban, user)

    def add_channel(self, guild, name, type="text", *, only=None, **fields):
        """`type` names a ChannelType. `only` lists the roles and users who, with the bot, can view it."""
        channel = Channel(guild, name, ChannelType[type], **fields)
        if only is not None:
            channel.overwrites[guild.everyone] = PermissionOverwrite(view_channel=False)
            for target in (*only, guild.bot_role):
                channel.overwrites[target] = PermissionOverwrite(view_channel=True)
        self.channels[channel.id] = channel
        guild.channels.append(channel)
        if not channel.archived_at:
            self._announce_channel(channel, "CREATE", newly_created=True)
        return channel

    def add_thread(self, parent, name, *, private=False, archived=False, invited=None):
        """The bot is in a private thread unless `invited` leaves it out."""
        return self.add_channel(
            parent.guild,
            name,
            "private_thread" if private else "public_thread",
            parent=parent,
            id=snowflake(),
            archived_at=datetime.now(UTC) if archived else None,
            invited={self.bot} if invited is None else set(invited),
        )

    def edit_channel(self, channel, **fields):
        """Change `name`, `nsfw`, `spoiler`, `parent` or a thread's `archived_at`."""
        vars(channel).update(fields)
        self._announce_channel(channel, "UPDATE")

    def overwrite(self, channel, target, **permissions):
        """Replace a role's or user's overwrite, as in `overwrite(general, muted, view_channel=False)`."""
        channel.overwrites[target] = PermissionOverwrite(**permissions)
        self._announce_channel(channel, "UPDATE")

    def delete_channel(self, channel):
        """Its threads and messages go with it, without events of their own."""
        self._announce_channel(channel, "DELETE")
        for other in list(channel.guild.channels):
            if other is channel or (other.is_thread and other.parent is channel):
                channel.guild.channels.remove(self.channels.pop(other.id))
            elif other.parent is channel:
                self.edit_channel(other, parent=None)

    def dm(self, user):
        """The channel between the bot and this user."""
        if user not in self._dms:
            channel = self._dms[user] = Channel(None, user.name, ChannelType.private, recipient=user)
            self.channels[channel.id] = channel
        return self._dms[user]

    def _announce(self, guild, event, data, intent="guilds"):
        self.gateway.emit(guild, event, data | {"guild_id": str(guild.id)}, intent)

    def _announce_ban(self, guild, event, action, user):
        guild.audit_log.append({"id": str(snowflake()), "action_type": action.value, "target_id": str(user.id)})
        granted = guild.permissions(self.bot)
        if granted.ban_members or granted.view_audit_log:
            self._announce(guild, event, {"user": payloads.user(user)}, "moderation")

    def _announce_channel(self, channel, change, **thread_fields):
        payload = payloads.channel(channel, self.bot)
        if not channel.is_thread:
            self._announce(channel.guild, f"CHANNEL_{change}", payload)
        elif channel.permissions(self.bot).view_channel:
            self._announce(channel.guild, f"THREAD_{change}", payload | thread_fields)

    @contextmanager
    def _revealing(self, guild):
        """Resend the channels that a change of roles hides from the bot or shows to it."""
        before = {channel: channel.permissions(self.bot).view_channel for channel in guild.channels}
        yield
        for channel, visible in before.items():
            if not channel.is_thread and channel.permissions(self.bot).view_channel != visible:
                self._announce_channel(channel, "UPDATE")
