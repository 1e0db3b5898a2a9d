"""Reports a backfill in one message, edited as it goes, also across a restart."""

import time
from collections import Counter
from contextlib import suppress

from msgspec.structs import replace

from bot.audience import ChannelInfo
from bot.client.history.source import HistorySource
from bot.client.login import REQUEST_FAILURES
from bot.framework.formatting import format_count

_EDIT_EVERY_SECONDS = 5


class Progress:
    """Counts what a backfill has read, and keeps its report up to date."""

    def __init__(self, session: HistorySource) -> None:
        self._session = session
        self._edited_at = time.monotonic()
        self.messages: Counter[ChannelInfo] = Counter()
        self.finished: set[ChannelInfo] = set()
        self.failed: set[int] = set()

    async def start_in(self, channel_id: int) -> None:
        if self._session.archive.settings.progress:
            return
        self.messages.clear()
        self.finished.clear()
        with suppress(*REQUEST_FAILURES):
            sent = await self._session.client.get_partial_messageable(channel_id).send("Reading the history…")
            await self._session.archive.change_settings(lambda s: replace(s, progress=(channel_id, sent.id)))

    async def tick(self) -> None:
        if time.monotonic() - self._edited_at >= _EDIT_EVERY_SECONDS:
            await self._show(f"Reading the history: {self._describe_counts()} so far. Commands work meanwhile.")

    async def finish(self) -> None:
        if self._session.archive.settings.progress:
            failed = ", ".join(f"<#{channel}>" for channel in sorted(self.failed)[:20])
            rest = f" I could not read {failed}: check my permissions there. I will try again." if failed else ""
            await self._show(f"Done: I have read {self._describe_counts()}.{rest}")
            await self._session.archive.change_settings(lambda s: replace(s, progress=None))

    def _describe_counts(self) -> str:
        """Count what has been read, but only of channels that may be quoted where the report is."""
        session, settings = self._session, self._session.archive.settings
        channel = session.guild.get_channel_or_thread(settings.progress[0]) if settings.progress else None
        read = self.finished.union(self.messages)
        quotable = {
            info
            for info in read
            if channel
            and session.permissions.obstacle(info, session.describe_channel(channel), settings.shares) is None
        }
        messages = format_count(sum(self.messages[info] for info in quotable), "message")
        infos = format_count(len(self.finished & quotable), "channel or thread", "channels and threads")
        return f"{messages} in {infos}" + ("" if quotable == read else " (counting only what may be quoted here)")

    async def _show(self, text: str) -> None:
        self._edited_at = time.monotonic()
        if where := self._session.archive.settings.progress:
            with suppress(*REQUEST_FAILURES):  # someone may have deleted it
                channel = self._session.client.get_partial_messageable(where[0])
                await channel.get_partial_message(where[1]).edit(content=text)
