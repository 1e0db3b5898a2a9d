"""`!convo`: a made-up exchange between members."""

from dataclasses import replace
from functools import partial

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING
from bot.framework.command import Command
from bot.framework.declaration import ABOUT, Parameter, Suggest
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.random_subjects import is_random, write_about, write_as_friends
from bot.framework.services.remixing import build_reply, make_rng, prefer_chat, run_remix
from bot.records import Person
from bot.remix.conversation import make_conversation
from bot.remix.result import Remix
from bot.remix.spec import RemixSpec
from bot.text.display import format_name


async def convo(request: Request) -> Reply:
    write, names, about = partial(_write_exchange, request), request.get("users"), request.get("about")
    if is_random(names) or not (names or request.options.people):
        return await write_as_friends(request, write, about)
    people = await resolve_subjects(request, names)
    if len(people) < 2:
        raise Refusal(f"Name two to four people, like {request.format_command('convo @a @b about coffee')}.")
    return await write_about(request, write, people, about)


async def _write_exchange(request: Request, people: tuple[Person, ...], about: str) -> Reply:
    def write(view: View, spec: RemixSpec) -> Reply:
        exchange = prefer_chat(request, view, spec, lambda spec: make_conversation(view, spec, make_rng(request)))
        text = "\n".join(f"**{format_name(person.name, view.blocklist)}:** {said.text}" for person, said in exchange)
        whole = Remix(text, [sentence for _, said in exchange for sentence in said.sentences])
        turns = tuple(_build_turn(person, said) for person, said in exchange)
        return replace(build_reply(view, whole, people), verbatim=False, persona=view.settings.persona, turns=turns)

    return await run_remix(request, write, people, about)


def _build_turn(person: Person, said: Remix) -> Reply:
    trace = tuple(stretch for sentence in said.sentences for stretch in sentence.stretches)
    return Reply(said.text, remixed=True, subjects=(person,), trace=trace)


COMMANDS = (
    Command(
        "convo",
        "Make up an exchange between two to four people",
        {
            "convo": "Between people who talk to each other",
            "convo @a @b about coffee": "Each line answers the one before",
        },
        convo,
        parameters=(
            Parameter("users", "Two to four people; by default, some who talk to each other", suggest=Suggest.PEOPLE),
            ABOUT,
        ),
        options=tuple(name for name in REMIXING if name != "paragraphs"),
        schedulable=True,
    ),
)
