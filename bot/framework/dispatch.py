"""Runs a command, however it was given. Every rule on who may ask for what, and where, is applied here."""

import logging
from collections import Counter
from dataclasses import replace

from bot.archive.read.read_set import ReadSet
from bot.archive.tables.people import key_of
from bot.errors import RamblebotError, Refusal, log_fault
from bot.framework.arguments.options import take_options
from bot.framework.arguments.parsing import Parsed, without_question_mark
from bot.framework.context import Context, DiscordContext
from bot.framework.declaration import Access
from bot.framework.formatting import series
from bot.framework.reply import Reply, Visibility, refusal
from bot.framework.request import Request

MAX_COMMAND_CHARS = 4000
MAX_IN_FLIGHT = 16

log = logging.getLogger(__name__)


async def dispatch(request: Request, parsed: Parsed) -> Reply:
    """The reply, with what it was made from and, for a remix, the means to make it afresh."""

    async def again(scene: Context) -> Reply:
        return await dispatch(replace(request, scene=scene), parsed)

    read_set, access = ReadSet(), parsed.command.access
    reply = await _answer(replace(request, read_set=read_set), parsed)
    # The report of a change must arrive, though the change itself may have altered what was read.
    acknowledges = access is Access.MANAGER or reply.visibility is Visibility.DISCREET
    if acknowledges and reply.ok and not reply.buttons:
        return reply
    return replace(reply, read_set=read_set, again=again if access is Access.REMIX else None)


async def _answer(request: Request, parsed: Parsed) -> Reply:
    memory = request.server.memory
    counted_for = _counted_for(request, parsed)
    if memory.in_flight[counted_for] >= MAX_IN_FLIGHT and request.archive.config.cooldown_seconds:
        whom = "this server" if counted_for is None else "you"
        return refusal(f"I'm already working on {MAX_IN_FLIGHT} requests for {whom}. Try again in a moment.")
    memory.in_flight[counted_for] += 1
    try:
        reply = await _run(request, parsed)
    except Refusal as reason:
        return refusal(str(reason))
    except RamblebotError as error:
        log.error("%s", error)
        return replace(refusal(str(error)), failed=True)
    except Exception as error:
        log_fault(parsed.command.name, error)
        return replace(refusal("Something went wrong on my side. The operator's log says where."), failed=True)
    finally:
        memory.in_flight -= Counter([counted_for])  # which also drops a count of zero
    if reply.trace or parsed.command.access is Access.REMIX:
        memory.last_trace[request.scene.key] = reply.trace
    return reply


def why_not_served(request: Request, parsed: Parsed) -> str | None:
    settings, scene, asker = request.archive.settings, request.scene, request.asker
    access = parsed.command.access
    if access is Access.MANAGER and not asker.manager:
        return "That command needs the Manage Server permission."
    if access in (Access.MANAGER, Access.ESSENTIAL) or not isinstance(scene, DiscordContext):
        return None
    if not settings.serves(scene.place, scene.layout):
        return f"I only remix in {series(f'<#{channel}>' for channel in sorted(settings.channels))}."
    if settings.roles and not asker.manager and not settings.roles & {*asker.role_ids, scene.layout.guild_id}:
        return f"I only remix for {series(f'<@&{role}>' for role in sorted(settings.roles))}."
    if settings.commands and parsed.command.name not in settings.commands:
        return "That command is switched off on this server."
    return None


def _counted_for(request: Request, parsed: Parsed) -> int | None:
    """Whose cap a request counts against. Consent and managing have the asker's own, which nobody else can fill."""
    access = parsed.command.access
    own = access is Access.ESSENTIAL or (access is Access.MANAGER and request.asker.manager)
    return key_of(request.asker.person) if own else None


async def _run(request: Request, parsed: Parsed) -> Reply:
    if len(parsed.text) > MAX_COMMAND_CHARS:
        raise Refusal(f"A command can have at most {MAX_COMMAND_CHARS:,} characters.")
    await request.archive.load_settings()
    if reason := why_not_served(request, parsed):
        raise Refusal(reason)
    text, options = take_options(parsed.text, parsed.command.options)
    tts = options.text("tts") == "yes"
    if tts and not request.asker.may_tts:
        raise Refusal("`tts:yes` needs the Send Text-to-Speech Messages permission in this channel.")
    text = text if parsed.command.literal else without_question_mark(text)
    reply = await parsed.command.taking(text).run(replace(request, text=text, options=options))
    return replace(reply, tts=tts)
