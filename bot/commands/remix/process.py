"""Remixes of long-form writing: by title, by author, or from a wiki."""

import asyncio
import re
from dataclasses import replace

from bot.archive.read.view import View
from bot.archive.tables.channels import is_writeup
from bot.archive.tables.people import key_of
from bot.framework.arguments.options import REMIXING
from bot.framework.arguments.splitting import split_about
from bot.framework.arguments.subjects import voices
from bot.framework.declaration import ABOUT, Command, Slot, Suggest
from bot.framework.remixing import brief_for, randomness, remix_reply, require_text, within
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.records import Message
from bot.remix.compose import compose, make_remix
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.refusals import UnknownTitle
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import pack_messages
from bot.remix.select.titles import find_writeups, split_title
from bot.text.display import escaped

_LONG_MESSAGE_TOKENS = 20
_ENOUGH_LONG_MESSAGES = 30
_DEFAULT_PARAGRAPHS = 3
_WRITEUPS = re.compile(r"(?:^|'s | )write-?ups?$", re.IGNORECASE)


async def about_title(request: Request, titled: str) -> Reply:
    people = await voices(request)
    title, topic = split_title(titled)

    def from_archive(view: View) -> Reply:
        brief = brief_for(request, view, people, titled)
        made = make_remix(view, replace(brief, paragraphs=brief.paragraphs or 1), randomness(request))
        note = "No writeup has that title, so this is from the channel of that name."
        return replace(remix_reply(request, view, made, people), note="" if find_writeups(view, title) else note)

    try:
        return await request.read(from_archive)
    except UnknownTitle:
        if not people and not topic and (reply := await _from_wiki(request, title)):
            return reply
        raise


async def _from_wiki(request: Request, title: str) -> Reply | None:
    config = request.archive.config
    if not config.wiki_url:
        return None
    from bot.wiki import Wiki

    if (page := await Wiki(config.wiki_url, config.contact).page(title)) is None:
        return None
    brief, blocklist = await request.read(lambda view: (brief_for(request, view), view.blocklist))
    if blocklist.blocks(page.title):
        return None
    brief = replace(brief, paragraphs=brief.paragraphs or 1, name_of=lambda mention: "@someone")
    messages = {row: Message(channel="", author="", content=text) for row, text in enumerate(page.paragraphs)}

    def write() -> str:
        rng = randomness(request)
        material = ChainSet([pack_messages(messages)], lambda rows: {row: messages[row] for row in rows})
        return compose(SentenceGenerator(material, brief, blocklist, rng), brief, None, rng).text

    note = f"Remixed from the wiki page {escaped(page.title)}: <{page.url}>"
    return Reply(await asyncio.to_thread(write), note=note, remixed=True, verbatim=True)


async def process(request: Request) -> Reply:
    names, topic = split_about(request.text)
    people = await voices(request, _WRITEUPS.sub("", names)) or await voices(request, "me")

    def write(view: View) -> Reply:
        require_text(request, view)
        brief = brief_for(request, view, people, topic)
        brief = replace(brief, paragraphs=brief.paragraphs or _DEFAULT_PARAGRAPHS)
        keys = tuple(map(key_of, people))
        written = within(brief, frozenset(channel.row for channel in view.channels if is_writeup(channel)))
        long = replace(brief.selection, min_tokens=_LONG_MESSAGE_TOKENS)
        if all(view.count(replace(written.selection, people=(key,)), 1) for key in keys):
            brief, note = written, ""
        elif view.count(replace(long, people=keys), _ENOUGH_LONG_MESSAGES) == _ENOUGH_LONG_MESSAGES:
            brief, note = replace(brief, selection=long), "No writeups found, so this is from long messages."
        else:
            note = "No writeups found, and few long messages, so this is from ordinary ones too."
        return replace(remix_reply(request, view, make_remix(view, brief, randomness(request)), people), note=note)

    return await request.read(write)


COMMANDS = (
    Command(
        "process",
        "Write paragraphs from all of someone's writeups",
        {
            "process my writeups": "From your forum posts, threads and documents, or else your long messages",
            "process @user paragraphs:5": "From someone else's",
        },
        process,
        slots=(Slot("user", "Whose writeups; yours by default", suggest=Suggest.PEOPLE), ABOUT),
        options=REMIXING,
        schedulable=True,
    ),
)
