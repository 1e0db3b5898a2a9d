"""Finds writeups and channels by name, among those that a view may read."""

import re
from collections.abc import Iterable

from bot.archive.channels import Channel, is_writeup
from bot.archive.view import View
from bot.text.tokens import fold

_CHANNEL_MENTION = re.compile(r"<#(\d{1,19})>")


def writeups_titled(view: View, title: str) -> frozenset[int]:
    return _named(filter(is_writeup, view.channels), title)


def channels_named(view: View, name: str) -> frozenset[int]:
    """By mention or by name, with their threads."""
    if mention := _CHANNEL_MENTION.fullmatch(name):
        rows, ids = frozenset[int](), {int(mention[1])}
    else:
        rows = _named(view.channels, name) or _named(view.channels, name.removeprefix("#"))
        ids = {channel.discord_id for channel in view.channels if channel.row in rows and channel.discord_id}
    return rows | {channel.row for channel in view.channels if ids & {channel.discord_id, channel.parent_id}}


def _named(channels: Iterable[Channel], name: str) -> frozenset[int]:
    wanted = _plain(name)
    return frozenset(channel.row for channel in channels if _plain(channel.name) == wanted)


def _plain(name: str) -> list[str]:
    return fold(name).replace("“", '"').replace("”", '"').split()
