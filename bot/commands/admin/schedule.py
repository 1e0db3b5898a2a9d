"""Managers set up, list and remove scheduled posts."""

import asyncio
import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.archive.read.view import View
from bot.archive.tables import people, schedules
from bot.archive.tables.schedules import Schedule
from bot.audience import ChannelType
from bot.errors import Refusal
from bot.framework.arguments.parsing import find_command, parse_line, strip_question_mark
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter
from bot.framework.formatting import format_list
from bot.framework.raw_archive import get_archive, get_scheduler
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.channels import find_channels_or_categories
from bot.remix.select.titles import find_channel_rows
from bot.text.display import escaped
from bot.timing import parse_timing

MAX_SCHEDULES = 25

_CHANNEL_FIRST = re.compile(r"(?:in )?(<?#\S+|here\b)", re.IGNORECASE)


async def schedule(request: Request) -> Reply:
    archive, shortest_seconds = get_archive(request), request.config.min_schedule_seconds
    # Only the reading of the time can tell where it ends in a typed command.
    timing, rest = await asyncio.to_thread(
        parse_timing, request.get("when"), request.settings.timezone, datetime.now(UTC), shortest_seconds
    )
    named = _CHANNEL_FIRST.match(rest)
    channel = request.get("channel") or (named[1] if named else "here")
    command = request.get("command") or rest[named.end() if named else 0 :].strip()
    creator = people.key_of(request.asker.person)
    made = Schedule(timing, await _find_channel_id(request, channel), _check_command(request, command), creator)
    if len(await archive.read(schedules.all_schedules)) >= MAX_SCHEDULES:
        raise Refusal(
            f"A server can have {MAX_SCHEDULES} schedules. Remove one with {request.format_command('unschedule')}."
        )
    number = await archive.write(schedules.add, made)
    await _reload(request)
    return Reply(_describe(request, number, made), note=_describe_caveat(request, made))


async def list_schedules(request: Request) -> Reply:
    found = await get_archive(request).read(schedules.all_schedules)
    lines = [_describe(request, number, one) for number, one in found.items()]
    return Reply("\n".join(lines) or f"There are no schedules. Try {request.format_command('schedule every 6h')}.")


async def unschedule(request: Request) -> Reply:
    number = request.get("id").removeprefix("#")
    if not (
        number.isdecimal() and len(number) < 10 and await get_archive(request).write(schedules.remove, int(number))
    ):
        raise Refusal(f"Give the number of a schedule, as {request.format_command('schedules')} lists it.")
    await _reload(request)
    return Reply(f"Schedule {int(number)} is removed.")


def _describe_caveat(request: Request, made: Schedule) -> str:
    if get_scheduler(request):
        return "It posts only if someone has spoken since its last post."
    if made.channel_id:
        return "A running bot takes it up within ten minutes."
    return "It has no Discord channel, so it will not be posted. Give this command on Discord."


async def _reload(request: Request) -> None:
    if scheduler := get_scheduler(request):
        await scheduler.load(get_archive(request))


async def _find_channel_id(request: Request, name: str) -> int | None:
    if not request.context.on_discord:
        return (
            None if name.lower() == "here" else await request.look_up(lambda view: _find_stored_id(request, view, name))
        )
    info = find_channels_or_categories(request, name)[0]
    if info.kind in (ChannelType.CATEGORY, ChannelType.FORUM):
        raise Refusal("I can only post in a channel or a thread.")
    if info.bot_cannot_post:
        raise Refusal(f"Give me {' and '.join(info.bot_cannot_post)} in <#{info.id}> first.")
    return info.id


def _find_stored_id(request: Request, view: View, name: str) -> int | None:
    rows = find_channel_rows(view, name)
    for channel in view.channels:
        if channel.row in rows and not channel.parent_id:
            return channel.discord_id
    raise Refusal(f"This archive has no such channel. {request.format_command('status')} lists them.")


def _check_command(request: Request, text: str) -> str:
    """Return the command without its prefix. A mistake in it is refused now, not at three in the morning."""
    commands = request.commands
    text = text.strip('"') if text.startswith('"') else text
    line = request.strip_prefix(text) or "ramble"
    invocation, found = parse_line(line, commands), find_command(line, commands)
    if not (invocation and found and commands[invocation.name].schedulable):
        known = format_list(f"`{command.name}`" for command in commands.values() if command.schedulable)
        raise Refusal(f"After the time and any #channel, I can schedule remixes by {known}.")
    if invocation.mistake:
        raise Refusal(invocation.mistake)
    command, arguments = found
    if any(one.required for one in command.parameters) and not (invocation.values or invocation.options.people):
        raise Refusal(f"Give the whole command, like {request.format_command(next(iter(command.usage)))}.")
    if invocation.options.tts:
        raise Refusal("A schedule cannot use `tts:`.")
    return strip_question_mark(f"{command.name} {arguments}")


def _describe(request: Request, number: int, one: Schedule) -> str:
    context, coming = request.context, one.timing.next_after(datetime.now(UTC))
    blocklist, name = request.settings.blocklist, one.command.partition(" ")[0]
    command = name if blocklist.blocks(one.command) else escaped(one.command)
    when = f"{coming.astimezone(ZoneInfo(one.timing.zone)):%a %Y-%m-%d %H:%M:%S %Z}"
    if context.on_discord:
        when += f" (<t:{int(coming.timestamp())}:R>)"
        if not context.find_open_channel(one.channel_id or 0):
            command = name  # its topic is that channel's business
    where = f" in <#{one.channel_id}>" if one.channel_id else ""
    reason = "." if blocklist.blocks(one.skipped) else f": {one.skipped}"
    skipped = f" Last time it was skipped{reason}" if one.skipped else ""
    return f"Schedule {number}: **{command}**{where}, `{one.timing.describe()}`. Next: {when}.{skipped}"


COMMANDS = (
    Command(
        "schedule",
        "Post a remix on a schedule",
        {
            "schedule every 6h": "Ramble here; the units are s, m, h and d",
            "schedule daily 09:00 Europe/Berlin #rambles": "At a time of day, in another channel",
            'schedule cron "0 9 * * 1-5" tellme about coffee': "As in crontab, with any remix command",
        },
        schedule,
        access=Access.MANAGER,
        parameters=(
            Parameter("when", 'every 6h, daily 09:00 Europe/Berlin, or cron "0 9 * * 1-5"', required=True),
            Parameter("channel", "The #channel to post in; this one by default"),
            Parameter("command", "What to post; `ramble` by default"),
        ),
    ),
    Command(
        "schedules",
        "List the schedules",
        {"schedules": "With next run times, and why one was skipped"},
        list_schedules,
        access=Access.MANAGER,
    ),
    Command(
        "unschedule",
        "Remove a schedule",
        {"unschedule 2": "By its number"},
        unschedule,
        access=Access.MANAGER,
        parameters=(Parameter("id", "The schedule's number", required=True),),
    ),
)
