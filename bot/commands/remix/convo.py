"""A made-up exchange between members."""

from dataclasses import replace

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING
from bot.framework.arguments.splitting import split_about
from bot.framework.arguments.subjects import voices
from bot.framework.declaration import ABOUT, Command, Slot, Suggest
from bot.framework.remixing import brief_for, from_chat, randomness, remix_reply
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.remix.conversation import make_conversation
from bot.remix.result import Remix
from bot.text.display import shown_name


async def convo(request: Request) -> Reply:
    names, topic = split_about(request.text)
    people = await voices(request, names)
    if len(people) < 2:
        raise Refusal(f"Name two to four people, like {request.typed('convo @a @b about coffee')}.")

    def write(view: View) -> Reply:
        brief = brief_for(request, view, people, topic)
        exchange = from_chat(request, view, brief, lambda brief: make_conversation(view, brief, randomness(request)))
        text = "\n".join(f"**{shown_name(person.name, view.blocklist)}:** {said.text}" for person, said in exchange)
        whole = Remix(text, [sentence for _, said in exchange for sentence in said.sentences])
        return replace(remix_reply(request, view, whole, people), verbatim=False)

    return await request.read(write)


COMMANDS = (
    Command(
        "convo",
        "Make up an exchange between two to four people",
        {"convo @a @b about coffee": "Each line picks up a word from the one before"},
        convo,
        slots=(Slot("users", "Two to four people", True, suggest=Suggest.PEOPLE), ABOUT),
        options=tuple(name for name in REMIXING if name != "paragraphs"),
        schedulable=True,
    ),
)
