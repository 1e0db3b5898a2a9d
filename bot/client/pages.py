"""Reads one page of a channel's history and makes the archive agree with it."""

import asyncio
from typing import NamedTuple

import discord

from bot.archive import cursors
from bot.archive.changes import Delete, Save
from bot.client.station import Station
from bot.client.translate import AnyChannel, record_of

PAGE = 100
_KNOWN_AT_ONCE = 1000
_UNKNOWN_MESSAGE = 10008


class Unreadable(Exception):
    """Nothing can be concluded about this channel for now."""


class Page(NamedTuple):
    ids: list[int]  # newest first
    is_last: bool


async def read_page(station: Station, channel: AnyChannel, before: int | None, turn: asyncio.Semaphore) -> Page:
    """Stores what is new or edited, and deletes what Discord once showed us and now leaves out."""
    if not isinstance(channel, discord.abc.Messageable):
        return Page([], is_last=True)
    archive = station.archive
    while True:
        # Listed first, so that a message which arrives during the request cannot look deleted.
        known = await archive.read(cursors.logged_ids, channel.id, before, _KNOWN_AT_ONCE)
        async with turn:
            cursor = discord.Object(before) if before else None
            messages = [message async for message in channel.history(limit=PAGE, before=cursor)]
        place = station.place_of(channel)
        if place.bot_lacks:  # Discord then answers with an empty page, not with an error
            raise Unreadable
        ids = sorted((message.id for message in messages), reverse=True)
        covered = [snowflake for snowflake in known if not ids or snowflake >= ids[-1]]
        if covered and not ids and not await _are_gone(channel, {covered[0], covered[-1]}):
            raise Unreadable
        place = station.place_of(channel)
        paused = not station.logs(place)
        for message in filter(station.is_history, reversed(messages)):
            archive.submit(Save(record_of(message, place), only_if_stored=paused))
        if gone := set(covered) - set(ids):
            archive.submit(Delete(channel.id, tuple(gone)))
        if len(covered) < _KNOWN_AT_ONCE:
            return Page(ids, is_last=len(ids) < PAGE and len(covered) == len(known))


async def _are_gone(channel: discord.abc.Messageable, snowflakes: set[int]) -> bool:
    """An empty page proves nothing, so ask for the messages themselves."""
    for snowflake in snowflakes:
        try:
            await channel.fetch_message(snowflake)
        except discord.HTTPException as error:
            if error.code == _UNKNOWN_MESSAGE:
                continue
        return False
    return True
