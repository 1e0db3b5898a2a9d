"""`!tellme`: a remix of a topic, of the writeups with a title, or of a wiki's page."""

from dataclasses import replace
from functools import partial

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING
from bot.framework.command import Command
from bot.framework.declaration import ABOUT
from bot.framework.random_subjects import write_about
from bot.framework.remixing import build_reply, make_rng, remix_chat, run_remix
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import resolve_subjects
from bot.records import Message
from bot.remix.compose import compose, make_remix
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.refusals import UnknownTitle
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import pack_messages
from bot.remix.select.titles import find_writeups, split_title
from bot.remix.spec import RemixSpec
from bot.text.display import escaped


async def tellme(request: Request) -> Reply:
    if not (about := request.get("about")):
        raise Refusal(f"About what? Try {request.format_command('tellme about coffee')}.")
    people = await resolve_subjects(request)
    title, topic = split_title(about)
    if not title:
        return await write_about(request, partial(remix_chat, request), people, topic)

    def write(view: View, spec: RemixSpec) -> Reply:
        made = make_remix(view, replace(spec, paragraphs=spec.paragraphs or 1), make_rng(request))
        note = "No writeup has that title, so this is from the channel of that name."
        return replace(build_reply(view, made, people), note="" if find_writeups(view, title) else note)

    try:
        return await run_remix(request, write, people, about)
    except UnknownTitle:
        if people or topic or not request.config.wiki_url:
            raise
    return await _remix_wiki_page(request, title)


async def _remix_wiki_page(request: Request, title: str) -> Reply:
    from bot.wiki import Wiki  # slow to import

    page = await Wiki(request.config.wiki_url, request.config.contact).page(title)

    def write(view: View, spec: RemixSpec) -> Reply:
        if page is None or view.blocklist.blocks(page.title):
            raise UnknownTitle
        # A page's rows are not the archive's, so the stretches that were used lately say nothing about them.
        spec = replace(spec, paragraphs=spec.paragraphs or 1, name_of=lambda mention: "@someone", recent=())
        messages = {row: Message(channel="", author="", content=text) for row, text in enumerate(page.paragraphs)}
        chains = ChainSet([pack_messages(messages)], lambda rows: {row: messages[row] for row in rows})
        rng = make_rng(request)
        made = compose(SentenceGenerator(chains, spec, view.blocklist, rng), spec, None, rng)
        note = f"Remixed from the wiki page {escaped(page.title)}: <{page.url}>"
        return Reply(made.text, note=note, remixed=True, verbatim=True)

    return await run_remix(request, write)


COMMANDS = (
    Command(
        "tellme",
        "Remix what has been said about a topic",
        {
            "tellme about everything2": "A remix of the messages that mention it",
            "tellme about something": "A topic that has been lively here of late",
            "tellme about [The Goose]": "A remix of the writeups with that title, or else of that channel",
        },
        tellme,
        parameters=(ABOUT._replace(description="A topic, or a [title]", required=True),),
        options=REMIXING,
        schedulable=True,
    ),
)
