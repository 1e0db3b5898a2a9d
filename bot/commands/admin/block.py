"""Words that the bot never says."""

import re

from msgspec.structs import replace

from bot.errors import Refusal
from bot.framework.declaration import Access, Command, Slot
from bot.framework.formatting import counted
from bot.framework.reply import Reply, Visibility
from bot.framework.request import Request
from bot.text.blocking.disguises import plain
from bot.text.display import escaped
from bot.text.tokens import fold

MAX_BLOCKED = 1000
MAX_BLOCKED_CHARS = 100
AUTOMOD_NOTE = "Discord's AutoMod does not screen bots, so its word lists do not apply to me."

_ENTRY = re.compile(r'"([^"]+)"|([^\s,"]+)')


async def block(request: Request) -> Reply:
    blocked = request.archive.settings.blocked
    slurs = "allowed" if request.archive.settings.allow_slurs else "blocked"
    note = f"Slurs are {slurs}; {request.typed('set slurs')} changes that. {AUTOMOD_NOTE}"
    if not request.text:
        listed = f"Blocked: {', '.join(map(escaped, sorted(blocked)))}" if blocked else "The list is empty."
        return Reply(listed, note=note, visibility=Visibility.PRIVATE)
    entries = _entries(request)
    if not entries or any(len(entry) > MAX_BLOCKED_CHARS or not plain(entry).strip("* ") for entry in entries):
        raise Refusal(f"Each entry needs 1 to {MAX_BLOCKED_CHARS} characters besides `*`.")
    if len(blocked | entries) > MAX_BLOCKED:
        raise Refusal(f"A server can block at most {MAX_BLOCKED:,} words. Use `*` to cover several at once.")
    settings = await request.archive.change_settings(lambda s: replace(s, blocked=s.blocked | entries))
    return Reply(f"Blocked, in old messages too. {_size(settings.blocked)}", note=note, visibility=Visibility.DISCREET)


async def unblock(request: Request) -> Reply:
    entries = _entries(request)
    if not entries & request.archive.settings.blocked:
        raise Refusal(f"Name an entry as it is on the list, which {request.typed('block')} sends you.")
    settings = await request.archive.change_settings(lambda s: replace(s, blocked=s.blocked - entries))
    return Reply(f"Unblocked. {_size(settings.blocked)}", visibility=Visibility.DISCREET)


def _size(blocked: frozenset[str]) -> str:
    return f"The list has {counted(len(blocked), 'entry', 'entries')}." if blocked else "The list is empty."


def _entries(request: Request) -> set[str]:
    return {fold(phrase or word).strip() for phrase, word in _ENTRY.findall(request.text)}


COMMANDS = (
    Command(
        "block",
        "Never say these words",
        {
            'block heck darn* "some phrase"': "Also in disguise, as in `h3ck`; `*` stands for any letters",
            "block": "Sends you the list",
        },
        block,
        Access.MANAGER,
        slots=(Slot("words", "Words or quoted phrases; leave out to see the list"),),
        private=True,
    ),
    Command(
        "unblock",
        "Allow blocked words again",
        {"unblock heck": "Spelt as it was blocked"},
        unblock,
        Access.MANAGER,
        slots=(Slot("words", "Words or quoted phrases", True),),
        private=True,
    ),
)
