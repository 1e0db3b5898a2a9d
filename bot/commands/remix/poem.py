"""`!poem`: remixes in verse."""

import re
from dataclasses import replace

import numpy as np

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING
from bot.framework.arguments.splitting import split_at_keywords
from bot.framework.command import Command
from bot.framework.declaration import ABOUT
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.remixing import build_reply, make_rng, prefer_chat, run_remix
from bot.remix.compose import compose, prepare
from bot.remix.generate.haiku import make_haiku
from bot.remix.generate.verse import set_free_verse
from bot.remix.result import Remix
from bot.remix.spec import RemixSpec

_POEM_TOKENS = 400_000
_STANZA_WORDS = 45
_HAIKU_FIRST = re.compile(r"haiku(?: |$)", re.IGNORECASE)


async def poem(request: Request) -> Reply:
    """Write free verse or a haiku."""
    people = await resolve_subjects(request)
    form = _write_haiku if request.options.form == "haiku" else _write_free_verse

    def write(view: View, spec: RemixSpec) -> Reply:
        spec = replace(spec, budget=_POEM_TOKENS)
        made = prefer_chat(request, view, spec, lambda spec: form(view, spec, make_rng(request)))
        return build_reply(view, made, people)

    return await run_remix(request, write, people, request.get("about"))


def _split(text: str) -> dict[str, str]:
    """Read a leading `haiku` as `form:haiku`."""
    if named := _HAIKU_FIRST.match(text):
        return {"form": "haiku"} | split_at_keywords(text[named.end() :], [ABOUT])
    return split_at_keywords(text, [ABOUT])


def _write_free_verse(view: View, spec: RemixSpec, rng: np.random.Generator) -> Remix:
    count = spec.paragraphs or 1
    spec = replace(spec, paragraphs=count, words=spec.words or _STANZA_WORDS * count)
    generator, topic = prepare(view, spec, rng)
    sentences = compose(generator, spec, topic, rng).sentences
    stanzas = np.array_split(np.arange(len(sentences)), min(count, len(sentences)))
    return Remix("\n\n".join(set_free_verse(sentences[index] for index in stanza) for stanza in stanzas), sentences)


def _write_haiku(view: View, spec: RemixSpec, rng: np.random.Generator) -> Remix:
    if (spec.paragraphs or 1) > 1:
        raise Refusal("A haiku has one stanza. For more, use `form:free`.")
    generator, topic = prepare(view, spec, rng)
    if (made := make_haiku(generator, spec, topic, rng)) and len(made.text.split()) >= (spec.min_words or 0):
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
        parameters=(ABOUT,),
        options=("form", *REMIXING),
        split=_split,
        aliases={"haiku": "haiku"},
        schedulable=True,
    ),
)
