"""The channels, categories and roles that a manager names."""

from collections.abc import Iterable

from bot.audience import ChannelInfo, ChannelType
from bot.errors import Refusal
from bot.framework.arguments.splitting import split_names
from bot.framework.formatting import format_list
from bot.framework.request import Request
from bot.text.mentions import MentionKind, parse_id
from bot.text.tokens import fold

MAX_CHANNELS = 50
_MOST_LISTED = 40


def find_channels_or_categories(request: Request, text: str) -> list[ChannelInfo]:
    """Find the channels and categories that a manager names, each of which they must be able to read."""
    context = request.context
    names = [text] if not text or _find_named(request, text) else split_names(text)
    if len(names) > MAX_CHANNELS:
        raise Refusal(f"Name at most {MAX_CHANNELS} channels at a time.")
    channels: list[ChannelInfo] = []
    for name in names:
        found = _find_named(request, name) if name else [context.channel_info]
        found = drop_categories(found) or found
        if len(found) != 1:
            problem = (
                "More than one channel has that name" if found else "I can't find that among the channels you can read"
            )
            raise Refusal(f"{problem}. Mention it like #general, name a category, or say `here`.")
        channels += found
    return channels


def find_channels(request: Request, text: str) -> list[ChannelInfo]:
    """Find channels. A category stands for those in it now, so that a ticket opened there later is not included."""
    permissions = request.context.permissions
    named = find_channels_or_categories(request, text)
    categories = {channel.id for channel in named if channel.kind is ChannelType.CATEGORY}
    inside = [
        channel
        for channel in permissions.channels.values()
        if channel.parent_id in categories and may_read(request, channel)
    ]
    if channels := list(dict.fromkeys(drop_categories([*named, *inside]))):
        return channels
    raise Refusal("That category has no channel that you can read.")


def drop_categories(channels: Iterable[ChannelInfo]) -> list[ChannelInfo]:
    return [channel for channel in channels if channel.kind is not ChannelType.CATEGORY]


def may_read(request: Request, channel: ChannelInfo) -> bool:
    """Whether the asker can read a channel."""
    context, asker = request.context, request.asker
    in_it = channel.id == context.channel_info.id and channel.kind is ChannelType.PRIVATE_THREAD
    return in_it or context.permissions.readable_by(channel, asker.person.id or 0, asker.role_ids)


def find_roles(request: Request, text: str) -> list[int]:
    """Find the IDs of roles, by mention or name."""
    permissions = request.context.permissions
    known = {fold(role.name).removeprefix("@"): role.id for role in permissions.roles.values()}
    known |= {f"<@&{role_id}>": role_id for role_id in permissions.roles}
    names = [text] if fold(text).removeprefix("@") in known else split_names(text)
    found = [known.get(fold(name).removeprefix("@")) for name in names]
    if not found or None in found:
        raise Refusal("I can't find that role. Mention it, or give its exact name.")
    return list(filter(None, found))


def mention_channels(channels: list[ChannelInfo]) -> str:
    return mention_channel_ids([channel.id for channel in channels])


def mention_channel_ids(ids: list[int]) -> str:
    """List channels as mentions, which Discord shows only to those who can see the channel."""
    shown = [f"<#{channel_id}>" for channel_id in ids[:_MOST_LISTED]]
    if len(ids) > _MOST_LISTED:
        shown.append(f"{len(ids) - _MOST_LISTED} more")
    return format_list(shown or ["no channel yet"])


def _find_named(request: Request, name: str) -> list[ChannelInfo]:
    context = request.context
    if name.lower() == "here":
        return [context.channel_info]
    if channel_id := parse_id(name, MentionKind.CHANNEL):
        found = list(filter(None, [context.find_channel(channel_id)]))
    else:
        wanted = fold(name).strip('"').removeprefix("#")
        found = [channel for channel in context.permissions.channels.values() if fold(channel.name) == wanted]
    return [channel for channel in found if channel.kind is ChannelType.CATEGORY or may_read(request, channel)]
