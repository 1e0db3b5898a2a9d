"""Tries a command out, as a schedule would give it, and throws the reply away."""

from copy import copy
from dataclasses import replace

from msgspec import structs

from bot.archive.read.read_set import ReadSet
from bot.audience import ChannelInfo
from bot.errors import Refusal
from bot.framework.arguments.parsing import Invocation
from bot.framework.command import Command
from bot.framework.dispatch import why_not_served
from bot.framework.memory import Memory
from bot.framework.raw_archive import get_archive
from bot.framework.request import GuildState, Request


async def try_out(request: Request, invocation: Invocation, channel: ChannelInfo) -> str | None:
    """Raise a refusal if a command cannot work in a channel.

    Where not even a plain ramble can be made yet, there is no telling, and the reason is returned instead.
    """
    context = copy(request.context)
    context.channel_info = channel
    if not invocation.options.before:  # what is said from now on will meet `after:`
        invocation = structs.replace(invocation, options=structs.replace(invocation.options, after=""))
    # With a memory of its own, so that it starts no quiz and changes no `!sources`.
    guild = GuildState(get_archive(request), request.commands, memory=Memory())
    asker = request.asker._replace(present=False)
    trial = replace(request, _guild=guild, context=context, asker=asker, invocation=invocation, read_set=ReadSet())
    if reason := why_not_served(trial):
        raise Refusal(reason)
    reason = await _find_failure(trial)
    if reason and not await _find_failure(replace(trial, invocation=Invocation("ramble"))):
        raise Refusal(reason)
    return reason


async def _find_failure(request: Request) -> str | None:
    command = request.commands[request.invocation.name]
    assert isinstance(command, Command)
    try:
        reply = await command.run(request)
    except Refusal as reason:
        return str(reason)
    return None if reply.ok else reply.text
