"""Runs a command, however it was given. Every rule on who may ask for what, and where, is applied here."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from bot.archive.read.read_set import ReadSet
from bot.archive.tables.people import key_of
from bot.archive.write.changes import UseSpans
from bot.errors import RamblebotError, Refusal, log_fault
from bot.framework.arguments.repeating import build_again
from bot.framework.command import Command
from bot.framework.confirmation import ask_if_meant
from bot.framework.context import Context
from bot.framework.declaration import Access
from bot.framework.formatting import NEEDS_DISCORD, format_list
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply, Visibility, refuse
from bot.framework.request import Request

MAX_IN_FLIGHT = 16

log = logging.getLogger(__name__)


async def dispatch(request: Request, commands: Mapping[str, Command]) -> Reply:
    """Answer a request. The reply notes what it was made from and, for a remix, how to make it afresh."""

    async def remake(context: Context) -> Reply:
        return await dispatch(replace(request, context=context), commands)

    command, read_set = commands[request.invocation.name], ReadSet()
    reply = await _answer(replace(request, read_set=read_set), command)
    if reply.redirect:
        return await dispatch(replace(request, invocation=reply.redirect), commands)
    # The report of a change must arrive, though the change itself may have altered what was read.
    acknowledges = command.access is Access.MANAGER or reply.visibility is Visibility.DISCREET
    if acknowledges and reply.ok and not reply.buttons:
        return reply
    return replace(reply, read_set=read_set, remake=remake if command.access is Access.REMIX else None)


def why_not_served(request: Request) -> str | None:
    """Say why this asker may not give this command here, or return None if they may."""
    settings, context, asker = request.settings, request.context, request.asker
    command = request.commands[request.invocation.name]
    if command.access is Access.MANAGER and not asker.may_manage(command):
        return f"That command needs the Manage Server{' or Manage Messages' * command.for_moderators} permission."
    if command.discord_only and not context.on_discord:
        return NEEDS_DISCORD
    if command.access in (Access.MANAGER, Access.ESSENTIAL) or not context.on_discord:
        return None
    if not settings.serves(context.channel_info, context.permissions):
        return f"I only remix in {format_list(f'<#{channel}>' for channel in sorted(settings.channels))}."
    if settings.roles and not asker.manager and not settings.roles & {*asker.role_ids, context.permissions.guild_id}:
        return f"I only remix for {format_list(f'<@&{role}>' for role in sorted(settings.roles))}."
    if settings.commands and command.top_name not in {*settings.commands, "again"}:  # what it repeats is checked
        return "That command is switched off on this server."
    return None


async def _answer(request: Request, command: Command) -> Reply:
    """Run a command within the cap on requests in flight, and turn any failure into a reply."""
    memory = request.memory
    # Consent and managing count against the asker's own cap, which nobody else can fill.
    own_cap = command.access is Access.ESSENTIAL or request.asker.may_manage(command)
    counted_for = key_of(request.asker.person) if own_cap else None
    if memory.in_flight[counted_for] >= MAX_IN_FLIGHT and request.config.cooldown_seconds:
        whom = "you" if own_cap else "this server"
        return refuse(f"I'm already working on {MAX_IN_FLIGHT} requests for {whom}. Try again in a moment.")
    memory.in_flight[counted_for] += 1
    try:
        reply = await _run(request, command)
    except Refusal as reason:
        return replace(refuse(str(reason)), failed=request.invocation.confirmed)
    except RamblebotError as error:
        log.error("%s", error)
        return replace(refuse(str(error)), failed=True)
    except Exception as error:
        log_fault(command.name, error)
        return replace(refuse("Something went wrong on my side. The operator's log says where."), failed=True)
    finally:
        memory.in_flight -= Counter([counted_for])  # which also drops a count of zero
    if reply.spans and request.options.seed is None:
        get_archive(request).submit(UseSpans(reply.spans))
    if reply.again:
        memory.last_remix[request.context.channel_info.id] = reply.again
    if reply.trace or command.access is Access.REMIX:
        memory.last_trace[request.context.channel_info.id] = reply.trace
    return reply


async def _run(request: Request, command: Command) -> Reply:
    await get_archive(request).load_settings()
    if reason := why_not_served(request) or request.invocation.mistake:
        raise Refusal(reason)
    if request.options.tts and not request.asker.may_tts:
        raise Refusal("`tts:yes` needs the Send Text-to-Speech Messages permission in this channel.")
    if request.invocation.doubtful:
        return ask_if_meant(request)
    reply = await command.run(request)
    is_repeatable = command.access is Access.REMIX and (reply.trace or reply.verbatim)
    again = build_again(request.invocation, command, request.asker.person) if is_repeatable else None
    has_sources = "sources" in (request.settings.commands or request.commands)
    return replace(reply, tts=request.options.tts, again=again, has_sources=has_sources and bool(reply.trace))
