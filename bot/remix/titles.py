"""Finds writeups and channels by name, among those that a view may read."""

import re
from collections.abc import Sequence

from bot.archive.channels import Channel, is_writeup
from bot.archive.view import View
from bot.text.tokens import fold, word_parts

_TITLED = re.compile(r"\[(.+?)\](?: about (.+))?", re.IGNORECASE)
_CHANNEL_MENTION = re.compile(r"<#(\d{1,19})>")


def split_title(topic: str) -> tuple[str, str]:
    """`[TITLE]` or `[TITLE] about X` as the title and the topic. Without brackets there is no title."""
    match = _TITLED.fullmatch(topic)
    return (match[1].strip(), match[2] or "") if match and match[1].strip() else ("", topic)


def writeups_titled(view: View, title: str) -> frozenset[int]:
    return _named([*filter(is_writeup, view.channels)], title)


def titled(view: View, title: str) -> frozenset[int]:
    """The writeups with this title, or else the channel of this name."""
    return writeups_titled(view, title) or channels_named(view, title)


def channels_named(view: View, name: str) -> frozenset[int]:
    """By mention or by name, with their threads."""
    if mention := _CHANNEL_MENTION.fullmatch(name):
        rows, ids = frozenset[int](), {int(mention[1])}
    else:
        rows = _named(view.channels, name)
        ids = {channel.discord_id for channel in view.channels if channel.row in rows and channel.discord_id}
    return rows | {channel.row for channel in view.channels if ids & {channel.discord_id, channel.parent_id}}


def _named(channels: Sequence[Channel], name: str) -> frozenset[int]:
    """In any case and, failing that, with any punctuation: `[Talk General]` finds #talk-general."""
    for plain in (str.split, word_parts):
        wanted = plain(fold(name))
        if rows := frozenset(one.row for one in channels if wanted and plain(fold(one.name)) == wanted):
            return rows
    return frozenset()
