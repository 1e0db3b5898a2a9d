"""What is learned and usable here and, for a manager's eyes, why the rest is not."""

from collections import Counter
from collections.abc import Hashable

from bot.archive.read.view import View
from bot.archive.tables.channels import Channel, identify, is_writeup, list_channels
from bot.audience import Obstacle, Reason
from bot.critic import get_critic
from bot.framework.command import Command
from bot.framework.context import Context
from bot.framework.declaration import Access
from bot.framework.formatting import format_count, format_list
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.channels import may_read
from bot.text.display import escape_markdown, format_name

_MOST_LISTED = 25
_REASONS = {
    Reason.UNKNOWN: "I cannot see who may read it",
    Reason.PRIVATE_THREAD: "it is a private thread",
    Reason.AGE_RESTRICTED: "it is age-restricted and this channel is not",
    Reason.SPOILER: "it is a spoiler channel and this one is not",
    Reason.EVERYONE: "@everyone can see this channel but cannot read that one",
}


async def status(request: Request) -> Reply:
    """Say what is logged and usable here, and tell a manager privately why the rest is not."""
    context, settings = request.context, request.settings
    critic = f"The critic is {(await get_critic(request.config.critic_folder)).description}."
    lines = [await request.look_up(_describe_usable)]
    if context.on_discord:
        lines.insert(0, _describe_logging(request))
    if settings.opt_in:
        lines.append(f"I use only the messages of people who have said {request.format_command('optin')}.")
    aside = ""
    if request.asker.manager:
        aside = await get_archive(request).read(lambda db: _describe_withheld(request, context, list_channels(db)))
    return Reply("\n".join(lines), aside=aside, note=critic)


def _describe_logging(request: Request) -> str:
    here = request.context.channel_info
    if not request.settings.logs(here, request.context.permissions):
        return f"This channel is not logged. A manager can say {request.format_command('learn here')}."
    if here.bot_lacks:
        return f"This channel is logged, but for its history I need {' and '.join(here.bot_lacks)}."
    return "This channel is logged."


def _describe_usable(view: View) -> str:
    by_row = view.count_by_channel()
    counts: Counter[Hashable] = Counter()
    for channel in view.channels:
        counts[identify(channel)] += by_row.get(channel.row, 0)
    if not (total := counts.total()):
        return "I have no messages to remix here."
    names = {identify(channel): channel.name.removeprefix("#") for channel in view.channels if not is_writeup(channel)}
    chat = [(names[key], count) for key, count in (+counts).most_common() if key in names]
    named = [f"#{format_name(name, view.blocklist)} ({count:,})" for name, count in chat[:_MOST_LISTED]]
    if len(chat) > _MOST_LISTED:
        named.append(format_count(len(chat) - _MOST_LISTED, "more channel"))
    if writeups := len(+counts) - len(chat):
        named.append(format_count(writeups, "thread or document", "threads or documents"))
    return f"I can remix {format_count(total, 'message')} here, from {format_list(named)}."


def _describe_withheld(request: Request, context: Context, stored: list[Channel]) -> str:
    settings = request.settings
    usable = context.audience(settings)
    lines: dict[int, str] = {}
    unplaced = 0
    for channel in stored:
        info = context.describe_channel(channel)
        if info is None:
            unplaced += 0 if usable(channel) or channel.live else channel.messages
        elif may_read(request, info) and (
            obstacle := context.permissions.obstacle(info, context.channel_info, settings.shares)
        ):
            as_its_channel = info.is_thread and obstacle.reason is not Reason.PRIVATE_THREAD
            shown = (info.parent_id or 0) if as_its_channel else info.id
            name = context.permissions.channels.get(shown, info).name
            lines[shown] = f"- #{escape_markdown(name)}: {_explain(context, obstacle)}."
    shown_lines = list(lines.values())[: 4 * _MOST_LISTED]
    if unplaced:
        shown_lines.append(
            f"- {format_count(unplaced, 'imported message')}: I cannot find their channel, and the operator has not "
            "published them with `--public` or `--public-channel`."
        )
    if not shown_lines:
        return ""
    return "\n".join(
        [f"Not usable in <#{context.channel_info.id}>:", *shown_lines, f"See {request.format_command('help share')}."]
    )


def _explain(context: Context, obstacle: Obstacle) -> str:
    if obstacle.reason in _REASONS:
        return _REASONS[obstacle.reason]
    roles = " and ".join(f"**{escape_markdown(context.permissions.roles[role].name)}**" for role in obstacle.roles)
    who = f"<@{obstacle.member}>" if obstacle.member else "a member"
    return f"{who}{f' with the role {roles}' if roles else ''} can see this channel but cannot read that one"


COMMANDS = (
    Command(
        "status",
        "What is learned and usable here",
        {"status": "A manager is also told, privately, what rules out the rest"},
        status,
        access=Access.ESSENTIAL,
    ),
)
