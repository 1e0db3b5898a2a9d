"""A channel on Discord, as commands see it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import discord

from bot.audience import ChannelInfo
from bot.client.convert import AnyChannel, place_of
from bot.client.history.sync import HistorySync
from bot.client.session import Station
from bot.errors import Refusal
from bot.framework.context import DiscordContext

_INVITATION = ("an invitation (mention me)",)


class ChannelContext(DiscordContext):
    def __init__(
        self, station: Station, channel: AnyChannel, history: HistorySync, present: frozenset[int] = frozenset()
    ) -> None:
        """`present` are members whom Discord has vouched for in this very message."""
        super().__init__(station.layout, station.place_of(channel))
        self.station, self.channel = station, channel
        self._guild, self._history, self._present = station.guild, history, present
        self._found: dict[int, ChannelInfo] = {}

    @property
    def bot_may(self) -> discord.Permissions:
        return self.channel.permissions_for(self._guild.me)

    def refreshed(self) -> "ChannelContext":
        """The same channel under the permissions of this moment."""
        if not self.station.is_current:
            raise Refusal("The server was out of my reach.")
        return ChannelContext(self.station, self.channel, self._history, self._present)

    def may_name_places_of(self, earlier: "ChannelContext") -> bool:
        """Whether the channels that an earlier scene looked up, as for a mention, are as open as they were."""
        return self.layout is earlier.layout or all(
            earlier.layout.obstacle(place, earlier.place) or not self.layout.obstacle(place, self.place)
            for place in earlier._found.values()
        )

    def shut_out(self) -> None:
        """Note that the bot has not joined this private thread, which its permissions do not show."""
        self.place = replace(self.place, bot_lacks=_INVITATION, bot_cannot_post=_INVITATION)

    def find_place(self, channel_id: int) -> ChannelInfo | None:
        if channel_id == self.place.id:
            return self.place
        thread = self._guild.get_thread(channel_id)
        if place := place_of(thread) if thread else self.layout.places.get(channel_id):
            self._found[channel_id] = place
        return place

    async def is_member(self, user_id: int) -> bool:
        return user_id in self._present or await self.station.is_member(user_id)

    def member_name(self, user_id: int) -> str | None:
        seen = self.station.members.get(user_id)
        return seen.name if seen else None

    def learning_changed(self) -> Callable[[], None]:
        self._history.review()
        return partial(self._history.start, self.place.id)
