"""`!tellme`: a remix of a topic, of the writeups with a title, or of a wiki's page."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.arguments.options import REMIXING
from bot.framework.arguments.parsing import Invocation
from bot.framework.arguments.splitting import ONESELF
from bot.framework.command import Command
from bot.framework.declaration import ABOUT
from bot.framework.reply import Button, Reply, refuse
from bot.framework.request import Request
from bot.framework.resolve.subjects import find_person, resolve_subjects, why_not_imitate
from bot.framework.services.random_subjects import write_about
from bot.framework.services.remixing import build_reply, make_rng, remix_chat, run_remix, write_from_chat
from bot.records import Message, Person
from bot.remix.compose import compose, make_remix
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.refusals import TooLittleText, UnknownTitle, UnknownTopic
from bot.remix.select.chain_set import ChainSet
from bot.remix.select.sourced_chain import pack_messages
from bot.remix.select.titles import find_writeups, split_title
from bot.remix.select.topics import is_telling
from bot.remix.spec import RemixSpec
from bot.text.display import escape_markdown
from bot.text.lexer import WORDS

_MOST_NAMES = 8


async def tellme(request: Request) -> Reply:
    """Remix a topic, a person as others speak of them, or a `[title]`."""
    if not (about := request.get("about")):
        raise Refusal(f"About what? Try {request.format_command('tellme about coffee')}.")
    people = await resolve_subjects(request)
    is_a_person = about.lower() in ("me", "myself") or about.startswith(("@", "<@"))
    if is_a_person and (person := await request.look_up(lambda view: find_person(request, view, about))):
        return await _remix_about_person(request, people, about, person)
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


async def _remix_about_person(request: Request, voices: tuple[Person, ...], name: str, person: Person) -> Reply:
    """Remix what has been said about someone, by mention or by any of their names, or else offer an imitation."""
    mention = [f"<@{person.id}>"] if person.id else []

    def list_names(view: View) -> tuple[set[str], bool]:
        stored = {known for _, known in view.list_names([key_of(person)])}
        return stored, not why_not_imitate(request, view, person)

    def write(topics: list[str], view: View, spec: RemixSpec) -> Reply:
        return write_from_chat(request, view, replace(spec, topic=topics[0], aliases=tuple(topics[:_MOST_NAMES])))

    names, may_imitate = await request.look_up(list_names)
    names.update(filter(None, [request.context.get_member_name(person.id or 0)]))
    # One word of a name comes second, since it may be an everyday word too.
    for topics in ([*mention, *sorted(names)], sorted({word for known in names for word in known.split()} - names)):
        if telling := [topic for topic in topics if topic in mention or _is_a_name(topic)]:
            with suppress(UnknownTopic, TooLittleText):
                return await run_remix(request, partial(write, telling), voices)
    to_imitate = next(iter(mention), person.name) if may_imitate else ""
    oneself = name.lower() in ONESELF
    reply = refuse(f"Nobody has said much about {'you' if oneself else 'them'} here.")
    if not to_imitate:
        return reply
    offer = f"I can do an imitation instead: {request.format_command('mimic me' if oneself else 'mimic @user')}."
    return replace(
        reply, text=f"{reply.text} {offer}", buttons=(Button("Imitate", Invocation("mimic", {"user": to_imitate})),)
    )


def _is_a_name(text: str) -> bool:
    return any(map(is_telling, WORDS.phrase(text)))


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
        note = f"Remixed from the wiki page {escape_markdown(page.title)}: <{page.url}>"
        return Reply(made.text, note=note, remixed=True, verbatim=True)

    return await run_remix(request, write)


COMMANDS = (
    Command(
        "tellme",
        "Remix what has been said about a topic",
        {
            "tellme about everything2": "A remix of the messages that mention it",
            "tellme about something": "A topic that has been lively here of late",
            "tellme about @user": "A remix of what has been said about them; `me` works too",
            "tellme about [The Goose]": "A remix of the writeups with that title, or else of that channel",
        },
        tellme,
        parameters=(ABOUT._replace(description="A topic, or a [title]", required=True),),
        options=REMIXING,
        schedulable=True,
    ),
)
