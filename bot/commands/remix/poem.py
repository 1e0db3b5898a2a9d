"""Remixes in verse."""

import re
from dataclasses import replace

import numpy as np

from bot.archive.read.view import View
from bot.chain.limits import Limits
from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING
from bot.framework.arguments.splitting import topic_of
from bot.framework.arguments.subjects import voices
from bot.framework.declaration import ABOUT, Command
from bot.framework.remixing import brief_for, from_chat, randomness, remix_reply
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.remix.compose import compose, prepare
from bot.remix.generate.verse import find_haiku, set_free_verse
from bot.remix.result import Remix
from bot.remix.select.anchors import locate_anywhere, locate_opening
from bot.remix.spec import RemixSpec

_POEM_TOKENS = 400_000
_STANZA_WORDS = 45
_HAIKU_WORDS = (9, 15)
_HAIKU_CANDIDATES = 40
_HAIKU_ROUNDS = 3
_HAIKU_FIRST = re.compile(r"haiku(?: |$)", re.IGNORECASE)


async def poem(request: Request) -> Reply:
    people = await voices(request)
    named_haiku = _HAIKU_FIRST.match(request.text)
    topic = topic_of(request.text[named_haiku.end() :] if named_haiku else request.text)
    form = _haiku if named_haiku or request.options.text("form") == "haiku" else _free_verse

    def write(view: View) -> Reply:
        brief = replace(brief_for(request, view, people, topic), budget=_POEM_TOKENS)
        made = from_chat(request, view, brief, lambda brief: form(view, brief, randomness(request)))
        return remix_reply(request, view, made, people)

    return await request.read(write)


def _free_verse(view: View, brief: RemixSpec, rng: np.random.Generator) -> Remix:
    count = brief.paragraphs or 1
    brief = replace(brief, paragraphs=count, words=brief.words or _STANZA_WORDS * count)
    writer, topic = prepare(view, brief, rng)
    sentences = compose(writer, brief, topic, rng).sentences
    stanzas = np.array_split(np.arange(len(sentences)), min(count, len(sentences)))
    return Remix("\n\n".join(set_free_verse(sentences[index] for index in stanza) for stanza in stanzas), sentences)


def _haiku(view: View, brief: RemixSpec, rng: np.random.Generator) -> Remix:
    if (brief.paragraphs or 1) > 1:
        raise Refusal("A haiku has one stanza. For more, use `form:free`.")
    writer, topic = prepare(view, brief, rng)
    locate = (
        locate_opening(brief.start, brief.strict) if brief.start else topic.locate if topic else locate_anywhere(rng)
    )
    fewest, most = (min(words, brief.words or words) for words in _HAIKU_WORDS)
    for _ in range(_HAIKU_ROUNDS):
        sentences = writer.generate(locate, Limits(min_words=fewest, max_words=most), _HAIKU_CANDIDATES)
        for made in find_haiku(sentences, brief.topic):
            if topic is None or topic.is_in(made.text):
                return made
    raise Refusal(
        "I found no sentence that falls into 5, 7 and 5 syllables. A haiku needs plenty of text, and a topic "
        "that is in an English dictionary. Try again, or use `form:free`."
    )


COMMANDS = (
    Command(
        "poem",
        "Remix as verse",
        {"poem about the moon": "Free verse", "poem form:haiku": "5, 7 and 5 syllables, in English"},
        poem,
        slots=(ABOUT,),
        options=("form", *REMIXING),
        schedulable=True,
    ),
)
