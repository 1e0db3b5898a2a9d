"""Keeps live posts up to date, such as a quiz round's, by giving their command again and editing them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import aiohttp
import discord

from bot.archive.tables.post_sources import PostSources
from bot.client.context import ChannelContext
from bot.client.output.guard import Guard, Outdated
from bot.client.output.posts import Origin, PostBuilder
from bot.commands.catalogue import COMMANDS
from bot.errors import RamblebotError, Refusal, log_fault
from bot.framework.dispatch import dispatch
from bot.framework.reply import Live
from bot.framework.request import Asker, Request
from bot.jobs.scheduler import PostTarget
from bot.records import Person

PAUSE_SECONDS = 1.5  # between edits, so that a burst of changes makes one
_LAST_EDITS_SECONDS = 2.5
_MOST_FAILURES = 6  # in a row; the pause doubles with each

log = logging.getLogger(__name__)


class SentPost(NamedTuple):
    """A message of the bot's, and what it takes to write it again."""

    id: int
    edit: Callable[..., Awaitable[Any]]
    origin: Origin


@dataclass(eq=False)
class _Followed:
    """A live post, and what is pending for it."""

    post: SentPost
    context: ChannelContext
    live: Live | None  # None once it is no longer followed
    is_stale: bool = False
    next_edit_at_seconds: float = 0  # on the monotonic clock
    timer: asyncio.TimerHandle | None = None
    task: asyncio.Task[None] | None = None


class LivePosts:
    """Updates each live post when it has changed or is due, until an update is no longer live."""

    def __init__(self, post_builder: PostBuilder) -> None:
        self.target: PostTarget | None = None  # finds a channel again after a reconnection
        self._post_builder = post_builder
        self._followed: set[_Followed] = set()

    def follow(self, context: ChannelContext, live: Live, post: SentPost) -> None:
        followed = _Followed(post, context, live)
        self._followed.add(followed)
        self._set_live(followed, live)
        live.watch(post.id, partial(self._mark_stale, followed))

    async def wait_for_edits(self) -> None:
        """Give the edits that are pending a moment to be made."""
        if tasks := [followed.task for followed in self._followed if followed.task]:
            await asyncio.wait(tasks, timeout=_LAST_EDITS_SECONDS)

    async def close(self) -> None:
        tasks = [followed.task for followed in self._followed if followed.task]
        for followed in list(self._followed):
            self._set_live(followed, None)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _set_live(self, followed: _Followed, live: Live | None) -> None:
        followed.live = live
        if followed.timer:
            followed.timer.cancel()
        if live:
            delay = live.due_at_seconds - time.time()
            followed.timer = asyncio.get_running_loop().call_later(delay, self._mark_stale, followed)
        else:
            self._followed.discard(followed)

    def _mark_stale(self, followed: _Followed) -> None:
        followed.is_stale = True
        if followed.live and (followed.task is None or followed.task.done()):
            followed.task = asyncio.create_task(self._catch_up(followed))

    async def _catch_up(self, followed: _Followed) -> None:
        failures = 0
        while followed.is_stale and (live := followed.live):
            await asyncio.sleep(followed.next_edit_at_seconds - time.monotonic())
            followed.is_stale = False
            try:
                followed.context = await self._refresh(followed.context)
                self._set_live(followed, await self._update(followed.context, live, followed.post))
                failures = 0
            except (discord.NotFound, discord.Forbidden):  # it is deleted, or out of reach for good
                self._set_live(followed, None)
            except (Outdated, RamblebotError, discord.HTTPException, aiohttp.ClientError, OSError):
                followed.is_stale, failures = True, failures + 1
                if failures == _MOST_FAILURES:
                    log.warning("Gave up editing a post in channel %d.", followed.context.channel_info.id)
                    self._set_live(followed, None)
            except Exception as error:
                log_fault("a live post", error)
                self._set_live(followed, None)
            followed.next_edit_at_seconds = time.monotonic() + PAUSE_SECONDS * 2**failures

    async def _refresh(self, context: ChannelContext) -> ChannelContext:
        if context.session.is_current or not self.target:
            return context.refresh()
        _, reopened = await self.target.open_channel(context.session.id, context.channel_info.id)
        assert isinstance(reopened, ChannelContext)
        return reopened

    async def _update(self, context: ChannelContext, live: Live, post: SentPost) -> Live | None:
        """Edit the post, under the same guard as any other, and return what keeps it live."""
        itself = Asker(Person("", post.id), present=False)  # so that it shares no one's cap on requests
        request = Request(context.session, context, itself, live.update, int(time.time() * 1000))
        reply = await dispatch(request, COMMANDS)
        if reply.failed:
            raise Refusal(reply.text)
        arguments = (await self._post_builder.posts(reply, post.origin))[-1].arguments()
        async with Guard(context, reply.read_set).sending():
            await post.edit(**{name: arguments.get(name) for name in ("content", "view", "allowed_mentions")})
        if reply.trace:
            context.session.archive.submit(PostSources(post.id, False, reply.trace))
        return reply.live
