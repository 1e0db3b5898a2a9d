"""Slack's workspace export: a folder a channel, a file a day."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from bot.errors import UnreadableFile
from bot.importers import markup
from bot.importers.context import BOT, MEDIA, NOTICE, Context
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import Message

_TYPED = {None, "thread_broadcast", "me_message"}
_DAY_FILES = "*/????-??-??.json"
_REFERENCE = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


class _Profile(Struct):
    display_name: str | None = None
    real_name: str | None = None
    name: str | None = None


class _User(Struct):
    id: str
    name: str | None = None
    is_bot: bool | None = False
    profile: _Profile | None = None

    @property
    def shown(self) -> str:
        profile = self.profile or _Profile()
        return profile.display_name or profile.real_name or self.name or self.id


class _Channel(Struct):
    id: str
    name: str | None = None


class _Entry(Struct):
    ts: str | float
    text: str | None = None
    user: str | None = None
    subtype: str | None = None
    bot_id: str | None = None
    user_profile: _Profile | None = None
    thread_ts: str | float | None = None


class _Users(dict[str, _User]):
    """The workspace's users. Guests are not listed, and are known only from a profile on some of their messages."""

    def __init__(self, listing: Source | None, days: Iterator[Source]) -> None:
        if listing:
            self.update({user.id: user for _, user in json_stream.read_items(listing, "item", _User)})
        self._days = days
        self._guests: dict[str, _User] = {}

    def find(self, user_id: str) -> _User | None:
        """Find a member or a guest, reading no more of the export than that takes."""
        while user_id not in self and user_id not in self._guests and (day := next(self._days, None)):
            with suppress(UnreadableFile):  # reported when that file's turn comes
                for _, entry in json_stream.read_items(day, "item", _Entry):
                    if entry.user and entry.user_profile:
                        self._guests.setdefault(entry.user, _describe_author(entry, ""))
        return self.get(user_id) or self._guests.get(user_id)


def read(source: Source, context: Context) -> Iterator[Message]:
    """Read one day of a channel."""
    if listing := next(chain(source.find_nearby(1, "users.json"), source.find_nearby(1, "org_users.json")), None):
        users = context.load_once(listing, lambda file: _Users(file, file.find_nearby(0, _DAY_FILES)))
        channel = context.changeable_name = source.path.parent.name
    else:
        users, channel = _Users(None, iter([source])), context.name_channel(source.path.parent.name)
    lists = chain(source.find_nearby(1, "channels.json"), source.find_nearby(1, "groups.json"))
    channel_names = ChainMap(*(context.load_once(file, _load_channels) for file in lists))
    for place, entry in json_stream.read_items(source, "item", _Entry):
        listed = users.get(entry.user or "")
        if entry.bot_id or entry.subtype == "bot_message" or (listed and listed.is_bot) or entry.user == "USLACKBOT":
            context.skipped[BOT] += 1
            continue
        if entry.subtype not in _TYPED:
            context.skipped[MEDIA if str(entry.subtype).startswith("file_") else NOTICE] += 1
            continue
        unlisted, text = listed or _describe_author(entry, context.author), entry.text or ""
        user = (users.find(entry.user) if entry.user else None) or unlisted
        message = Message(
            id=str(entry.ts),
            channel=channel,
            author=user.shown,
            handle=user.name if user.name != user.shown else None,
            content=_convert_markup(text, users.find, channel_names),
            sent_at=context.read_time_ms(source, place, entry.ts),
            reply_to=None if entry.thread_ts in (None, entry.ts) else str(entry.thread_ts),
        )
        without_guests = _convert_markup(text, users.get, channel_names) if "<@" in text else message.content
        if (unlisted.shown, without_guests) != (message.author, message.content):
            message = replace(message, earlier_reading=replace(message, author=unlisted.shown, content=without_guests))
        yield message


def _describe_author(entry: _Entry, default: str) -> _User:
    profile = entry.user_profile
    return _User(entry.user or default, name=profile.name if profile else None, profile=profile)


def _load_channels(source: Source) -> dict[str, str | None]:
    return {channel.id: channel.name for _, channel in json_stream.read_items(source, "item", _Channel)}


def _convert_markup(text: str, find_user: Callable[[str], _User | None], channels: Mapping[str, str | None]) -> str:
    """Write Slack's mentions and links as plain text, and its styles as Discord's."""

    def resolve(found: re.Match[str]) -> str:
        target, label = found.groups("")
        sign, name = target[0], target[1:]
        if sign == "@":
            return "@" + (user.shown if (user := find_user(name)) else label or name)
        if sign == "#":
            return "#" + (label or channels.get(name) or name)
        if sign == "!":
            return label or "@" + name.partition("^")[0]
        return label or target

    text = markup.double_marks(_REFERENCE.sub(resolve, text))
    # Slack escapes these three alone, so any other entity was typed.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
