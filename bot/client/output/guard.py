"""Stops a message from leaving once what it was made from has been erased or may no longer be shown.

A send can wait long inside discord.py, for a rate limit or a retry. So the check is also hooked into the HTTP
session, which every attempt passes through, by channel, webhook or interaction.
"""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

import aiohttp

from bot.archive.read.read_set import ReadSet
from bot.client.context import ChannelContext
from bot.errors import RamblebotError

_VALID_FOR_SECONDS = 0.05  # counted from the start of a check
_MOST_CHECKS = 3

_active: ContextVar["Guard | None"] = ContextVar("guard", default=None)


class Outdated(Exception):
    """The message was not sent."""


class Guard:
    """Watches over the messages of one reply. Without a read set it lets everything through."""

    def __init__(self, context: ChannelContext, read_set: ReadSet | None) -> None:
        self._context, self._read_set = context, read_set
        self._valid_until = 0.0
        self.has_sent = False

    @asynccontextmanager
    async def sending(self) -> AsyncIterator[None]:
        """Guard one send. Raises Outdated, before it or from within it."""
        self._valid_until = 0.0
        await self.check()
        token = _active.set(self)
        try:
            yield
        finally:
            _active.reset(token)

    async def check(self) -> None:
        """Raise Outdated unless the read set still holds.

        A check that itself had to wait may have missed a change, so it is made again.
        """
        for _ in range(_MOST_CHECKS):
            if self._read_set is None or self._read_set.settings is None or time.monotonic() < self._valid_until:
                return
            self._valid_until = time.monotonic() + _VALID_FOR_SECONDS
            if not await self._is_upheld(self._read_set):
                raise Outdated

    async def _is_upheld(self, read_set: ReadSet) -> bool:
        archive = self._context.session.archive
        try:
            now = self._context.refresh()
            upheld = await archive.with_view(now.audience, None, lambda view: view.still_holds(read_set), quick=True)
            if now.permissions is not now.session.permissions:
                self._valid_until = 0.0
        except RamblebotError:  # the server or its archive is out of reach, so nothing can be vouched for
            return False
        return upheld and now.may_name_channels_of(self._context)


def build_guard_trace() -> aiohttp.TraceConfig:
    """Build the client's `http_trace`, which checks the active guard before each HTTP attempt."""

    async def check(*_: object) -> None:
        if guard := _active.get():
            await guard.check()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(check)
    return trace
