"""`!talk`: the answer to a message that is no command."""

from contextlib import suppress
from dataclasses import replace

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Parameter
from bot.framework.remixing import run_remix, write_from_chat
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.remix.select.topics import find_telling_words
from bot.remix.spec import RemixSpec

_WORDS_TRIED = 2
_TALK_TOKENS = 400_000


async def talk(request: Request) -> Reply:
    def answer(view: View, spec: RemixSpec) -> Reply:
        spec = replace(spec, budget=_TALK_TOKENS)
        for word in find_telling_words(view, spec.selection, request.get("message"))[:_WORDS_TRIED]:
            with suppress(Refusal):
                return write_from_chat(request, view, replace(spec, topic=word))
        return write_from_chat(request, view, spec)

    return await run_remix(request, answer)


COMMANDS = (
    Command(
        "talk",
        "Say something to the bot",
        {"talk is the printer on fire": "An answer around your most telling word; or mention or reply to the bot"},
        talk,
        parameters=(Parameter("message", "What you want to say", required=True),),
    ),
)
