"""Managers set up, list and remove scheduled posts."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.archive import schedules
from bot.archive.schedules import Schedule
from bot.audience import PlaceKind
from bot.commands.declaration import Access, Command, Slot
from bot.commands.naming import find_places
from bot.commands.options import take_options
from bot.commands.parsing import parse
from bot.commands.reply import Reply
from bot.commands.request import Request
from bot.commands.scene import DiscordScene
from bot.errors import Refusal
from bot.remix.titles import channels_named
from bot.text.display import escaped
from bot.timing import parse_timing

MAX_SCHEDULES = 25


async def schedule(request: Request) -> Reply:
    archive = request.archive
    timing, rest = parse_timing(
        request.text, archive.settings.timezone, datetime.now(UTC), archive.config.min_schedule_seconds
    )
    channel, _, command = rest.partition(" ") if rest.startswith(("#", "<#")) else ("", "", rest)
    made = Schedule(timing, await _channel_id(request, channel), _checked(request, command), request.asker.person)
    if len(await archive.read(schedules.all_schedules)) >= MAX_SCHEDULES:
        raise Refusal(f"A server can have {MAX_SCHEDULES} schedules. Remove one with {request.typed('unschedule')}.")
    number = await archive.write(schedules.add, made)
    await _reload(request)
    return Reply(_described(request, number, made), note="It posts only if someone has spoken since its last post.")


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


async def _reload(request: Request) -> None:
    if request.server.scheduler:
        await request.server.scheduler.load(request.archive)


async def _channel_id(request: Request, name: str) -> int | None:
    scene = request.scene
    if not isinstance(scene, DiscordScene):
        if not name:
            return None
        ids = await request.read(
            lambda view: [
                c.discord_id for c in view.channels if c.row in channels_named(view, name) and not c.parent_id
            ]
        )
        if not ids:
            raise Refusal(f"This archive has no such channel. {request.typed('status')} lists them.")
        return ids[0]
    place = find_places(request, name)[0]
    if place.kind in (PlaceKind.CATEGORY, PlaceKind.FORUM):
        raise Refusal("I can only post in a channel or a thread.")
    if place.bot_cannot_post:
        raise Refusal(f"Give me {' and '.join(place.bot_cannot_post)} in <#{place.id}> first.")
    return place.id


def _checked(request: Request, text: str) -> str:
    """The command without its prefix. A mistake in it is refused now, not at three in the morning."""
    commands = request.server.commands
    text = text.strip('"') if text.startswith('"') else text
    parsed = parse(text.removeprefix(request.server.prefix).lstrip("!/") or "ramble", commands)
    if parsed is None or not parsed.command.schedulable or parsed.text.lower() in ("on", "off"):
        raise Refusal(f"I can schedule {', '.join(f'`{c.name}`' for c in commands.values() if c.schedulable)}.")
    if take_options(parsed.text, parsed.command.options)[1].text("tts") == "yes":
        raise Refusal("A schedule cannot use `tts:`.")
    return f"{parsed.command.name} {parsed.text}".strip()


def _described(request: Request, number: int, one: Schedule) -> str:
    scene, coming = request.scene, one.timing.next_after(datetime.now(UTC))
    command = escaped(one.command)
    when = f"{coming.astimezone(ZoneInfo(one.timing.zone)):%a %Y-%m-%d %H:%M:%S %Z}"
    if isinstance(scene, DiscordScene):
        when += f" (<t:{int(coming.timestamp())}:R>)"
        place = scene.find_place(one.channel_id or 0)
        if place is None or scene.layout.obstacle(place, scene.place):
            command = one.command.partition(" ")[0]  # its topic is that channel's business
    where = f"<#{one.channel_id}>" if one.channel_id else "no Discord channel"
    skipped = f" Last time it was skipped: {one.skipped}" if one.skipped else ""
    return f"Schedule {number}: **{command}** in {where}, `{one.timing.describe()}`. Next: {when}.{skipped}"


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
