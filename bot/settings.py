"""What a server's managers have chosen. The operator's choices are in `config`."""

import time

from msgspec import Struct, field

from bot.audience import ChannelInfo, ChannelType, GuildPermissions
from bot.text.blocking.blocklist import Blocklist

_CLOCK_CORRECTION_SECONDS = 3600


class Settings(Struct, frozen=True, omit_defaults=True):
    """One server's settings, as its archive stores them."""

    prefix: str | None = None  # None: the operator's default. Empty: mentions and slash commands only
    timezone: str = "UTC"
    opt_in: bool = False
    persona: bool = False
    mimic_departed: bool = False
    # Where, for whom and with what the bot serves members. Empty means no restriction.
    channels: frozenset[int] = frozenset()
    roles: frozenset[int] = frozenset()
    commands: frozenset[str] = frozenset()
    learned: frozenset[int] = frozenset()
    learn_all_for: frozenset[int] = frozenset()  # roles; the server's own ID stands for @everyone
    stopped: frozenset[int] = frozenset()  # paused or unlearned
    shares: frozenset[tuple[int, int]] = frozenset()
    blocked: frozenset[str] = frozenset()
    allow_slurs: bool = False
    chaos: int | None = None  # None: the engine's default
    chatter: dict[int, float] = field(default_factory=dict)  # the share of messages that are answered, by channel
    chatter_elsewhere: float | None = None
    cooldown_seconds: float | None = None  # None: the operator's
    ignored_people: frozenset[int] = frozenset()  # keys
    ignored_starts: frozenset[str] = frozenset()  # folded; messages that start so are left out of remixes
    quiet_since_seconds: int = field(default=0, name="quiet_since")
    quiet_until_seconds: int = field(default=0, name="quiet_until")
    # The bot's own notes.
    greeted: bool = False
    rambled: bool = False  # the first ramble, which follows a backfill, has been posted
    progress: tuple[int, int] | None = None  # the channel and message that report an unfinished backfill
    removed_at_seconds: int = field(default=0, name="removed_at")  # when it found itself removed from the server

    @property
    def blocklist(self) -> Blocklist:
        """The words that are never said on this server."""
        return Blocklist(self.blocked, slurs=not self.allow_slurs)

    @property
    def is_quiet(self) -> bool:
        """Whether `!quiet` holds. One that has not begun yet was set by a clock that was ahead."""
        return self.quiet_since_seconds - _CLOCK_CORRECTION_SECONDS <= time.time() < self.quiet_until_seconds

    def get_chatter(self, channel_id: int, default: float = 0) -> float:
        """Get the share of a channel's unaddressed messages that the bot answers."""
        return self.chatter.get(channel_id, default if self.chatter_elsewhere is None else self.chatter_elsewhere)

    def logs(self, channel: ChannelInfo, permissions: GuildPermissions) -> bool:
        """Whether the bot logs a channel: by name, through its parent, or through `!learn all`."""
        if channel.id in self.stopped or channel.kind is ChannelType.CATEGORY:
            return False
        if channel.id in self.learned:
            return True
        if channel.kind is ChannelType.THREAD:
            parent = permissions.channels.get(channel.parent_id or 0)
            return parent is not None and self.logs(parent, permissions)
        return any(permissions.open_to(channel, role) for role in self.learn_all_for)

    def serves(self, channel: ChannelInfo, permissions: GuildPermissions) -> bool:
        """Whether the bot may speak in this channel, by its own name or its channel's or category's."""
        parent = permissions.channels.get(channel.parent_id or 0)
        return not self.channels or channel.id in self.channels or bool(parent and self.serves(parent, permissions))
