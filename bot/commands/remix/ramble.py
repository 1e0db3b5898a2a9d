"""`!ramble` and `!mimic`: remixes of everything, and of a person."""

from dataclasses import replace
from functools import partial

from bot.framework.arguments.options import REMIXING
from bot.framework.command import Command
from bot.framework.declaration import ABOUT, Parameter, Suggest
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.random_subjects import is_random, write_about, write_as_anyone
from bot.framework.services.remixing import remix_chat


async def mimic(request: Request) -> Reply:
    write, about = partial(remix_chat, request), request.get("about")
    if is_random(request.get("user")):
        reply = await write_as_anyone(request, write, about)
    else:
        people = await resolve_subjects(request, request.get("user")) or await resolve_subjects(request, "me")
        reply = await write_about(request, write, people, about)
    return replace(reply, persona=request.settings.persona and len(reply.subjects) == 1)


async def ramble(request: Request) -> Reply:
    people = await resolve_subjects(request)
    return await write_about(request, partial(remix_chat, request), people, request.get("about"))


COMMANDS = (
    Command(
        "mimic",
        "Imitate someone, using only their own words",
        {
            "mimic @user": "An imitation; `me` and plain names work too",
            "mimic random": "An active member, drawn by chance",
            "mimic @a @b about coffee": "A blend of up to four people, on a topic",
            "mimic": "As a reply: imitates that message's author",
            "mimic off": "Refuse imitations of yourself, until `mimic on`; nothing is erased",
        },
        mimic,
        aliases={"imitate": "", "impersonate": ""},
        any_words=True,
        parameters=(
            Parameter(
                "user",
                "Whom to imitate, or `random`; or `off` or `on` for yourself",
                required=True,
                suggest=Suggest.PEOPLE,
                words=("random", "off", "on"),
            ),
            ABOUT,
        ),
        options=REMIXING,
        schedulable=True,
    ),
    Command(
        "ramble",
        "Remix anything that may be quoted here",
        {"ramble": "Leans to this channel and to what is recent"},
        ramble,
        parameters=(ABOUT,),
        options=REMIXING,
        schedulable=True,
    ),
)
