"""Finds writeups and channels by name, among those that a view may read."""

import re
from collections.abc import Sequence

from bot.archive.read.view import View
from bot.archive.tables.channels import Channel, is_writeup
from bot.text.tokens import fold, word_parts

_TITLED = re.compile(r"\[(.+?)\](?: about (.+))?", re.IGNORECASE)
_CHANNEL_MENTION = re.compile(r"<#(\d{1,19})>")


def split_title(topic: str) -> tuple[str, str]:
    """Split `[TITLE]` or `[TITLE] about X` into the title and the topic. Without brackets there is no title."""
    match = _TITLED.fullmatch(topic)
    return (match[1].strip(), match[2] or "") if match and match[1].strip() else ("", topic)


def find_writeups(view: View, title: str) -> frozenset[int]:
    return _match_name([*filter(is_writeup, view.channels)], title)


def find_titled(view: View, title: str) -> frozenset[int]:
    """Find the writeups with this title, or else the channel of this name."""
    return find_writeups(view, title) or find_channel_rows(view, title)


def find_channel_rows(view: View, name: str) -> frozenset[int]:
    """Find the rows of channels by mention or by name, with their threads."""
    if mention := _CHANNEL_MENTION.fullmatch(name):
        rows, ids = frozenset[int](), {int(mention[1])}
    else:
        rows = _match_name(view.channels, name)
        ids = {channel.discord_id for channel in view.channels if channel.row in rows and channel.discord_id}
    return rows | {channel.row for channel in view.channels if ids & {channel.discord_id, channel.parent_id}}


def _match_name(channels: Sequence[Channel], name: str) -> frozenset[int]:
    """Match in any case and, failing that, with any punctuation: `[Talk General]` finds #talk-general."""
    for plain in (str.split, word_parts):
        wanted = plain(fold(name))
        if rows := frozenset(one.row for one in channels if wanted and plain(fold(one.name)) == wanted):
            return rows
    return frozenset()
