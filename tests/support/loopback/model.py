"""What the stand-in knows: users, servers, channels and messages, and Discord's permission algorithm."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count

from discord import ChannelType, PermissionOverwrite, Permissions
from discord.utils import time_snowflake

from tests.support.loopback.history import History

FOUNDED = datetime(2016, 1, 1, tzinfo=UTC)
EPHEMERAL, LOADING = 1 << 6, 1 << 7
_serial = count(1)


def snowflake(at=None):
    return time_snowflake(at or datetime.now(UTC)) + next(_serial) % (1 << 22)


def restart_ids():
    """Have the next servers, channels and users get the same IDs as in a new process."""
    global _serial
    _serial = count(1)


def _old_snowflake():
    return snowflake(FOUNDED)


@dataclass(eq=False)
class User:
    name: str
    bot: bool = False
    dms_open: bool = True
    id: int = field(default_factory=_old_snowflake)

    @property
    def mention(self):
        return f"<@{self.id}>"


@dataclass(eq=False)
class Role:
    name: str
    permissions: Permissions
    bot: User | None = None
    id: int = field(default_factory=_old_snowflake)

    @property
    def mention(self):
        return f"<@&{self.id}>"


@dataclass(eq=False)
class Guild:
    id: int
    name: str
    owner: User
    everyone: Role
    bot_role: Role
    roles: list[Role] = field(default_factory=list, repr=False)
    members: dict[User, list[Role]] = field(default_factory=dict, repr=False)
    channels: list[Channel] = field(default_factory=list, repr=False)
    bans: set[User] = field(default_factory=set, repr=False)
    audit_log: list[dict] = field(default_factory=list, repr=False)
    available: bool = True
    timeouts: dict[User, datetime] = field(default_factory=dict, repr=False)  # when each ends

    def permissions(self, user, overwrites=None):
        if user not in self.members:
            return Permissions.none()
        held, value = self.members[user], self.everyone.permissions.value
        for role in held:
            value |= role.permissions.value
        if user is self.owner or Permissions(value).administrator:
            return Permissions.all()
        for tier in ([self.everyone], held, [user]) if overwrites else ():
            pairs = [overwrites[target].pair() for target in tier if target in overwrites]
            for _, deny in pairs:
                value &= ~deny.value
            for allow, _ in pairs:
                value |= allow.value
        if user in self.timeouts and datetime.now(UTC) < self.timeouts[user]:
            value &= Permissions(view_channel=True, read_message_history=True).value
        return Permissions(value)


@dataclass(eq=False)
class Channel:
    """A channel, category or thread; or, with a `recipient` and no server, a DM."""

    guild: Guild | None = field(repr=False)
    name: str
    type: ChannelType
    parent: Channel | None = field(default=None, repr=False)
    nsfw: bool = False
    spoiler: bool = False
    archived_at: datetime | None = None
    recipient: User | None = None
    id: int = field(default_factory=_old_snowflake)
    overwrites: dict[Role | User, PermissionOverwrite] = field(default_factory=dict, repr=False)
    invited: set[User] = field(default_factory=set, repr=False)
    history: History = field(default_factory=History, repr=False)
    unread_posts: asyncio.Queue = field(default_factory=asyncio.Queue, repr=False)

    @property
    def mention(self):
        return f"<#{self.id}>"

    @property
    def is_thread(self):
        return self.type in (ChannelType.public_thread, ChannelType.private_thread)

    def permissions(self, user):
        if self.guild is None:
            return Permissions.all()
        granted = self.guild.permissions(user, (self.parent if self.is_thread else self).overwrites)
        shut_out = self.type is ChannelType.private_thread and user not in self.invited
        if not granted.view_channel or (shut_out and not granted.manage_threads):
            return Permissions.none()
        return granted


@dataclass(eq=False)
class Message:
    channel: Channel
    author: User
    content: str = ""
    id: int = field(default_factory=snowflake)
    edited_at: datetime | None = None
    reply_to: Message | None = field(default=None, repr=False)
    flags: int = 0
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    sent: dict = field(default_factory=dict, repr=False)  # the JSON that the bot sent, with its edits
    extra: dict = field(default_factory=dict, repr=False)  # raw payload fields, such as `webhook_id`
    deleted: bool = False

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def buttons(self):
        """Each button's custom ID, by label."""
        parts = (part for row in self.sent.get("components") or () for part in row["components"])
        return {part.get("label"): part["custom_id"] for part in parts if "custom_id" in part}
