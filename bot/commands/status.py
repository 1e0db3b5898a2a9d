"""What is learned and usable here and, for a manager's eyes, why the rest is not."""

from collections import Counter
from collections.abc import Hashable

from bot.archive.read.view import View
from bot.archive.tables.channels import Channel, all_channels, identify, is_writeup
from bot.audience import Obstacle, Reason
from bot.framework.arguments.channels import may_read
from bot.framework.context import DiscordContext
from bot.framework.declaration import Access, Command
from bot.framework.formatting import counted, series
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.text.display import escaped, shown_name

_MOST_LISTED = 25
_REASONS = {
    Reason.UNKNOWN: "I cannot see who may read it",
    Reason.PRIVATE_THREAD: "it is a private thread",
    Reason.AGE_RESTRICTED: "it is age-restricted and this channel is not",
    Reason.SPOILER: "it is a spoiler channel and this one is not",
    Reason.EVERYONE: "@everyone can see this channel but cannot read that one",
}


async def status(request: Request) -> Reply:
    scene = request.scene
    lines = [await request.read(_usable)]
    if not isinstance(scene, DiscordContext):
        return Reply(lines[0])
    settings = request.archive.settings
    if not settings.logs(scene.place, scene.layout):
        lines.insert(0, f"This channel is not logged. A manager can say {request.typed('learn here')}.")
    elif scene.place.bot_lacks:
        lines.insert(0, f"This channel is logged, but for its history I need {' and '.join(scene.place.bot_lacks)}.")
    else:
        lines.insert(0, "This channel is logged.")
    if settings.opt_in:
        lines.append(f"I use only the messages of people who have said {request.typed('optin')}.")
    aside = ""
    if request.asker.manager:
        aside = await request.archive.read(lambda db: _withheld(request, scene, all_channels(db)))
    return Reply("\n".join(lines), aside=aside)


def _usable(view: View) -> str:
    by_row = view.count_by_channel()
    counts: Counter[Hashable] = Counter()
    for channel in view.channels:
        counts[identify(channel)] += by_row.get(channel.row, 0)
    if not (total := counts.total()):
        return "I have no messages to remix here."
    names = {identify(channel): channel.name.removeprefix("#") for channel in view.channels if not is_writeup(channel)}
    chat = [(names[key], count) for key, count in (+counts).most_common() if key in names]
    named = [f"#{shown_name(name, view.blocklist)} ({count:,})" for name, count in chat[:_MOST_LISTED]]
    if len(chat) > _MOST_LISTED:
        named.append(counted(len(chat) - _MOST_LISTED, "more channel"))
    if writeups := len(+counts) - len(chat):
        named.append(counted(writeups, "thread or document", "threads or documents"))
    return f"I can remix {counted(total, 'message')} here, from {series(named)}."


def _withheld(request: Request, scene: DiscordContext, stored: list[Channel]) -> str:
    settings = request.archive.settings
    usable = scene.audience(settings)
    lines: dict[int, str] = {}
    unplaced = 0
    for channel in stored:
        place = scene.place_of(channel)
        if place is None:
            unplaced += 0 if usable(channel) or channel.live else channel.messages
        elif may_read(request, place) and (obstacle := scene.layout.obstacle(place, scene.place, settings.shares)):
            as_its_channel = place.is_thread and obstacle.reason is not Reason.PRIVATE_THREAD
            shown = (place.parent_id or 0) if as_its_channel else place.id
            name = scene.layout.places.get(shown, place).name
            lines[shown] = f"- #{escaped(name)}: {_explained(scene, obstacle)}."
    shown_lines = list(lines.values())[: 4 * _MOST_LISTED]
    if unplaced:
        shown_lines.append(
            f"- {counted(unplaced, 'imported message')}: I cannot find their channel, and the operator has not "
            "published them with `--public` or `--public-channel`."
        )
    if not shown_lines:
        return ""
    return "\n".join([f"Not usable in <#{scene.place.id}>:", *shown_lines, f"See {request.typed('help share')}."])


def _explained(scene: DiscordContext, obstacle: Obstacle) -> str:
    if obstacle.reason in _REASONS:
        return _REASONS[obstacle.reason]
    roles = " and ".join(f"**{escaped(scene.layout.roles[role].name)}**" for role in obstacle.roles)
    who = f"<@{obstacle.member}>" if obstacle.member else "a member"
    return f"{who}{f' with the role {roles}' if roles else ''} can see this channel but cannot read that one"


COMMANDS = (
    Command(
        "status",
        "What is learned and usable here",
        {"status": "A manager is also told, privately, what rules out the rest"},
        status,
        Access.ESSENTIAL,
    ),
)
