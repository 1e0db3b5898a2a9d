"""How much the bot may say without being asked."""

import re
import time

from msgspec.structs import replace

from bot.errors import Refusal
from bot.framework.declaration import Access, Command, Slot
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.timing import describe_duration, parse_duration

_PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})?|[.,]\d{1,4}) ?%?", re.ASCII)
_USUAL_QUIET = "1h"


async def chatter(request: Request) -> Reply:
    scene = request.scene
    if request.text:
        match = _PERCENT.fullmatch("0" if request.text.lower() == "off" else request.text)
        if not match or (chosen := float(match[1].replace(",", ".")) / 100) > 1:
            raise Refusal(f"Give a share from 0% to 100%, like {request.typed('chatter 2%')}.")
        await request.archive.change_settings(lambda s: replace(s, chatter=s.chatter | {scene.key: chosen}))
    settings = request.archive.settings
    if not (share := settings.chatter.get(scene.key, scene.usual_chatter)):
        return Reply("I don't chime in here.")
    note = f"Not while I am being quiet, which {request.typed('quiet off')} ends."
    return Reply(
        f"I chime in on {share * 100:g}% of the messages here.",
        note=note if settings.quiet_until > time.time() else "",
    )


async def quiet(request: Request) -> Reply:
    seconds = 0 if request.text.lower() in ("off", "0") else parse_duration(request.text or _USUAL_QUIET)
    await request.archive.change_settings(
        lambda s: replace(s, quiet_until=int(time.time() + seconds) if seconds else 0)
    )
    if not seconds:
        return Reply("I may speak unprompted again.")
    return Reply(
        f"For {describe_duration(seconds)} I won't chime in or post schedules. {request.typed('quiet off')} ends it."
    )


COMMANDS = (
    Command(
        "chatter",
        "Chime in on a share of this channel's messages",
        {"chatter 2%": "From 0%, the default, to 100%", "chatter": "Shows this channel's share"},
        chatter,
        Access.MANAGER,
        slots=(Slot("share", "From 0% to 100%"),),
    ),
    Command(
        "quiet",
        "Say nothing unprompted for a while",
        {
            "quiet 8h": f"Silences chatter and schedules on the whole server; {_USUAL_QUIET} by default",
            "quiet off": "Ends it early",
        },
        quiet,
        Access.MANAGER,
        slots=(Slot("duration", "Such as 30m, 8h or 2d; or `off`"),),
    ),
)
