"""Reports a backfill in one message, edited as it goes, also across a restart."""

import time
from collections import Counter
from contextlib import suppress

from msgspec.structs import replace

from bot.audience import ChannelInfo
from bot.client.login import REQUEST_FAILURES
from bot.client.session import Station
from bot.framework.formatting import counted

_EDIT_EVERY_SECONDS = 5


class Progress:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._edited_at = time.monotonic()
        self.messages: Counter[ChannelInfo] = Counter()
        self.finished: set[ChannelInfo] = set()
        self.failed: set[int] = set()

    async def start_in(self, channel_id: int) -> None:
        if self._station.archive.settings.progress:
            return
        self.messages.clear()
        self.finished.clear()
        with suppress(*REQUEST_FAILURES):
            sent = await self._station.client.get_partial_messageable(channel_id).send("Reading the history…")
            await self._station.archive.change_settings(lambda s: replace(s, progress=(channel_id, sent.id)))

    async def tick(self) -> None:
        if time.monotonic() - self._edited_at >= _EDIT_EVERY_SECONDS:
            await self._show(f"Reading the history: {self._counts()} so far. Commands work meanwhile.")

    async def finish(self) -> None:
        if self._station.archive.settings.progress:
            failed = ", ".join(f"<#{channel}>" for channel in sorted(self.failed)[:20])
            rest = f" I could not read {failed}: check my permissions there. I will try again." if failed else ""
            await self._show(f"Done: I have read {self._counts()}.{rest}")
            await self._station.archive.change_settings(lambda s: replace(s, progress=None))

    def _counts(self) -> str:
        """Even a count is only for those who may read the channel."""
        station, settings = self._station, self._station.archive.settings
        channel = station.guild.get_channel_or_thread(settings.progress[0]) if settings.progress else None
        read = self.finished.union(self.messages)
        quotable = {
            place
            for place in read
            if channel and station.layout.obstacle(place, station.place_of(channel), settings.shares) is None
        }
        messages = counted(sum(self.messages[place] for place in quotable), "message")
        places = counted(len(self.finished & quotable), "channel or thread", "channels and threads")
        return f"{messages} in {places}" + ("" if quotable == read else " (counting only what may be quoted here)")

    async def _show(self, text: str) -> None:
        self._edited_at = time.monotonic()
        if where := self._station.archive.settings.progress:
            with suppress(*REQUEST_FAILURES):  # someone may have deleted it
                channel = self._station.client.get_partial_messageable(where[0])
                await channel.get_partial_message(where[1]).edit(content=text)
