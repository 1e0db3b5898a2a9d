"""`!words`: the words and emoji that set a person or a channel apart from the rest of the server."""

import re
from dataclasses import replace
from functools import partial

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Parameter, Suggest
from bot.framework.formatting import format_list
from bot.framework.reply import Attachment, Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.remixing import build_selection, find_rows_here, make_rng, require_text
from bot.games.signature import Word, find_signature
from bot.plots.cloud import draw_cloud
from bot.remix.select.titles import find_channel_rows
from bot.text.display import escape_markdown, format_name
from bot.text.lexer import is_named_emoji

_TOKENS = 300_000  # on each side
_IN_CLOUD = 45
_WORDS_LISTED, _EMOJI_LISTED = 10, 5
_CHANNEL = re.compile(r"<?#.*|here", re.IGNORECASE)


async def show_words(request: Request) -> Reply:
    """Show the words that set a person or a channel apart from the rest."""
    name = request.get("of")
    people = () if _CHANNEL.fullmatch(name) else await resolve_subjects(request, name or "me")

    def show(view: View) -> Reply:
        require_text(request, view)
        selection, rng = build_selection(request, view), make_rng(request)
        if people:
            own, rest = replace(selection, people=tuple(map(key_of, people))), selection
            subject = format_list(f"**{format_name(person.name, view.blocklist)}**" for person in people)
        else:
            own, rest, subject = _split_channels(request, view, selection, name)
        mine, others = view.sample(own, _TOKENS, rng), view.sample(rest, _TOKENS, rng)
        if not others.tokens or (mine.whole and others.tokens == mine.tokens):
            raise Refusal("There is nothing else here to compare that with.")
        if not (words := find_signature(view, mine.tokens, others.tokens, _IN_CLOUD)):
            raise Refusal("No word stands out yet. More messages would help.")
        return Reply(
            _list_words(words),
            label=f"The words that set {subject} apart:",
            note="" if mine.whole else "From a sample.",
            files=(Attachment("words.png", partial(draw_cloud, [word.text for word in words])),),
            remixed=True,
            subjects=people,
        )

    return await request.read(show)


def _split_channels(request: Request, view: View, selection: Selection, name: str) -> tuple[Selection, Selection, str]:
    """Select a channel with its threads, and the other channels, and name it."""
    rows = find_rows_here(request, view) if name.lower() == "here" else find_channel_rows(view, name)
    if not (channels := [channel for channel in view.channels if channel.row in rows]):
        raise Refusal(f"I have nothing from that channel. {request.format_command('status')} lists what I have.")
    top = min(channels, key=lambda channel: channel.parent_id is not None)
    others = (selection.channels or frozenset(channel.row for channel in view.channels)) - rows
    subject = f"**#{format_name(top.name.removeprefix('#'), view.blocklist)}**"
    return replace(selection, channels=rows), replace(selection, channels=others), subject


def _list_words(words: list[Word]) -> str:
    plain = [escape_markdown(word.text) for word in words if not word.is_emoji][:_WORDS_LISTED]
    emoji = [word.text for word in words if word.is_emoji][:_EMOJI_LISTED]
    # Discord shows its own emoji only if they are left as they are, but a face such as ^_^ could be markdown.
    faces = [text if is_named_emoji(text) else escape_markdown(text) for text in emoji]
    return "\n".join(filter(None, [", ".join(plain), "  ".join(faces)]))


COMMANDS = (
    Command(
        "words",
        "The words and emoji that set someone apart",
        {
            "words": "Your own, as a list and a word cloud",
            "words @user": "Someone else's, unless they have said `mimic off`",
            "words #channel": "A channel's, against the other channels; `here` works too",
        },
        show_words,
        parameters=(Parameter("of", "A person or a #channel; you by default", suggest=Suggest.PEOPLE),),
        options=("in", "after", "before", "seed"),
        schedulable=True,
    ),
)
