"""Shows Discord's mentions as names."""

from collections.abc import Callable

from bot.archive.read.view import View
from bot.framework.context import Context
from bot.framework.request import Request
from bot.text.display import format_name
from bot.text.mentions import MentionKind, parse_id


def make_mention_namer(request: Request, view: View) -> Callable[[str], str]:
    """Build the function that shows a mention as a name which this audience may know."""
    context = request.context

    def name_of(mention: str) -> str:
        if channel_id := parse_id(mention, MentionKind.CHANNEL):
            return "#" + format_name(_name_channel(context, view, channel_id), view.blocklist)
        if role_id := parse_id(mention, MentionKind.ROLE):
            role = context.permissions.roles.get(role_id)
            return "@" + format_name(role.name.removeprefix("@") if role else "role", view.blocklist)
        if user_id := parse_id(mention, MentionKind.USER):
            known = view.person(user_id)
            return "@" + format_name(known.name if known else context.get_member_name(user_id) or "", view.blocklist)
        return "@someone"

    return name_of


def _name_channel(context: Context, view: View, channel_id: int) -> str:
    """Name a channel, but only to those who can see it."""
    if info := context.find_open_channel(channel_id):
        return info.name
    return next((channel.name for channel in view.channels if channel.discord_id == channel_id), "channel")
