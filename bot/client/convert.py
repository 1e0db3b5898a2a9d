"""discord.py's objects as the plain records that the rest of the bot works with."""

from collections.abc import Container, Iterable

import discord

from bot.audience import ChannelInfo, ChannelType, GuildPermissions, Overwrite, Role
from bot.framework.request import Asker
from bot.records import ChannelKind, Message, Person, time_of, well_formed

AnyChannel = discord.abc.GuildChannel | discord.Thread

_TYPED_BY_PEOPLE = (discord.MessageType.default, discord.MessageType.reply)
_MEMBER_OVERWRITE = 1
_STORED_KINDS = {ChannelType.THREAD: ChannelKind.THREAD, ChannelType.PRIVATE_THREAD: ChannelKind.PRIVATE_THREAD}
_PERMISSION_NAMES = {
    "view_channel": "View Channel",
    "read_message_history": "Read Message History",
    "connect": "Connect",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
}


def read_permissions(guild: discord.Guild, spoiler_ids: Container[int]) -> GuildPermissions:
    roles = [Role(role.id, role.name, role.permissions.value, role.is_bot_managed()) for role in guild.roles]
    bots = {role.tags.bot_id for role in guild.roles if role.tags}
    exempt = frozenset(filter(None, {guild.owner_id, guild.me.id if guild.me else None, *bots}))
    infos = (describe_channel(channel, spoiler=channel.id in spoiler_ids) for channel in guild.channels)
    return GuildPermissions(guild.id, roles, infos, exempt)


def describe_channel(channel: AnyChannel, spoiler: bool = False) -> ChannelInfo:
    """Describe a channel or thread, with what the bot lacks in order to read it and post there."""
    kind = _classify(channel)
    holder = channel.parent if isinstance(channel, discord.Thread) else channel
    me = channel.guild.me
    mine = holder.permissions_for(me) if holder and me else discord.Permissions.none()
    is_thread = isinstance(channel, discord.Thread)
    reading = ["view_channel", "read_message_history", *(["connect"] if kind is ChannelType.VOICE else [])]
    # The public property builds an object with fifty flags for each overwrite, which would stall the loop.
    overwrites = () if isinstance(channel, discord.Thread) else channel._overwrites
    return ChannelInfo(
        channel.id,
        channel.name,
        kind,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else channel.category_id,
        overwrites=tuple(Overwrite(one.id, one.type == _MEMBER_OVERWRITE, one.allow, one.deny) for one in overwrites),
        nsfw=bool(getattr(holder, "nsfw", False)),
        hidden=not mine.view_channel,
        bot_lacks=_list_missing(mine, reading),
        bot_cannot_post=_list_missing(
            mine, ["view_channel", "send_messages_in_threads" if is_thread else "send_messages"]
        ),
        spoiler=spoiler,
    )


def is_from_a_person(message: discord.Message) -> bool:
    return not message.author.bot and not message.webhook_id and message.type in _TYPED_BY_PEOPLE


def convert_message(message: discord.Message, info: ChannelInfo) -> Message:
    """Turn a message from Discord into the record that an archive stores."""
    is_reply = message.type is discord.MessageType.reply  # a forward or a crosspost has a reference too
    replied_to = message.reference.message_id if is_reply and message.reference else None
    return Message(
        channel=info.name,
        author=message.author.display_name,
        content=well_formed(message.content),
        sent_at=time_of(message.id),
        id=str(message.id),
        channel_id=info.id,
        author_id=message.author.id,
        parent_id=info.parent_id if info.is_thread else None,
        kind=_STORED_KINDS.get(info.kind, ChannelKind.CHAT),
        handle=message.author.name,
        edited_at=int(message.edited_at.timestamp() * 1000) if message.edited_at else 0,
        reply_to=str(replied_to) if replied_to else None,
    )


def convert_asker(user: discord.abc.User, permissions: discord.Permissions) -> Asker:
    member = user if isinstance(user, discord.Member) else None
    return Asker(
        Person(user.display_name, user.id),
        manager=permissions.manage_guild or permissions.administrator,
        moderator=bool(member and member.guild_permissions.manage_messages),
        may_tts=permissions.send_tts_messages or permissions.administrator,
        role_ids=frozenset(role.id for role in member.roles) if member else frozenset(),
    )


def _classify(channel: AnyChannel) -> ChannelType:
    if isinstance(channel, discord.Thread):
        return ChannelType.PRIVATE_THREAD if channel.is_private() else ChannelType.THREAD
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        return ChannelType.VOICE
    if isinstance(channel, discord.ForumChannel):
        return ChannelType.FORUM
    return ChannelType.CATEGORY if isinstance(channel, discord.CategoryChannel) else ChannelType.TEXT


def _list_missing(held: discord.Permissions, needed: Iterable[str]) -> tuple[str, ...]:
    return tuple(_PERMISSION_NAMES[name] for name in needed if not getattr(held, name))
