"""The main remixes: of a topic, of a person, and of everything."""

from dataclasses import replace

from bot.archive.read.view import View
from bot.commands import privacy
from bot.commands.remix import process
from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING
from bot.framework.arguments.splitting import split_about, topic_of
from bot.framework.arguments.subjects import voices
from bot.framework.declaration import ABOUT, Command, Slot, Suggest
from bot.framework.remixing import brief_for, from_chat, here, randomness, remix_reply, selection_for
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.records import Person
from bot.remix.compose import make_remix
from bot.remix.select.titles import split_title
from bot.remix.select.topics import find_telling_words

_TALK_WORDS_TRIED = 2
_TALK_TOKENS = 400_000


async def tellme(request: Request) -> Reply:
    topic = topic_of(request.text)
    if not topic:
        raise Refusal(f"About what? Try {request.typed('tellme about coffee')}.")
    if split_title(topic)[0]:
        return await process.about_title(request, topic)
    return await _remix(request, await voices(request), topic)


async def mimic(request: Request) -> Reply:
    names, topic = split_about(request.text)
    people = await voices(request, names) or await voices(request, "me")
    reply = await _remix(request, people, topic)
    return replace(reply, persona=request.archive.settings.persona and len(people) == 1)


async def ramble(request: Request) -> Reply:
    return await _remix(request, await voices(request), topic_of(request.text))


async def talk(request: Request) -> Reply:
    def answer(view: View) -> Reply:
        words = find_telling_words(view, selection_for(request, view), request.text)
        for word in words[:_TALK_WORDS_TRIED]:
            try:
                return _write(request, view, (), word, _TALK_TOKENS)
            except Refusal:
                continue
        return _write(request, view, (), "", _TALK_TOKENS)

    return await request.read(answer)


async def _remix(request: Request, people: tuple[Person, ...], topic: str) -> Reply:
    return await request.read(lambda view: _write(request, view, people, topic))


def _write(request: Request, view: View, people: tuple[Person, ...], topic: str, budget: int | None = None) -> Reply:
    brief = brief_for(request, view, people, topic)
    brief = replace(brief, lean_to=None if people or topic else here(request, view), budget=budget or brief.budget)
    made = from_chat(request, view, brief, lambda brief: make_remix(view, brief, randomness(request)))
    return remix_reply(request, view, made, people)


COMMANDS = (
    Command(
        "tellme",
        "Remix what has been said about a topic",
        {
            "tellme about everything2": "A remix of the messages that mention it",
            "tellme about [The Goose]": "A remix of the writeups with that title, or else of that channel",
        },
        tellme,
        slots=(Slot("about", "A topic, or a [title]", True, "about {}", Suggest.TOPICS),),
        options=REMIXING,
        schedulable=True,
    ),
    Command(
        "mimic",
        "Imitate someone, using only their own words",
        {
            "mimic @user": "An imitation; `me` and plain names work too",
            "mimic @a @b about coffee": "A blend of up to four people, on a topic",
            "mimic off": "Refuse imitations of yourself, until `mimic on`; nothing is erased",
        },
        mimic,
        slots=(
            Slot("user", "Whom to imitate; or `off` or `on` for yourself", True, suggest=Suggest.PEOPLE),
            ABOUT,
        ),
        other_form=privacy.MIMIC_SWITCH,
        options=REMIXING,
        schedulable=True,
    ),
    Command(
        "ramble",
        "Remix anything that may be quoted here",
        {"ramble": "Leans to this channel and to what is recent"},
        ramble,
        slots=(ABOUT,),
        options=REMIXING,
        schedulable=True,
    ),
    Command(
        "talk",
        "Say something to the bot",
        {"talk is the printer on fire": "An answer around your most telling word; or mention or reply to the bot"},
        talk,
        slots=(Slot("message", "What you want to say", True),),
    ),
)
