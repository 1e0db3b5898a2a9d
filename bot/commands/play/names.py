"""`!names`: invented names, in the style of a word list or of the members' names."""

from dataclasses import replace
from itertools import islice

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.chain.names import invent_names
from bot.errors import Refusal
from bot.framework.arguments.options import SELECTING
from bot.framework.command import Command
from bot.framework.declaration import Parameter, Suggest
from bot.framework.formatting import format_count
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.remixing import build_selection, make_rng
from bot.remix.select.sourced_chain import list_rows
from bot.remix.select.titles import find_titled
from bot.text.kinds import CONTENT_WORDS
from bot.text.lexer import WORDS
from bot.text.tokens import word_parts

_LIST_TOKENS = 12_000
_MOST_MEMBER_NAMES = 2000
_USUAL_COUNT = 10


async def names(request: Request) -> Reply:
    """Invent names from the members' own, or from the words of a selection."""
    people = await resolve_subjects(request)
    title = request.get("list").removeprefix("[").removesuffix("]")
    wanted = request.options.count or _USUAL_COUNT

    def invent(view: View) -> Reply:
        rng = make_rng(request)
        selection = replace(build_selection(request, view), people=tuple(map(key_of, people)))
        if title:
            if not (rows := find_titled(view, title)):
                raise Refusal("I know no word list with that title. The operator can import one as a text file.")
            selection = replace(selection, channels=rows & (selection.channels or rows))
        words = _member_names(view) if selection == Selection() else _words_of(view, selection, rng)
        # A long list is learnt from a sample, so the rest of it is searched too.
        new = (name for name in invent_names(words, rng) if not view.count(replace(selection, terms=((name,),)), 1))
        allowed = (name.capitalize() for name in new if not view.blocklist.blocks(name))
        if not (made := list(islice(allowed, wanted))):
            advice = (
                "Try a longer list." if title else f"Try a word list: {request.format_command('names from [TITLE]')}."
            )
            raise Refusal(f"There are too few names to learn from. {advice}")
        note = f"There was only enough for {format_count(len(made), 'new name')}." if len(made) < wanted else ""
        return Reply("\n".join(made), note=note, remixed=True, verbatim=True, subjects=people)

    return await request.read(invent)


def _words_of(view: View, selection: Selection, rng: np.random.Generator) -> list[str]:
    rows = list_rows(view.tokens(selection, _LIST_TOKENS, rng), 2 * _LIST_TOKENS)
    texts = (message.content for message in view.messages(rows).values())
    return [token.text for text in texts for token in WORDS.tokens(text) if token.kind in CONTENT_WORDS]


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
        parameters=(Parameter("list", "The title of a word list", keywords=("from",), suggest=Suggest.TOPICS),),
        options=("count", *SELECTING, "tts", "seed"),
        schedulable=True,
    ),
)
