"""Managers set up, list and remove scheduled posts."""

import asyncio
import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.archive.read.view import View
from bot.archive.tables import people, schedules
from bot.archive.tables.schedules import Schedule
from bot.audience import ChannelInfo, ChannelType
from bot.errors import Refusal
from bot.framework.arguments.parsing import Invocation, find_command, parse_line, strip_question_mark
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter
from bot.framework.formatting import format_count, format_list
from bot.framework.raw_archive import get_archive, get_scheduler
from bot.framework.reply import Reply, Visibility
from bot.framework.request import Request
from bot.framework.resolve.channels import find_channels_or_categories
from bot.framework.services.trial import try_out
from bot.remix.select.titles import find_channel_rows
from bot.text.display import escape_markdown
from bot.timing import HOW_TO_TIME, Timing, parse_timing

MAX_SCHEDULES = 25

_TIMES = (
    "every 6h",
    "every 2-6h",
    "hourly",
    "daily 09:00",
    "weekdays 17:30",
    "weekly",
    'cron "0 9 * * 1-5"',
)
_CHANNEL_FIRST = re.compile(r"(?:in )?(<?#\S+|here\b)", re.IGNORECASE)


async def schedule(request: Request) -> Reply:
    """Store a command to be posted in a channel at set times."""
    archive, shortest_seconds = get_archive(request), request.config.min_schedule_seconds
    # Only the reading of the time can tell where it ends in a typed command.
    timing, rest = await asyncio.to_thread(
        parse_timing, request.get("when"), request.settings.timezone, datetime.now(UTC), shortest_seconds
    )
    named = _CHANNEL_FIRST.match(rest)
    channel = request.get("channel") or (named[1] if named else "here")
    rest = rest[named.end() if named else 0 :].strip()
    if rest and request.get("command"):  # or `6h on weekdays` would pass for `6h`
        raise Refusal(f"I understood the time only as far as `{timing.describe()}`. {HOW_TO_TIME}")
    command = request.get("command") or rest
    target, channel_id = await _find_target(request, channel)
    line, invocation = _check_command(request, command, timing)
    if len(await archive.read(schedules.list_schedules)) >= MAX_SCHEDULES:
        raise Refusal(
            f"A server can have {MAX_SCHEDULES} schedules. Remove one with {request.format_command('unschedule')}."
        )
    # Whether a command works in a channel tells something of that channel's text.
    is_open = target == request.context.channel_info or request.context.find_open_channel(target.id)
    visibility = Visibility.PUBLIC if is_open else Visibility.PRIVATE
    try:
        not_yet = await try_out(request, invocation, target)
    except Refusal as reason:
        problem = f"I tried that command, and it would not post, so I have not scheduled it. {reason}"
        return Reply(problem, ok=False, visibility=Visibility.DISCREET if is_open else visibility)
    made = Schedule(timing, channel_id, line, people.key_of(request.asker.person))
    number = await archive.write(schedules.add, made)
    await _reload(request)
    note = _describe_caveat(request, made) + (f" It has nothing to post yet: {not_yet}" if not_yet else "")
    return Reply(_describe(request, number, made), note=note, visibility=visibility)


async def list_schedules(request: Request) -> Reply:
    found = await get_archive(request).read(schedules.list_schedules)
    lines = [_describe(request, number, one) for number, one in found.items()]
    return Reply("\n".join(lines) or f"There are no schedules. Try {request.format_command('schedule every 6h')}.")


async def unschedule(request: Request) -> Reply:
    if request.get("id").lower() == "all":
        return await _unschedule_all(request)
    number = request.get("id").removeprefix("#")
    if not (
        number.isdecimal() and len(number) < 10 and await get_archive(request).write(schedules.remove, int(number))
    ):
        raise Refusal(f"Give the number of a schedule, as {request.format_command('schedules')} lists it, or `all`.")
    await _reload(request)
    return Reply(f"Schedule {int(number)} is removed.")


async def _unschedule_all(request: Request) -> Reply:
    """Remove every schedule, and list them, so that one removed by mistake can be typed again."""
    removed = await get_archive(request).write(schedules.remove_all)
    await _reload(request)
    if not removed:
        return Reply("There are no schedules.")
    lines = [_summarise(request, number, one) for number, one in removed.items()]
    return Reply("\n".join([f"I have removed {format_count(len(removed), 'schedule')}:", *lines]))


def _describe_caveat(request: Request, made: Schedule) -> str:
    if get_scheduler(request):
        return "It posts only if someone has spoken since its last post."
    if made.channel_id:
        return "A running bot takes it up within ten minutes."
    return "It has no Discord channel, so it will not be posted. Give this command on Discord."


async def _reload(request: Request) -> None:
    if scheduler := get_scheduler(request):
        await scheduler.load(get_archive(request))


async def _find_target(request: Request, name: str) -> tuple[ChannelInfo, int | None]:
    """Find the channel to try the command in, and the ID of the one to post in. They differ in the terminal."""
    if not request.context.on_discord:
        stored = None if name.lower() == "here" else await request.look_up(lambda v: _find_stored_id(request, v, name))
        return request.context.channel_info, stored
    info = find_channels_or_categories(request, name)[0]
    if info.kind in (ChannelType.CATEGORY, ChannelType.FORUM):
        raise Refusal("I can only post in a channel or a thread.")
    if info.bot_cannot_post:
        raise Refusal(f"Give me {' and '.join(info.bot_cannot_post)} in <#{info.id}> first.")
    return info, info.id


def _find_stored_id(request: Request, view: View, name: str) -> int | None:
    rows = find_channel_rows(view, name)
    for channel in view.channels:
        if channel.row in rows and not channel.parent_id:
            return channel.discord_id
    raise Refusal(f"This archive has no such channel. {request.format_command('status')} lists them.")


def _check_command(request: Request, text: str, timing: Timing) -> tuple[str, Invocation]:
    """Return the command without its prefix, and parsed. A mistake is refused now, not at three in the morning."""
    commands = request.commands
    text = text[1:].removesuffix('"') if text.startswith('"') else text
    line = request.strip_prefix(text) or "ramble"
    invocation, found = parse_line(line, commands), find_command(line, commands)
    if not (invocation and found and commands[invocation.name].schedulable):
        known = format_list(f"`{command.name}`" for command in commands.values() if command.schedulable)
        understood = f"I understood the time as `{timing.describe()}`."
        raise Refusal(f"{understood} After it and any #channel, I can schedule remixes by {known}.")
    if invocation.mistake:
        raise Refusal(invocation.mistake)
    command, arguments = found
    if any(one.required for one in command.parameters) and not (invocation.values or invocation.options.people):
        raise Refusal(f"Give the whole command, like {request.format_command(next(iter(command.usage)))}.")
    if invocation.options.tts:
        raise Refusal("A schedule cannot use `tts:`.")
    return strip_question_mark(f"{command.name} {arguments}"), invocation


def _summarise(request: Request, number: int, one: Schedule) -> str:
    """Say what a schedule posts, where and when. A closed channel's topic is that channel's business."""
    context = request.context
    is_closed = context.on_discord and not context.find_open_channel(one.channel_id or 0)
    is_hidden = is_closed or request.settings.blocklist.blocks(one.command)
    command = one.command.partition(" ")[0] if is_hidden else escape_markdown(one.command)
    where = f" in <#{one.channel_id}>" if one.channel_id else ""
    return f"Schedule {number}: **{command}**{where}, `{one.timing.describe()}`."


def _describe(request: Request, number: int, one: Schedule) -> str:
    coming = one.timing.next_after(datetime.now(UTC))
    when = f"{coming.astimezone(ZoneInfo(one.timing.zone)):%a %Y-%m-%d %H:%M:%S %Z}"
    if request.context.on_discord:
        when += f" (<t:{int(coming.timestamp())}:R>)"
    reason = "." if request.settings.blocklist.blocks(one.skipped) else f": {one.skipped}"
    skipped = f" Last time it was skipped{reason}" if one.skipped else ""
    return f"{_summarise(request, number, one)} Next: {when}.{skipped}"


COMMANDS = (
    Command(
        "schedule",
        "Post a remix on a schedule",
        {
            "schedule every 6h": "Ramble here; the units are s, m, h, d and w. Or say `hourly`, `daily` or `weekly`",
            "schedule every 2-6h tellme about something": "After a random gap",
            "schedule daily 09:00 Europe/Berlin #rambles mimic random": "At a time of day, in another channel",
            "schedule every monday 09:00 quiz": "On some days; also `mon, wed and fri`, `weekdays` and `weekends`",
            'schedule cron "0 9 * * 1-5" tellme about coffee': "As in crontab, with any remix command",
        },
        schedule,
        access=Access.MANAGER,
        parameters=(
            Parameter(
                "when",
                "hourly, every 2-6h, daily 09:00, every monday 09:00, weekdays 17:30",
                required=True,
                suggest=_TIMES,
            ),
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
        {"unschedule 2": "By its number", "unschedule all": "Every one; the reply lists them"},
        unschedule,
        access=Access.MANAGER,
        parameters=(Parameter("id", "The schedule's number, or `all`", required=True, suggest=("1", "all")),),
    ),
)
