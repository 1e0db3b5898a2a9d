"""Managers choose where restricted text may be quoted."""

from msgspec.structs import replace

from bot.audience import ANYWHERE
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.confirmation import ask_to_confirm
from bot.framework.declaration import Access, Parameter
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.channels import find_channels, find_channels_or_categories, mention_channels


async def share(request: Request) -> Reply:
    """Let restricted channels be quoted elsewhere, after asking."""
    pairs, what, where = _find_shares(request)
    if not request.invocation.confirmed:
        question = f"Text from {what} would be quoted {where}, also to people who cannot read it there."
        return ask_to_confirm(request, question, "Share")
    await get_archive(request).change_settings(lambda s: replace(s, shares=s.shares | pairs))
    return Reply(
        f"Text from {what} may now be quoted {where}. Age-restricted text stays in age-restricted channels, "
        "and that of spoiler channels in spoiler channels."
    )


async def unshare(request: Request) -> Reply:
    """End the shares that are named or, without `with`, all of those channels' shares."""
    pairs, what, _ = _find_shares(request)
    before = request.settings.shares
    ended = {pair for pair in before if pair in pairs or (pair[0], ANYWHERE) in pairs}
    if not ended:
        raise Refusal(
            f"There is no such share. Without `with`, {request.format_command('unshare')} ends all of a channel's."
        )
    await get_archive(request).change_settings(lambda s: replace(s, shares=s.shares - ended))
    return Reply(f"That share of {what} has ended.")


def _find_shares(request: Request) -> tuple[set[tuple[int, int]], str, str]:
    """Find the (source, target) pairs that are named, and the words for their sources and their targets."""
    sources = find_channels(request, request.get("channel"))
    targets = find_channels_or_categories(request, request.get("with")) if request.get("with") else []
    pairs = {(source.id, target) for source in sources for target in [t.id for t in targets] or [ANYWHERE]}
    return pairs, mention_channels(sources), f"in {mention_channels(targets)}" if targets else "anywhere on this server"


_SHARING = (
    Parameter("channel", "The restricted channel", required=True),
    Parameter("with", "A channel or category", keywords=("with",)),
)

COMMANDS = (
    Command(
        "share",
        "Let a restricted channel be quoted elsewhere",
        {
            "share #staff": "Anywhere; asks first",
            "share #staff with #mods": "Only in that channel or category",
        },
        share,
        access=Access.MANAGER,
        parameters=_SHARING,
        discord_only=True,
        takes_confirm=True,
    ),
    Command(
        "unshare",
        "End a share",
        {"unshare #staff": "All of its shares, or just the one named by `with`"},
        unshare,
        access=Access.MANAGER,
        parameters=_SHARING,
        discord_only=True,
        takes_confirm=True,
    ),
)
