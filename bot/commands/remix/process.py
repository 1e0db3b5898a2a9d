"""`!process`: paragraphs from all of someone's long-form writing."""

import re
from dataclasses import replace

from bot.archive.read.view import View
from bot.archive.tables.channels import is_writeup
from bot.archive.tables.people import key_of
from bot.framework.arguments.options import REMIXING
from bot.framework.command import Command
from bot.framework.declaration import ABOUT, Parameter, Suggest
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.remixing import build_reply, make_rng, require_text, restrict_to, run_remix
from bot.remix.compose import make_remix
from bot.remix.spec import RemixSpec

_LONG_MESSAGE_TOKENS = 20
_ENOUGH_LONG_MESSAGES = 30
_DEFAULT_PARAGRAPHS = 3
_WRITEUPS = re.compile(r"(?:^|'s | )write-?ups?$", re.IGNORECASE)


async def process(request: Request) -> Reply:
    """Write paragraphs from someone's writeups, or else from their longest messages."""
    names = request.get("user")
    people = await resolve_subjects(request, _WRITEUPS.sub("", names)) or await resolve_subjects(request, "me")

    def write(view: View, spec: RemixSpec) -> Reply:
        require_text(request, view)
        spec = replace(spec, paragraphs=spec.paragraphs or _DEFAULT_PARAGRAPHS)
        keys = tuple(map(key_of, people))
        written = restrict_to(spec, frozenset(channel.row for channel in view.channels if is_writeup(channel)))
        long = replace(spec.selection, min_tokens=_LONG_MESSAGE_TOKENS)
        if all(view.count(replace(written.selection, people=(key,)), 1) for key in keys):
            spec, note = written, ""
        elif view.count(replace(long, people=keys), _ENOUGH_LONG_MESSAGES) == _ENOUGH_LONG_MESSAGES:
            spec, note = replace(spec, selection=long), "No writeups found, so this is from long messages."
        else:
            note = "No writeups found, and few long messages, so this is from ordinary ones too."
        return replace(build_reply(view, make_remix(view, spec, make_rng(request)), people), note=note)

    return await run_remix(request, write, people, request.get("about"))


COMMANDS = (
    Command(
        "process",
        "Write paragraphs from all of someone's writeups",
        {
            "process my writeups": "From your forum posts, threads and documents, or else your long messages",
            "process @user paragraphs:5": "From someone else's",
        },
        process,
        parameters=(Parameter("user", "Whose writeups; yours by default", suggest=Suggest.PEOPLE), ABOUT),
        options=REMIXING,
        schedulable=True,
    ),
)
