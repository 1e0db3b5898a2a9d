import time

import pytest

from bot.audience import READ_HISTORY, VIEW_CHANNEL, Layout, Overwrite, Place, PlaceKind, Role
from bot.commands.catalogue import COMMANDS
from bot.commands.dispatch import dispatch
from bot.commands.parsing import parse
from bot.commands.request import Asker, Request
from bot.commands.scene import DiscordScene
from bot.records import Person

_EVERYONE, _STAFF = 1, 2
_STAFF_ONLY = (Overwrite(_EVERYONE, False, 0, VIEW_CHANNEL), Overwrite(_STAFF, False, VIEW_CHANNEL, 0))
_LAYOUT = Layout(
    _EVERYONE,
    [Role(_EVERYONE, "@everyone", VIEW_CHANNEL | READ_HISTORY), Role(_STAFF, "Staff", 0)],
    [
        Place(10, "Town", PlaceKind.CATEGORY),
        Place(11, "general", PlaceKind.TEXT, 10),
        Place(12, "rambles", PlaceKind.TEXT, 10),
        Place(13, "staff", PlaceKind.TEXT, overwrites=_STAFF_ONLY),
        Place(14, "rules", PlaceKind.TEXT, bot_lacks=("Read Message History",), bot_cannot_post=("Send Messages",)),
    ],
    frozenset(),
)


class _Channel(DiscordScene):
    def find_place(self, channel_id):
        return self.layout.places.get(channel_id)

    def learning_changed(self):
        return lambda: None

    async def is_member(self, user_id):
        return user_id != Guild.DEPARTED


class Guild:
    """Commands given in a small server: #general (11) and #rambles (12) in Town, #staff (13) and #rules (14)."""

    DEPARTED = 666

    def __init__(self, server):
        self.server, self.layout = server, _LAYOUT

    async def say(self, line, channel=11, user=7, manager=True, staff=True):
        asker = Asker(Person(f"user{user}", user), manager, role_ids=frozenset([_STAFF] if staff else []))
        request = Request(self.server, _Channel(_LAYOUT, _LAYOUT.places[channel]), asker, int(time.time() * 1000))
        return await dispatch(request, parse(line, COMMANDS))

    def logged(self):
        return {place.name for place in _LAYOUT.places.values() if self.server.archive.settings.logs(place, _LAYOUT)}


@pytest.fixture
def guild(operator):
    return Guild(operator.terminal.server)
