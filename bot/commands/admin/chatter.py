"""How much the bot may say without being asked."""

import re
import time

from msgspec.structs import replace

from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter
from bot.framework.formatting import NEEDS_DISCORD
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.channels import find_channels, mention_channels
from bot.timing import describe_duration, parse_duration

_SHARE = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})?|[.,]\d{1,4}) ?%?|off", re.ASCII | re.IGNORECASE)
_SHARE_AT_AN_END = re.compile(rf"^(?:{_SHARE.pattern})(?= |$)| (?:{_SHARE.pattern})$", _SHARE.flags)
_USUAL_QUIET = "1h"


async def chatter(request: Request) -> Reply:
    """Set or show the share of messages that the bot answers unprompted."""
    context, named = request.context, request.get("channel")
    everywhere = named.lower() == "all"
    if named and not (everywhere or context.on_discord):
        raise Refusal(NEEDS_DISCORD)
    channels = find_channels(request, named) if named and not everywhere else [context.channel_info]
    if request.get("share"):
        chosen = _parse_share(request)
        if everywhere:
            await get_archive(request).change_settings(lambda s: replace(s, chatter={}, chatter_elsewhere=chosen))
        else:
            shares = {channel.id: chosen for channel in channels}
            await get_archive(request).change_settings(lambda s: replace(s, chatter=s.chatter | shares))
    settings = request.settings
    where = "everywhere" if everywhere else f"in {mention_channels(channels)}" if named else "here"
    if everywhere and settings.chatter:
        where = "in channels without a share of their own"
    if not (share := settings.get_chatter(-1 if everywhere else channels[0].id, context.default_chatter)):
        return Reply(f"I don't chime in {where.replace('everywhere', 'anywhere')}.")
    note = f"Not while I am being quiet, which {request.format_command('quiet off')} ends."
    return Reply(f"I chime in on {share * 100:g}% of the messages {where}.", note=note if settings.is_quiet else "")


def _parse_share(request: Request) -> float:
    match = _SHARE.fullmatch(request.get("share"))
    if not match or (share := float((match[1] or "0").replace(",", ".")) / 100) > 1:
        raise Refusal(f"Give a share from 0% to 100%, like {request.format_command('chatter 2%')}.")
    return share


def _split(text: str) -> dict[str, str]:
    """Take the share from either end. The rest names channels; alone, only with a `#`."""
    if not (share := _SHARE_AT_AN_END.search(text)):
        return {"channel" if re.match(r"(?i)<?#|all$|here$", text) else "share": text}
    rest = (text[: share.start()] + text[share.end() :]).strip()
    return {"share": share[0].strip(), "channel": re.sub("(?i)^in ", "", rest)}


async def quiet(request: Request) -> Reply:
    """Silence chatter and schedules for a while, or end that."""
    now = int(time.time())
    seconds = (
        0
        if request.get("duration").lower() in ("off", "0")
        else parse_duration(re.sub("(?i)^for ", "", request.get("duration")) or _USUAL_QUIET)
    )
    await get_archive(request).change_settings(
        lambda s: replace(s, quiet_since_seconds=now, quiet_until_seconds=now + int(seconds))
    )
    if not seconds:
        return Reply("I may speak unprompted again.")
    return Reply(
        f"For {describe_duration(seconds)} I won't chime in or post schedules. "
        f"{request.format_command('quiet off')} ends it."
    )


COMMANDS = (
    Command(
        "chatter",
        "Chime in on a share of the messages",
        {
            "chatter 2%": "Here; from 0%, the default, to 100%",
            "chatter 2% #lounge": "In those channels, or in `all`",
            "chatter": "Shows this channel's share",
        },
        chatter,
        access=Access.MANAGER,
        parameters=(
            Parameter("share", "From 0% to 100%", suggest=("2%", "10%", "off")),
            Parameter("channel", "#channels, a category or `all`; this one by default"),
        ),
        split=_split,
    ),
    Command(
        "quiet",
        "Say nothing unprompted for a while",
        {
            "quiet 8h": f"Silences chatter and schedules on the whole server; {_USUAL_QUIET} by default",
            "quiet off": "Ends it early",
        },
        quiet,
        access=Access.MANAGER,
        parameters=(Parameter("duration", "Such as 30m, 8h or 2d; or `off`", suggest=("1h", "8h", "off")),),
        for_moderators=True,
    ),
)
