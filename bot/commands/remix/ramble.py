"""`!ramble` and `!mimic`: remixes of everything, and of a person."""

from dataclasses import replace

from bot.framework.arguments.options import REMIXING
from bot.framework.command import Command
from bot.framework.declaration import ABOUT, Parameter, Suggest
from bot.framework.remixing import remix_chat
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects


async def mimic(request: Request) -> Reply:
    people = await resolve_subjects(request, request.get("user")) or await resolve_subjects(request, "me")
    reply = await remix_chat(request, people, request.get("about"))
    return replace(reply, persona=request.settings.persona and len(people) == 1)


async def ramble(request: Request) -> Reply:
    return await remix_chat(request, await resolve_subjects(request), request.get("about"))


COMMANDS = (
    Command(
        "mimic",
        "Imitate someone, using only their own words",
        {
            "mimic @user": "An imitation; `me` and plain names work too",
            "mimic @a @b about coffee": "A blend of up to four people, on a topic",
            "mimic off": "Refuse imitations of yourself, until `mimic on`; nothing is erased",
        },
        mimic,
        parameters=(
            Parameter("user", "Whom to imitate; or `off` or `on` for yourself", required=True, suggest=Suggest.PEOPLE),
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
