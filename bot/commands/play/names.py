"""Invented names, in the style of a word list or of the members' names."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.chain.names import invent_names
from bot.errors import Refusal
from bot.framework.arguments.options import SELECTING
from bot.framework.arguments.subjects import voices
from bot.framework.declaration import Command, Slot, Suggest
from bot.framework.formatting import counted
from bot.framework.remixing import randomness, selection_for
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.remix.select.sourced_chain import list_rows
from bot.remix.select.titles import find_titled
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import word_parts

_LIST_TOKENS = 12_000
_MOST_MEMBER_NAMES = 2000
_USUAL_COUNT = 10
_LEADING_FROM = re.compile(r"^from\b ?", re.IGNORECASE)


async def names(request: Request) -> Reply:
    people = await voices(request)
    title = _LEADING_FROM.sub("", request.text).removeprefix("[").removesuffix("]")
    wanted = request.options.number("count") or _USUAL_COUNT

    def invent(view: View) -> Reply:
        rng = randomness(request)
        selection = replace(selection_for(request, view), people=tuple(map(key_of, people)))
        if title:
            if not (rows := find_titled(view, title)):
                raise Refusal("I know no word list with that title. The operator can import one as a text file.")
            selection = replace(selection, channels=rows & (selection.channels or rows))
        words = _member_names(view) if selection == Selection() else _words_of(view, selection, rng)
        # A long list is learnt from a sample, so the rest of it is searched too.
        new = (name for name in invent_names(words, rng) if not view.count(replace(selection, terms=((name,),)), 1))
        allowed = (name.capitalize() for name in new if not view.blocklist.blocks(name))
        if not (made := list(islice(allowed, wanted))):
            advice = "Try a longer list." if title else f"Try a word list: {request.typed('names from [TITLE]')}."
            raise Refusal(f"There are too few names to learn from. {advice}")
        note = f"There was only enough for {counted(len(made), 'new name')}." if len(made) < wanted else ""
        return Reply("\n".join(made), note=note, remixed=True, subjects=people)

    return await request.read(invent)


def _words_of(view: View, selection: Selection, rng: np.random.Generator) -> list[str]:
    rows = list_rows(view.tokens(selection, _LIST_TOKENS, rng), 2 * _LIST_TOKENS)
    texts = (message.content for message in view.messages(rows).values())
    return [token.text for text in texts for token in WORDS.tokens(text) if token.kind >= Kind.WORD]


def _member_names(view: View) -> list[str]:
    known = (person.name for person in view.people_starting("", _MOST_MEMBER_NAMES))
    return [part.strip("0123456789") for name in known for part in word_parts(name)]


COMMANDS = (
    Command(
        "names",
        "Invent names",
        {
            "names": "From the names of people who have spoken here",
            "names from [potions] count:5": "From a word list",
            "names from:@user": "From the words of whatever the options select",
        },
        names,
        slots=(Slot("list", "The title of a word list", form="from {}", suggest=Suggest.TOPICS),),
        options=("count", *SELECTING, "tts", "seed"),
        schedulable=True,
    ),
)
