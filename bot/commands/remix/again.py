"""`!again`: the last remix in this channel, made afresh."""

from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.reply import Reply
from bot.framework.request import Request


async def again(request: Request) -> Reply:
    if not (last := request.memory.last_remix.get(request.context.channel_info.id)):
        raise Refusal(f"I haven't remixed anything here lately. Try {request.format_command('ramble')}.")
    return Reply("", redirect=last)


COMMANDS = (Command("again", "Make another like the last remix", {"again": "The same command, afresh"}, again),)
