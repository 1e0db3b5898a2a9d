"""How much the bot may say without being asked."""

import re
import time

from msgspec.structs import replace

from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.timing import describe_duration, parse_duration

_PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})?|[.,]\d{1,4}) ?%?", re.ASCII)
_USUAL_QUIET = "1h"


async def chatter(request: Request) -> Reply:
    context = request.context
    if request.get("share"):
        match = _PERCENT.fullmatch("0" if request.get("share").lower() == "off" else request.get("share"))
        if not match or (chosen := float(match[1].replace(",", ".")) / 100) > 1:
            raise Refusal(f"Give a share from 0% to 100%, like {request.format_command('chatter 2%')}.")
        await get_archive(request).change_settings(
            lambda s: replace(s, chatter=s.chatter | {context.channel_info.id: chosen})
        )
    settings = request.settings
    if not (share := settings.chatter.get(context.channel_info.id, context.default_chatter)):
        return Reply("I don't chime in here.")
    note = f"Not while I am being quiet, which {request.format_command('quiet off')} ends."
    return Reply(
        f"I chime in on {share * 100:g}% of the messages here.",
        note=note if settings.is_quiet else "",
    )


async def quiet(request: Request) -> Reply:
    now = int(time.time())
    seconds = (
        0
        if request.get("duration").lower() in ("off", "0")
        else parse_duration(request.get("duration") or _USUAL_QUIET)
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
        "Chime in on a share of this channel's messages",
        {"chatter 2%": "From 0%, the default, to 100%", "chatter": "Shows this channel's share"},
        chatter,
        access=Access.MANAGER,
        parameters=(Parameter("share", "From 0% to 100%"),),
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
        parameters=(Parameter("duration", "Such as 30m, 8h or 2d; or `off`"),),
    ),
)
