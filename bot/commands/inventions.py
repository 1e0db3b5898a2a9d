"""Remixes with a form of their own: conversations, poems and names."""

from dataclasses import replace
from itertools import islice

import numpy as np

from bot.archive.people import key_of
from bot.archive.view import View
from bot.chain.names import invent_names
from bot.chain.score import Limits
from bot.commands.briefing import brief_for, from_chat, randomness, remix_reply, selection_for
from bot.commands.declaration import ABOUT, Command, Slot, Suggest
from bot.commands.naming import split_about, voices
from bot.commands.options import REMIXING, SELECTING
from bot.commands.reply import Reply
from bot.commands.request import Request
from bot.errors import Refusal
from bot.remix.anchors import anywhere, opening_with
from bot.remix.brief import Brief, Remix
from bot.remix.compose import compose, prepare
from bot.remix.conversation import conversation
from bot.remix.corpus import message_rows
from bot.remix.titles import channels_named, writeups_titled
from bot.remix.verse import free_verse, haiku
from bot.text.display import shown_name
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import word_parts

_POEM_TOKENS = 400_000
_HAIKU_LIMITS = Limits(min_words=8, max_words=15)
_HAIKU_CANDIDATES = 40
_WORD_LIST_TOKENS = 12_000
_MOST_MEMBER_NAMES = 2000


async def convo(request: Request) -> Reply:
    names, topic = split_about(request.text)
    people = await voices(request, names)
    if len(people) < 2:
        raise Refusal(f"Name two to four people, like {request.typed('convo @a @b about coffee')}.")

    def write(view: View) -> Reply:
        brief = brief_for(request, view, people, topic)
        exchange = from_chat(request, view, brief, lambda brief: conversation(view, brief, randomness(request)))
        text = "\n".join(f"**{shown_name(person.name, view.blocklist)}:** {said.text}" for person, said in exchange)
        whole = Remix(text, [sentence for _, said in exchange for sentence in said.sentences])
        return replace(remix_reply(request, view, whole, people), verbatim=False)

    return await request.read(write)


async def poem(request: Request) -> Reply:
    people = await voices(request)
    before, after = split_about(request.text)
    as_haiku = request.options.text("form") == "haiku" or before.lower() == "haiku"
    topic = after if not before or before.lower() == "haiku" else request.text

    def write(view: View) -> Reply:
        brief = replace(brief_for(request, view, people, topic), budget=_POEM_TOKENS)
        form = _haiku if as_haiku else _free_verse
        return remix_reply(
            request,
            view,
            from_chat(request, view, brief, lambda brief: form(view, brief, randomness(request))),
            people,
        )

    return await request.read(write)


def _free_verse(view: View, brief: Brief, rng: np.random.Generator) -> Remix:
    brief = replace(brief, paragraphs=brief.paragraphs or 1, words=brief.words or 45 * (brief.paragraphs or 1))
    writer, topic = prepare(view, brief, rng)
    sentences = compose(writer, brief, topic, rng).sentences
    stanzas = np.array_split(np.arange(len(sentences)), min(brief.paragraphs or 1, len(sentences)))
    return Remix("\n\n".join(free_verse(sentences[index] for index in stanza) for stanza in stanzas), sentences)


def _haiku(view: View, brief: Brief, rng: np.random.Generator) -> Remix:
    writer, topic = prepare(view, brief, rng)
    locate = opening_with(brief.start, brief.strict) if brief.start else topic.locate if topic else anywhere(rng)
    limits = replace(_HAIKU_LIMITS, max_words=min(_HAIKU_LIMITS.max_words, brief.words or 99))
    for _ in range(3):
        for made in haiku(writer.sentences(locate, limits, _HAIKU_CANDIDATES)):
            if topic is None or topic.is_in(made.text):
                return made
    raise Refusal(
        "I found no sentence that falls into 5, 7 and 5 syllables. A haiku needs plenty of text, and a topic "
        "that is in an English dictionary. Try `form:free`."
    )


async def names(request: Request) -> Reply:
    people = await voices(request)
    source = request.text[5:] if request.text.lower().startswith("from ") else request.text
    title = source.removeprefix("[").removesuffix("]")

    def invent(view: View) -> Reply:
        rng = randomness(request)
        if title:
            if not (rows := writeups_titled(view, title) or channels_named(view, title)):
                raise Refusal("I know no word list with that title. The operator can import one as a text file.")
            selection = replace(selection_for(request, view), channels=rows, people=tuple(map(key_of, people)))
            packed = view.tokens(selection, _WORD_LIST_TOKENS, rng)
            texts = [message.content for message in view.messages(message_rows(packed, 2 * _WORD_LIST_TOKENS)).values()]
            words = [token.text for text in texts for token in WORDS.tokens(text) if token.kind >= Kind.WORD]
        else:
            known = (person.name for person in view.people_starting("", _MOST_MEMBER_NAMES))
            words = [part.strip("0123456789") for name in known for part in word_parts(name)]
        allowed = (name.capitalize() for name in invent_names(words, rng) if not view.blocklist.blocks(name))
        if made := list(islice(allowed, request.options.number("count") or 10)):
            return Reply("\n".join(made), remixed=True)
        raise Refusal(f"There are too few names to learn from. Try a word list: {request.typed('names from [TITLE]')}.")

    return await request.read(invent)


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
    Command(
        "poem",
        "Remix as verse",
        {"poem about the moon": "Free verse", "poem form:haiku": "5, 7 and 5 syllables, in English"},
        poem,
        slots=(ABOUT,),
        options=("form", *REMIXING),
        schedulable=True,
    ),
    Command(
        "names",
        "Invent names",
        {
            "names": "From the names of people who have spoken here",
            "names from [potions] count:5": "From a word list",
        },
        names,
        slots=(Slot("list", "The title of a word list", form="from {}", suggest=Suggest.TOPICS),),
        options=("count", *SELECTING, "tts", "seed"),
        schedulable=True,
    ),
)
