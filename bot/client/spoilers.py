"""Keeps track of the spoiler channels, whose flag discord.py drops."""

from collections.abc import Callable
from functools import partial
from typing import Any

import discord

_SPOILER_FLAG = 1 << 21

_Payload = dict[str, Any]


class SpoilerChannels:
    """Reads each raw payload before discord.py does, so no event is handled under an outdated flag."""

    def __init__(self, client: discord.Client, on_change: Callable[[int], None]) -> None:
        self.ids: set[int] = set()
        self._on_change = on_change
        parsers = client._connection.parsers
        for event in ("GUILD_CREATE", "CHANNEL_CREATE", "CHANNEL_UPDATE"):
            parsers[event] = partial(self._read, parsers[event])

    def _read(self, parse: Callable[[_Payload], None], payload: _Payload) -> None:
        """Note the flags in a payload, which is a channel or a server with its channels, and pass it on."""
        changed = {
            int(channel["id"])
            for channel in payload.get("channels", [payload])
            if bool((channel.get("flags") or 0) & _SPOILER_FLAG) != (int(channel["id"]) in self.ids)
        }
        self.ids ^= changed
        parse(payload)
        if changed:
            self._on_change(int(payload.get("guild_id") or payload["id"]))
