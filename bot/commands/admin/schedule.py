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
from bot.framework.arguments.channels import find_places
from bot.framework.arguments.options import take_options
from bot.framework.arguments.parsing import parse
from bot.framework.context import DiscordContext
from bot.framework.declaration import Access, Command, Slot
from bot.framework.formatting import series
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.remix.select.titles import find_channel_rows
from bot.text.display import escaped
from bot.timing import parse_timing

MAX_SCHEDULES = 25

_CHANNEL_FIRST = re.compile(r"(?:in )?(<?#\S+|here\b)", re.IGNORECASE)


async def schedule(request: Request) -> Reply:
    archive = request.archive
    timing, rest = await asyncio.to_thread(
        parse_timing, request.text, archive.settings.timezone, datetime.now(UTC), archive.config.min_schedule_seconds
    )
    named = _CHANNEL_FIRST.match(rest)
    channel, command = (named[1], rest[named.end() :].strip()) if named else ("here", rest)
    creator = people.key_of(request.asker.person)
    made = Schedule(timing, await _channel_id(request, channel), _checked(request, command), creator)
    if len(await archive.read(schedules.all_schedules)) >= MAX_SCHEDULES:
        raise Refusal(f"A server can have {MAX_SCHEDULES} schedules. Remove one with {request.typed('unschedule')}.")
    number = await archive.write(schedules.add, made)
    await _reload(request)
    return Reply(_described(request, number, made), note=_caveat(request, made))


async def list_schedules(request: Request) -> Reply:
    found = await request.archive.read(schedules.all_schedules)
    lines = [_described(request, number, one) for number, one in found.items()]
    return Reply("\n".join(lines) or f"There are no schedules. Try {request.typed('schedule every 6h')}.")


async def unschedule(request: Request) -> Reply:
    number = request.text.removeprefix("#")
    if not (number.isdecimal() and len(number) < 10 and await request.archive.write(schedules.remove, int(number))):
        raise Refusal(f"Give the number of a schedule, as {request.typed('schedules')} lists it.")
    await _reload(request)
    return Reply(f"Schedule {int(number)} is removed.")


def _caveat(request: Request, made: Schedule) -> str:
    if request.server.scheduler:
        return "It posts only if someone has spoken since its last post."
    if made.channel_id:
        return "A running bot takes it up within ten minutes."
    return "It has no Discord channel, so it will not be posted. Give this command on Discord."


async def _reload(request: Request) -> None:
    if request.server.scheduler:
        await request.server.scheduler.load(request.archive)


async def _channel_id(request: Request, name: str) -> int | None:
    if not isinstance(request.scene, DiscordContext):
        return None if name.lower() == "here" else await request.read(lambda view: _stored_id(request, view, name))
    place = find_places(request, name)[0]
    if place.kind in (ChannelType.CATEGORY, ChannelType.FORUM):
        raise Refusal("I can only post in a channel or a thread.")
    if place.bot_cannot_post:
        raise Refusal(f"Give me {' and '.join(place.bot_cannot_post)} in <#{place.id}> first.")
    return place.id


def _stored_id(request: Request, view: View, name: str) -> int | None:
    rows = find_channel_rows(view, name)
    for channel in view.channels:
        if channel.row in rows and not channel.parent_id:
            return channel.discord_id
    raise Refusal(f"This archive has no such channel. {request.typed('status')} lists them.")


def _checked(request: Request, text: str) -> str:
    """The command without its prefix. A mistake in it is refused now, not at three in the morning."""
    commands = request.server.commands
    text = text.strip('"') if text.startswith('"') else text
    parsed = parse(request.unprefixed(text) or "ramble", commands)
    if parsed is None or not parsed.command.schedulable:
        known = series(f"`{command.name}`" for command in commands.values() if command.schedulable)
        raise Refusal(f"After the time and any #channel, I can schedule remixes by {known}.")
    words, options = take_options(parsed.text, parsed.command.options)
    incomplete = any(slot.required for slot in parsed.command.slots) and not (words or options.many("from"))
    if incomplete or not parsed.command.taking(words).schedulable:
        raise Refusal(f"Give the whole command, like {request.typed(next(iter(parsed.command.usage)))}.")
    if options.text("tts") == "yes":
        raise Refusal("A schedule cannot use `tts:`.")
    return f"{parsed.command.name} {parsed.text}".strip()


def _described(request: Request, number: int, one: Schedule) -> str:
    scene, coming = request.scene, one.timing.next_after(datetime.now(UTC))
    blocklist, name = request.archive.settings.blocklist, one.command.partition(" ")[0]
    command = name if blocklist.blocks(one.command) else escaped(one.command)
    when = f"{coming.astimezone(ZoneInfo(one.timing.zone)):%a %Y-%m-%d %H:%M:%S %Z}"
    if isinstance(scene, DiscordContext):
        when += f" (<t:{int(coming.timestamp())}:R>)"
        place = scene.find_place(one.channel_id or 0)
        if place is None or scene.layout.obstacle(place, scene.place):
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
        Access.MANAGER,
        slots=(
            Slot("when", 'every 6h, daily 09:00 Europe/Berlin, or cron "0 9 * * 1-5"', True),
            Slot("channel", "The #channel to post in; this one by default"),
            Slot("command", "What to post; `ramble` by default"),
        ),
    ),
    Command(
        "schedules",
        "List the schedules",
        {"schedules": "With next run times, and why one was skipped"},
        list_schedules,
        Access.MANAGER,
    ),
    Command(
        "unschedule",
        "Remove a schedule",
        {"unschedule 2": "By its number"},
        unschedule,
        Access.MANAGER,
        slots=(Slot("id", "The schedule's number", True),),
    ),
)
