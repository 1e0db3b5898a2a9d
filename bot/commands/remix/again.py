"""`!again`: the last remix in this channel, made afresh."""

import msgspec
from msgspec.structs import replace

from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING, Options
from bot.framework.arguments.parsing import Invocation
from bot.framework.command import Command
from bot.framework.declaration import ABOUT
from bot.framework.reply import Reply
from bot.framework.request import Request


async def again(request: Request) -> Reply:
    """Repeat this channel's last remix, with any topic or options that are given in place of its own."""
    if not (last := request.memory.last_remix.get(request.context.channel_info.id)):
        raise Refusal(f"I haven't remixed anything here lately. Try {request.format_command('ramble')}.")
    given = {
        name: value
        for name in Options.__struct_fields__
        if (value := getattr(request.options, name)) != getattr(Options(), name)
    }
    if "words" in given:
        given["min_words"] = request.options.min_words
    values = last.values | request.invocation.values
    command = request.commands[last.name]
    if not (
        msgspec.to_builtins(request.options).keys() <= {*command.options, "min_words"}
        and values.keys() <= {one.name for one in command.parameters}
    ):
        raise Refusal(f"The last remix was {request.format_command(last.name)}, which does not take that.")
    return Reply("", redirect=Invocation(last.name, values, replace(last.options, **given)))


COMMANDS = (
    Command(
        "again",
        "Make another like the last remix",
        {"again": "The same command, afresh; as a reply, that post's", "again words:8": "With a change"},
        again,
        parameters=(ABOUT,),
        options=REMIXING,
    ),
)
