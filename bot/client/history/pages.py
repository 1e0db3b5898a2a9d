"""Reads one page of a channel's history and makes the archive agree with it."""

import asyncio
import time
from typing import NamedTuple

import discord

from bot.archive.tables import cursors
from bot.archive.write import duplicates
from bot.archive.write.changes import Delete, Save
from bot.client.convert import AnyChannel, convert_message, is_from_a_person
from bot.client.history.source import HistorySource

PAGE = 100
_PAGES_AT_ONCE = 4
_PAGES_A_SECOND = 40  # Discord allows a bot 50 requests a second, and replies need some of them
_KNOWN_AT_ONCE = 1000
_UNKNOWN_MESSAGE = 10008


class Unreadable(Exception):
    """Nothing can be concluded about this channel for now."""


class Page(NamedTuple):
    ids: list[int]  # newest first
    is_last: bool


class PageTurns:
    """Paces the reading of history in all servers together, which would otherwise take all of the event loop's time."""

    def __init__(self) -> None:
        self.requests = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._next_in_line = asyncio.Lock()
        self._next_at_seconds = 0.0

    async def wait(self) -> None:
        """Wait until another page, or another server's catching up, may be begun."""
        async with self._next_in_line:
            await asyncio.sleep(self._next_at_seconds - time.monotonic())
            self._next_at_seconds = time.monotonic() + 1 / _PAGES_A_SECOND


async def read_page(session: HistorySource, channel: AnyChannel, before: int | None, turns: PageTurns) -> Page:
    """Store what is new or edited, and delete what Discord once showed us and now leaves out."""
    if not isinstance(channel, discord.abc.Messageable):
        return Page([], is_last=True)
    archive = session.archive
    while True:
        await archive.flush()  # which also keeps a backfill from running ahead of the disk
        await turns.wait()
        # Noted first, so that a message which arrives during the request cannot look deleted.
        known = await archive.read(cursors.list_logged_ids, channel.id, before, _KNOWN_AT_ONCE)
        latest = None if before else getattr(channel, "last_message_id", None)
        async with turns.requests:
            cursor = discord.Object(before) if before else None
            messages = [message async for message in channel.history(limit=PAGE, before=cursor)]
            if not messages:
                await _confirm_empty(channel, before, {*known[:1], *known[-1:], *filter(None, [latest])})
        info = session.describe_channel(channel)
        if info.bot_lacks:
            raise Unreadable
        logged = session.logs(info)
        for message in reversed(messages):
            is_history = session.is_history(message)
            if is_history or (message.edited_at and is_from_a_person(message)):
                archive.submit(Save(convert_message(message, info), only_if_stored=not (logged and is_history)))
        ids = sorted((message.id for message in messages), reverse=True)
        covered = [snowflake for snowflake in known if not ids or snowflake >= ids[-1]]
        gone = set(covered) - set(ids)
        if ids:
            shown, up_to = {*ids, before or ids[0]}, before or max(ids[0], latest or 0)
            gone |= await archive.read(duplicates.find_deleted_imports, channel.id, shown, up_to)
        if gone:
            archive.submit(Delete(channel.id, tuple(gone)))
        if len(covered) < _KNOWN_AT_ONCE:
            return Page(ids, is_last=len(ids) < PAGE and len(covered) == len(known))


async def _confirm_empty(channel: discord.abc.Messageable, before: int | None, expected: set[int]) -> None:
    """Check an empty page, which Discord also sends without permission. Asked for one message, it tells the truth."""
    for snowflake in expected:
        if await _exists(channel, snowflake):
            raise Unreadable
    if before and not expected:
        await _exists(channel, before)


async def _exists(channel: discord.abc.Messageable, snowflake: int) -> bool:
    try:
        await channel.fetch_message(snowflake)
    except discord.HTTPException as error:
        if error.code != _UNKNOWN_MESSAGE:
            raise
        return False
    return True
