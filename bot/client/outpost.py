"""Pairs a server's station with its history, and makes the scenes of its channels."""

import discord

from bot.client.context import ChannelContext
from bot.client.convert import AnyChannel
from bot.client.history.sync import HistorySync
from bot.client.session import Station


class Outpost:
    """One server, for as long as its events are known to be complete."""

    def __init__(self, station: Station, history: HistorySync) -> None:
        self.station, self.history = station, history
        self.guild = station.client.get_guild(station.id)

    async def channel_of(self, message: discord.Message) -> AnyChannel:
        known = message.channel
        return known if isinstance(known, AnyChannel) else await self.station.channel(known.id)

    def scene(self, channel: AnyChannel, message: discord.Message | None = None) -> ChannelContext:
        named = (message.author, *message.mentions) if message else ()
        members = [user for user in named if isinstance(user, discord.Member)]
        for member in members:
            self.station.saw(member)
        return ChannelContext(self.station, channel, self.history, frozenset(member.id for member in members))
