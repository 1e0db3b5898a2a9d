"""Managers choose where restricted text may be quoted."""

import re

from msgspec.structs import replace

from bot.audience import ANYWHERE
from bot.errors import Refusal
from bot.framework.arguments.channels import find_channels, find_places, listing
from bot.framework.confirmation import confirmation, split_confirm
from bot.framework.declaration import Access, Command, Slot
from bot.framework.reply import Reply
from bot.framework.request import Request

_WITH = re.compile(r"(?:^|\s)with\s", re.IGNORECASE)


async def share(request: Request) -> Reply:
    text, confirmed = split_confirm(request.text)
    pairs, what, where = _shares_named(request, text)
    if not confirmed:
        question = f"Text from {what} would be quoted {where}, also to people who cannot read it there."
        return confirmation(request, question, f"share {text}", "Share")
    await request.archive.change_settings(lambda s: replace(s, shares=s.shares | pairs))
    return Reply(
        f"Text from {what} may now be quoted {where}. Age-restricted text stays in age-restricted channels, "
        "and that of spoiler channels in spoiler channels."
    )


async def unshare(request: Request) -> Reply:
    pairs, what, _ = _shares_named(request, split_confirm(request.text)[0])
    before = request.archive.settings.shares
    ended = {pair for pair in before if pair in pairs or (pair[0], ANYWHERE) in pairs}
    if not ended:
        raise Refusal(f"There is no such share. Without `with`, {request.typed('unshare')} ends all of a channel's.")
    await request.archive.change_settings(lambda s: replace(s, shares=s.shares - ended))
    return Reply(f"That share of {what} has ended.")


def _shares_named(request: Request, text: str) -> tuple[set[tuple[int, int]], str, str]:
    source_text, *target_text = _WITH.split(text, maxsplit=1)
    sources = find_channels(request, source_text.strip())
    targets = find_places(request, target_text[0]) if target_text else []
    pairs = {(source.id, target) for source in sources for target in [t.id for t in targets] or [ANYWHERE]}
    return pairs, listing(sources), f"in {listing(targets)}" if targets else "anywhere on this server"


_SHARING = (
    Slot("channel", "The restricted channel", True),
    Slot("with", "A channel or category", form="with {}"),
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
        Access.MANAGER,
        slots=_SHARING,
    ),
    Command(
        "unshare",
        "End a share",
        {"unshare #staff": "All of its shares, or just the one named by `with`"},
        unshare,
        Access.MANAGER,
        slots=_SHARING,
    ),
)
