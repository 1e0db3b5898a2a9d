"""Words that the bot never says."""

import re

from msgspec.structs import replace

from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter
from bot.framework.formatting import AUTOMOD_NOTE, format_count
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply, Visibility
from bot.framework.request import Request
from bot.text.blocking.disguises import plain
from bot.text.display import escape_markdown
from bot.text.tokens import fold

MAX_BLOCKED = 1000
MAX_BLOCKED_CHARS = 100

_ENTRY = re.compile(r'"([^"]+)"|([^\s,"]+)')


async def block(request: Request) -> Reply:
    """Add words to the server's blocklist, or send the list."""
    blocked = request.settings.blocked
    slurs = "allowed" if request.settings.allow_slurs else "blocked"
    note = f"Slurs are {slurs}; {request.format_command('set slurs')} changes that. {AUTOMOD_NOTE}"
    if not request.get("words"):
        listed = f"Blocked: {', '.join(map(escape_markdown, sorted(blocked)))}" if blocked else "The list is empty."
        return Reply(listed, note=note, visibility=Visibility.PRIVATE)
    entries = _parse_entries(request)
    if not entries or any(len(entry) > MAX_BLOCKED_CHARS or not plain(entry).strip("* ") for entry in entries):
        raise Refusal(f"Each entry needs 1 to {MAX_BLOCKED_CHARS} characters besides `*`.")
    if len(blocked | entries) > MAX_BLOCKED:
        raise Refusal(f"A server can block at most {MAX_BLOCKED:,} words. Use `*` to cover several at once.")
    settings = await get_archive(request).change_settings(lambda s: replace(s, blocked=s.blocked | entries))
    return Reply(
        f"Blocked, in old messages too. {_describe_size(settings.blocked)}", note=note, visibility=Visibility.DISCREET
    )


async def unblock(request: Request) -> Reply:
    entries = _parse_entries(request)
    if not entries & request.settings.blocked:
        raise Refusal(f"Name an entry as it is on the list, which {request.format_command('block')} sends you.")
    settings = await get_archive(request).change_settings(lambda s: replace(s, blocked=s.blocked - entries))
    return Reply(f"Unblocked. {_describe_size(settings.blocked)}", visibility=Visibility.DISCREET)


def _describe_size(blocked: frozenset[str]) -> str:
    return f"The list has {format_count(len(blocked), 'entry', 'entries')}." if blocked else "The list is empty."


def _parse_entries(request: Request) -> set[str]:
    return {fold(phrase or word).strip() for phrase, word in _ENTRY.findall(request.get("words"))}


COMMANDS = (
    Command(
        "block",
        "Never say these words",
        {
            'block heck darn* "some phrase"': "Also in disguise, as in `h3ck`; `*` stands for any letters",
            "block": "Sends you the list",
        },
        block,
        access=Access.MANAGER,
        parameters=(Parameter("words", "Words or quoted phrases; leave out to see the list"),),
        private=True,
        for_moderators=True,
    ),
    Command(
        "unblock",
        "Allow blocked words again",
        {"unblock heck": "Spelt as it was blocked"},
        unblock,
        access=Access.MANAGER,
        parameters=(Parameter("words", "Words or quoted phrases", required=True),),
        private=True,
        for_moderators=True,
    ),
)
