"""A small server without a Discord client, for tests of commands."""

import time

from bot.audience import READ_HISTORY, VIEW_CHANNEL, ChannelInfo, ChannelType, GuildPermissions, Overwrite, Role
from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import parse_line
from bot.framework.context import Context
from bot.framework.dispatch import dispatch
from bot.framework.request import Asker, Request
from bot.records import Person

_EVERYONE, _STAFF = 1, 2
_STAFF_ONLY = (Overwrite(_EVERYONE, False, 0, VIEW_CHANNEL), Overwrite(_STAFF, False, VIEW_CHANNEL, 0))
_PERMISSIONS = GuildPermissions(
    _EVERYONE,
    [Role(_EVERYONE, "@everyone", VIEW_CHANNEL | READ_HISTORY), Role(_STAFF, "Staff", 0)],
    [
        ChannelInfo(10, "Town", ChannelType.CATEGORY),
        ChannelInfo(11, "general", ChannelType.TEXT, 10),
        ChannelInfo(12, "rambles", ChannelType.TEXT, 10),
        ChannelInfo(13, "staff", ChannelType.TEXT, overwrites=_STAFF_ONLY),
        ChannelInfo(
            14, "rules", ChannelType.TEXT, bot_lacks=("Read Message History",), bot_cannot_post=("Send Messages",)
        ),
    ],
    frozenset(),
)


class _Channel(Context):
    async def is_member(self, user_id):
        return user_id != Guild.DEPARTED


class Guild:
    """Commands given in a small server: #general (11) and #rambles (12) in Town, #staff (13) and #rules (14)."""

    DEPARTED = 666

    def __init__(self, state):
        self.state, self.archive = state, state.archive

    async def say(self, line, channel=11, user=7, manager=True, staff=True):
        """Give a command as a line, or as a button's invocation."""
        asker = Asker(Person(f"user{user}", user), manager, role_ids=frozenset([_STAFF] if staff else []))
        invocation = parse_line(line, COMMANDS) if isinstance(line, str) else line
        context = _Channel(_PERMISSIONS, _PERMISSIONS.channels[channel])
        return await dispatch(Request(self.state, context, asker, invocation, int(time.time() * 1000)), COMMANDS)

    def logged(self):
        return {info.name for info in _PERMISSIONS.channels.values() if self.archive.settings.logs(info, _PERMISSIONS)}
