"""`!talk`: the answer to a message that is no command."""

from dataclasses import replace
from functools import partial

from bot.archive.read.view import View
from bot.framework.command import Command
from bot.framework.declaration import Parameter
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.remixing import (
    build_reply,
    find_rows_here,
    make_rng,
    prefer_chat,
    run_remix,
    write_from_chat,
)
from bot.remix.answer.compose import NoAnswer, make_answer
from bot.remix.answer.prompt import parse_prompt
from bot.remix.answer.similar import find_copies
from bot.remix.spec import RemixSpec
from bot.text.tokens import fold

_TALK_TOKENS = 120_000


async def talk(request: Request) -> Reply:
    """Answer a message, in the voice of any people who are named."""
    people = await resolve_subjects(request)
    unprompted = request.invocation.unprompted
    if unprompted and fold(request.get("message")).startswith(tuple(request.settings.ignored_starts)):
        raise NoAnswer  # another bot's command

    def write(view: View, spec: RemixSpec) -> Reply:
        prompt = parse_prompt(request.get("message"))
        copies = find_copies(view, prompt, find_rows_here(request, view), request.sent_at_ms)
        spec = replace(spec, selection=replace(spec.selection, except_rows=copies), budget=_TALK_TOKENS)
        answer = partial(make_answer, view, prompt=prompt, rng=make_rng(request), only_apt=unprompted)
        try:
            return build_reply(view, prefer_chat(request, view, spec, answer), people)
        except NoAnswer:
            if unprompted:
                raise
            return write_from_chat(request, view, spec)

    reply = await run_remix(request, write, people)
    return replace(reply, persona=request.settings.persona and len(people) == 1)


COMMANDS = (
    Command(
        "talk",
        "Say something to the bot",
        {
            "talk is the printer on fire?": "An answer as members have given them; or mention or reply to the bot",
            "talk from:@user good morning": "The answer that they might give",
        },
        talk,
        parameters=(Parameter("message", "What you want to say", required=True),),
        options=("from", "seed"),
        literal=True,
        free_text=True,
    ),
)
