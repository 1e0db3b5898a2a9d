"""Discord's mentions: the ID in one, and the name that it is shown as."""

import re
from collections.abc import Callable

from bot.archive.read.view import View
from bot.framework.context import Context, DiscordContext
from bot.framework.request import Request
from bot.text.display import shown_name

_MENTION = re.compile(r"<(@!?|@&|#)([1-9]\d{0,18})>")
_LARGEST_ID = (1 << 63) - 1


def user_id_in(text: str) -> int | None:
    return _id_in(text, "@", "@!")


def channel_id_in(text: str) -> int | None:
    return _id_in(text, "#")


def mention_namer(request: Request, view: View) -> Callable[[str], str]:
    scene = request.scene

    def name_of(mention: str) -> str:
        if channel_id := channel_id_in(mention):
            return "#" + shown_name(_channel_name(scene, view, channel_id), view.blocklist)
        if role_id := _id_in(mention, "@&"):
            role = scene.layout.roles.get(role_id) if isinstance(scene, DiscordContext) else None
            return "@" + shown_name(role.name.removeprefix("@") if role else "role", view.blocklist)
        if user_id := user_id_in(mention):
            known = view.person(user_id)
            return "@" + shown_name(known.name if known else scene.member_name(user_id) or "", view.blocklist)
        return "@someone"

    return name_of


def _id_in(text: str, *signs: str) -> int | None:
    mention = _MENTION.fullmatch(text)
    return int(mention[2]) if mention and mention[1] in signs and int(mention[2]) <= _LARGEST_ID else None


def _channel_name(scene: Context, view: View, channel_id: int) -> str:
    """Even a channel's name is only for those who can see the channel."""
    if isinstance(scene, DiscordContext):
        place = scene.find_place(channel_id)
        if place and scene.layout.obstacle(place, scene.place) is None:
            return place.name
    return next((channel.name for channel in view.channels if channel.discord_id == channel_id), "channel")
