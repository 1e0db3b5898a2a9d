"""Who may read what: plain data in, a verdict out.

Text from a source may appear in a destination only if everyone who can view the destination can
view the source and read its history. The bot does not know who holds which role, so "everyone"
means every combination of roles, with and without each member overwrite.

Discord settles each permission on its own. A member overwrite wins; then any role that allows;
then any role that denies; then the @everyone overwrite; then the server-wide grants. So one role at
most is the reason someone can view the destination, and one at most is the reason they cannot read
the source. Dropping their other roles changes neither, which is why trying no role, one role and
two roles is exact. Sets of roles are bitmasks, so each of those tries is a few operations.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

ADMINISTRATOR = 1 << 3
VIEW_CHANNEL = 1 << 10
READ_HISTORY = 1 << 16
CONNECT = 1 << 20
MANAGE_THREADS = 1 << 34

ANYWHERE = 0
"""The target of a share that holds in every channel."""


@dataclass(frozen=True, slots=True)
class Role:
    id: int
    name: str
    permissions: int
    bot: bool = False


@dataclass(frozen=True, slots=True)
class Overwrite:
    target: int
    member: bool
    allow: int
    deny: int


class ChannelType(StrEnum):
    TEXT = auto()
    VOICE = auto()
    FORUM = auto()
    CATEGORY = auto()
    THREAD = auto()
    PRIVATE_THREAD = auto()


@dataclass(frozen=True, slots=True)
class ChannelInfo:
    """A channel, category or thread."""

    id: int
    name: str
    kind: ChannelType
    parent_id: int | None = None  # a channel's category, or a thread's channel
    overwrites: tuple[Overwrite, ...] = ()
    nsfw: bool = False
    hidden: bool = False  # the bot cannot view it, so its audience is unknown
    bot_lacks: tuple[str, ...] = ()  # permissions the bot is missing to read its history
    bot_cannot_post: tuple[str, ...] = ()  # likewise, to post
    spoiler: bool = False  # members opt in to see it; a thread has its channel's

    @property
    def is_thread(self) -> bool:
        return self.kind in (ChannelType.THREAD, ChannelType.PRIVATE_THREAD)


class Reason(StrEnum):
    UNKNOWN = auto()
    PRIVATE_THREAD = auto()
    AGE_RESTRICTED = auto()
    SPOILER = auto()
    EVERYONE = auto()  # a member with no role sees the destination but not the source
    ROLES = auto()  # so does a member with exactly `roles`
    MEMBER = auto()  # so would `member`, holding exactly `roles`


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Why a source may not be quoted, with a witness that a manager can act on."""

    reason: Reason
    roles: tuple[int, ...] = ()
    member: int | None = None


class _Gate(NamedTuple):
    """How roles decide one permission in one channel. The integers are masks of roles."""

    default: bool
    grant: int = 0
    deny: int = 0
    allow: int = 0

    def admits(self, held: int) -> bool:
        return bool(held & self.allow or (not held & self.deny and (self.default or held & self.grant)))

    def find_lone_roles(self) -> int:
        """Find the roles that get a member through when held alone."""
        return self.allow | (~self.deny & (-1 if self.default else self.grant))


_OPEN, _SHUT = _Gate(default=True), _Gate(default=False)


class _Access(NamedTuple):
    """One permission in one channel: the gate for most, and for members with an overwrite."""

    usual: _Gate
    members: dict[int, _Gate]

    def get_gate(self, member_id: int) -> _Gate:
        return self.members.get(member_id, self.usual)


class GuildPermissions:
    """A snapshot of a server's roles and channels. Build a new one when either changes.

    A channel is judged by the snapshot's copy of it; a thread need not be in the snapshot.
    `exempt` holds the owner and the bots, who are never a reason to withhold text.
    """

    def __init__(
        self, guild_id: int, roles: Iterable[Role], channels: Iterable[ChannelInfo], exempt: frozenset[int]
    ) -> None:
        self.guild_id = guild_id
        self.roles = {role.id: role for role in roles}
        self.channels = {info.id: info for info in channels}
        self._exempt = exempt
        self._role_ids = [role_id for role_id in self.roles if role_id != guild_id]
        self._bits = {role_id: 1 << index for index, role_id in enumerate(self._role_ids)}
        self._everyone = self.roles[guild_id].permissions if guild_id in self.roles else 0
        self._grants = {
            permission: self._build_mask(role.id for role in self.roles.values() if role.permissions & permission)
            for permission in (ADMINISTRATOR, VIEW_CHANNEL, READ_HISTORY, CONNECT, MANAGE_THREADS)
        }
        human = self._build_mask(role.id for role in self.roles.values() if not role.bot)
        self._ordinary = human & ~self._grants[ADMINISTRATOR]
        self._accesses: dict[tuple[int, int], _Access] = {}

    def obstacle(
        self, source: ChannelInfo, destination: ChannelInfo, shares: Collection[tuple[int, int]] = ()
    ) -> Obstacle | None:
        """Find what stops text from `source` appearing in `destination`, or return None if nothing does.

        A share is (source channel or thread, target channel, category or ANYWHERE).
        """
        origin, venue = self._find_governing(source), self._find_governing(destination)
        if origin is None or venue is None:
            return Obstacle(Reason.UNKNOWN)
        if source.id == destination.id:
            return None
        if origin.nsfw and not venue.nsfw:
            return Obstacle(Reason.AGE_RESTRICTED)
        if origin.spoiler and not venue.spoiler:
            return Obstacle(Reason.SPOILER)
        private = source.kind is ChannelType.PRIVATE_THREAD
        if shares and any(
            (shared, target) in shares
            for shared in ((source.id,) if private else (source.id, origin.id))
            for target in (ANYWHERE, destination.id, venue.id, venue.parent_id)
        ):
            return None
        if private:
            return Obstacle(Reason.PRIVATE_THREAD)
        if origin is venue or self._everyone & ADMINISTRATOR:
            return None
        return self._find_outsider(origin, venue)

    def open_to(self, info: ChannelInfo, role_id: int) -> bool:
        """Whether a member with just this role (with none, for the server's ID) can read it."""
        return info.kind is not ChannelType.PRIVATE_THREAD and self._reads(info, None, [role_id])

    def readable_by(self, info: ChannelInfo, member_id: int, role_ids: Collection[int]) -> bool:
        """Whether this person can read it. Invitations to private threads are not known."""
        return self._reads(info, member_id, role_ids)

    def _reads(self, info: ChannelInfo, member_id: int | None, role_ids: Collection[int]) -> bool:
        channel = self._find_governing(info)
        if channel is None:
            return False
        held = self._build_mask(role_ids)
        # The only exempt member who is a person is the owner.
        if member_id in self._exempt or self._everyone & ADMINISTRATOR or held & self._grants[ADMINISTRATOR]:
            return True
        needed = _list_needed_to_read(channel)
        if info.kind is ChannelType.PRIVATE_THREAD:
            needed += (MANAGE_THREADS,)
        accesses = (self._get_access(channel, permission) for permission in needed)
        return all(
            (access.usual if member_id is None else access.get_gate(member_id)).admits(held) for access in accesses
        )

    def _find_governing(self, info: ChannelInfo) -> ChannelInfo | None:
        """Find the channel whose permissions govern a channel or thread, if the bot can see them."""
        channel_id = info.parent_id if info.is_thread else info.id
        channel = None if channel_id is None else self.channels.get(channel_id)
        return None if channel is None or channel.hidden or info.hidden else channel

    def _find_outsider(self, origin: ChannelInfo, venue: ChannelInfo) -> Obstacle | None:
        """Someone who could view `venue` but not read `origin`."""
        view = self._get_access(venue, VIEW_CHANNEL)
        reads = [self._get_access(origin, permission) for permission in _list_needed_to_read(origin)]
        for read in reads:
            roles = self._find_separating_roles(view.usual, read.usual)
            if roles is not None:
                return Obstacle(Reason.ROLES if roles else Reason.EVERYONE, roles)
        for read in reads:
            for member in view.members | read.members:
                roles = self._find_separating_roles(view.get_gate(member), read.get_gate(member))
                if roles is not None:
                    return Obstacle(Reason.MEMBER, roles, member)
        return None

    def _find_separating_roles(self, view: _Gate, read: _Gate) -> tuple[int, ...] | None:
        """Find the fewest roles that pass `view` and fail `read`, or return None if no combination does."""
        if view.default and not read.default:
            return ()
        usable = self._ordinary & ~read.allow
        takers = usable & read.deny
        if not takers and read.default:
            return None
        if alone := usable & view.find_lone_roles() & ~read.find_lone_roles():
            return (self._first(alone),)
        # An allowing overwrite survives any second role; a server-wide grant, only one not denied.
        for givers, partners in ((view.allow, takers), (view.grant & ~view.deny, takers & ~view.deny)):
            if givers & usable and partners:
                return (self._first(givers & usable), self._first(partners))
        return None

    def _get_access(self, channel: ChannelInfo, permission: int) -> _Access:
        if known := self._accesses.get((channel.id, permission)):
            return known
        default, grant, deny, allow = bool(self._everyone & permission), self._grants[permission], 0, 0
        members = {}
        for overwrite in channel.overwrites:
            allowed = bool(overwrite.allow & permission)
            if not allowed and not overwrite.deny & permission:
                continue
            if overwrite.member:
                if overwrite.target not in self._exempt:
                    members[overwrite.target] = _OPEN if allowed else _SHUT
            elif overwrite.target == self.guild_id:
                default, grant = allowed, 0
            elif allowed:
                allow |= self._bits.get(overwrite.target, 0)
            else:
                deny |= self._bits.get(overwrite.target, 0)
        access = self._accesses[channel.id, permission] = _Access(_Gate(default, grant, deny, allow), members)
        return access

    def _build_mask(self, role_ids: Iterable[int]) -> int:
        return sum(self._bits.get(role_id, 0) for role_id in set(role_ids))

    def _first(self, mask: int) -> int:
        return self._role_ids[(mask & -mask).bit_length() - 1]


def _list_needed_to_read(channel: ChannelInfo) -> tuple[int, ...]:
    if channel.kind is ChannelType.VOICE:
        return (VIEW_CHANNEL, READ_HISTORY, CONNECT)
    return (VIEW_CHANNEL, READ_HISTORY)
