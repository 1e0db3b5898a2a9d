"""Finds the channels that a manager wants stopped or erased, which may by now exist only in the archive."""

from typing import NamedTuple

from bot.archive.read.view import View
from bot.archive.tables.channels import Channel, list_channels, list_known_ids
from bot.errors import Refusal
from bot.framework.arguments.splitting import split_names
from bot.framework.formatting import format_count
from bot.framework.raw_archive import get_archive
from bot.framework.request import Request
from bot.framework.resolve.channels import find_channels, mention_channel_ids
from bot.remix.select.titles import find_channel_rows
from bot.text.mentions import MentionKind, parse_id


class ChosenChannels(NamedTuple):
    """Channels by their Discord IDs and, where the operator chose them, by their stored rows."""

    ids: list[int]
    rows: list[int]
    label: str  # how a reply names them
    everything: bool


async def choose_channels(request: Request, text: str) -> ChosenChannels:
    """Resolve names or `all`. A manager names the server's channels, and the operator the archive's."""
    everything = text.lower() == "all"
    if not request.context.on_discord:
        return await _choose_stored(request, text, everything)
    archive = get_archive(request)
    if everything:
        logged = [one.discord_id for one in await archive.read(list_channels) if one.live and one.discord_id]
        return ChosenChannels([*request.context.permissions.channels, *logged], [], "every channel", everything)
    # A mention of what is stored or learned will do, even if it is archived, hidden or deleted by now.
    known, names = await archive.read(list_known_ids) | request.settings.learned, split_names(text)
    mentioned = {name: found for name in names if (found := parse_id(name, MentionKind.CHANNEL)) and found in known}
    others = " ".join(f'"{name}"' for name in names if name not in mentioned) if mentioned else text
    live = find_channels(request, others) if others or not mentioned else []
    ids = list(dict.fromkeys([*mentioned.values(), *(info.id for info in live)]))
    return ChosenChannels(ids, [], mention_channel_ids(ids), everything)


async def _choose_stored(request: Request, name: str, everything: bool) -> ChosenChannels:
    def find(view: View) -> list[Channel]:
        rows = find_channel_rows(view, name)
        return [one for one in view.channels if everything or one.row in rows]

    if not ((found := await request.look_up(find)) or everything):
        raise Refusal(f"Name a channel of this archive, or say `all`. {request.format_command('status')} lists them.")
    # A forum has no messages of its own. Threads are left to follow their channel, should it be learned again.
    ids = set(filter(None, [parse_id(name, MentionKind.CHANNEL), *(one.discord_id for one in found)]))
    ids -= {one.discord_id for one in found if one.parent_id in ids}
    if everything:
        ids = await get_archive(request).read(list_known_ids)
    size = format_count(sum(one.messages for one in found), "message")
    label = f"{'every' if everything else 'that'} channel ({size})"
    return ChosenChannels(list(ids), [one.row for one in found], label, everything)
