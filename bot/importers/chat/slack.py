"""Slack's workspace export: a folder a channel, a file a day."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping

from msgspec import Struct

from bot.importers import markup
from bot.importers.context import BOT, MEDIA, NOTICE, Context
from bot.importers.files import json_stream
from bot.importers.files.source import Source
from bot.records import Message

_TYPED = {None, "thread_broadcast", "me_message"}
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


def read(source: Source, context: Context) -> Iterator[Message]:
    listing = source.neighbour(1, "users.json") or source.neighbour(1, "org_users.json")
    users = context.load_once(listing, _users) if listing else {}
    channels = [
        context.load_once(file, _channels)
        for name in ("channels.json", "groups.json")
        if (file := source.neighbour(1, name))
    ]
    channel_names = ChainMap(*channels)
    channel = source.path.parent.name
    if not listing and context.options.channel:
        channel = context.options.channel
    for place, entry in json_stream.items(source, "item", _Entry):
        profile = entry.user_profile
        user = users.get(entry.user or "") or _User(
            entry.user or context.author, name=profile.name if profile else None, profile=profile
        )
        if entry.bot_id or entry.subtype == "bot_message" or user.is_bot or user.id == "USLACKBOT":
            context.skipped[BOT] += 1
        elif entry.subtype not in _TYPED:
            context.skipped[MEDIA if str(entry.subtype).startswith("file_") else NOTICE] += 1
        else:
            yield Message(
                id=str(entry.ts),
                channel=channel,
                author=user.shown,
                handle=user.name if user.name != user.shown else None,
                content=_as_discord(entry.text or "", users, channel_names),
                sent_at=context.time(source, place, entry.ts),
            )


def _users(source: Source) -> dict[str, _User]:
    return {user.id: user for _, user in json_stream.items(source, "item", _User)}


def _channels(source: Source) -> dict[str, str | None]:
    return {channel.id: channel.name for _, channel in json_stream.items(source, "item", _Channel)}


def _as_discord(text: str, users: Mapping[str, _User], channel_names: Mapping[str, str | None]) -> str:
    def resolve(found: re.Match[str]) -> str:
        target, label = found.groups("")
        sign, name = target[0], target[1:]
        if sign == "@":
            return "@" + (users[name].shown if name in users else label or name)
        if sign == "#":
            return "#" + (label or channel_names.get(name) or name)
        if sign == "!":
            return label or "@" + name.partition("^")[0]
        return label or target

    text = markup.double_marks(_REFERENCE.sub(resolve, text))
    # Slack escapes these three alone, so any other entity was typed.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
