"""`!ignore`: leaves a member, or messages that start a certain way, out of remixes. Nothing is erased."""

from msgspec.structs import replace

from bot.archive.read.view import View
from bot.archive.tables.people import find_everyone_named, key_of
from bot.errors import Refusal
from bot.framework.arguments.splitting import split_names
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter, Suggest
from bot.framework.formatting import format_count, format_list
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply, Visibility
from bot.framework.request import Request
from bot.framework.resolve.names import Fit, NameIndex, fetch_nicknames
from bot.framework.resolve.subjects import find_person
from bot.records import Person
from bot.text.display import escape_markdown, format_name
from bot.text.mentions import MentionKind, parse_id
from bot.text.tokens import fold

MAX_IGNORED_STARTS = 50
MAX_START_CHARS = 50
_COMMAND_MARKS = "!$%&+-./;=>?~"  # `+rep` is no name, though a member is called Rep


async def ignore(request: Request) -> Reply:
    """Ignore the member who is named or, if there is none, messages that start with the text."""
    if not (text := request.get("what")):
        return Reply(_describe_ignored(request), visibility=Visibility.PRIVATE)
    archive = get_archive(request)
    if people := await _find_members(request, text):
        await archive.change_settings(lambda s: replace(s, ignored_people=s.ignored_people.union(map(key_of, people))))
        blocklist = request.settings.blocklist
        what = format_list(f"<@{one.id}>" if one.id else f"**{format_name(one.name, blocklist)}**" for one in people)
    else:
        start = _parse_start(text)
        if not 0 < len(start) <= MAX_START_CHARS:
            raise Refusal(f"Mention a member, or give how the messages start, in 1 to {MAX_START_CHARS} characters.")
        if len(request.settings.ignored_starts | {start}) > MAX_IGNORED_STARTS:
            raise Refusal(f"A server can ignore at most {MAX_IGNORED_STARTS} ways to start.")
        await archive.change_settings(lambda s: replace(s, ignored_starts=s.ignored_starts | {start}))
        what = (
            "messages that start that way (I know no member by that name)"
            if text[0].isalpha()
            else "messages that start that way"
        )
    undo = request.format_command("unignore")
    return Reply(
        f"I now leave {what} out of remixes. Nothing is erased; {undo} undoes it.", visibility=Visibility.DISCREET
    )


async def unignore(request: Request) -> Reply:
    text, settings, archive = request.get("what"), request.settings, get_archive(request)
    if (start := _parse_start(text)) in settings.ignored_starts:
        await archive.change_settings(lambda s: replace(s, ignored_starts=s.ignored_starts - {start}))
    elif keys := settings.ignored_people & set(map(key_of, await _find_members(request, text))):
        await archive.change_settings(lambda s: replace(s, ignored_people=s.ignored_people - keys))
    else:
        raise Refusal(f"I am not ignoring that. {request.format_command('ignore')} sends you the list.")
    return Reply("Those messages are back in remixes.", visibility=Visibility.DISCREET)


async def _find_members(request: Request, text: str) -> list[Person]:
    """Find those who are mentioned, or the one who has this whole name or nickname. Quoted text names nobody."""
    if not text or text.startswith('"'):
        return []
    if all(ids := [parse_id(word, MentionKind.USER) for word in split_names(text)]):
        return [Person("", user_id) for user_id in ids]
    # The view no longer knows those who are ignored. Other authors that it does not know stay unknown.
    named = await get_archive(request).read(find_everyone_named, text)
    if ignored := [person for person in named if key_of(person) in request.settings.ignored_people]:
        return ignored
    nicknames = await fetch_nicknames(request, text)

    def find(view: View) -> list[Person]:
        index = NameIndex(view, nicknames)
        found = index.get_people(
            [key for key, fit in index.rate(text).items() if fit is Fit.WHOLE and text[0] not in _COMMAND_MARKS]
        )
        if len(found) > 1 or (not found and "@" in text):
            raise Refusal("Mention whom you mean. For how messages start, use quotes.")
        return found or list(filter(None, [find_person(request, view, text)]))

    return await request.look_up(find)


def _parse_start(text: str) -> str:
    return fold(text.strip('"')).strip()


def _describe_ignored(request: Request) -> str:
    settings = request.settings
    ignored = [f"<@{key}>" for key in sorted(settings.ignored_people) if key > 0]
    if nicks := len(settings.ignored_people) - len(ignored):
        ignored.append(format_count(nicks, "imported nick"))
    ignored += [f"“{escape_markdown(start)}…”" for start in sorted(settings.ignored_starts)]
    return f"Left out of remixes: {', '.join(ignored)}" if ignored else "I ignore nothing."


_WHAT = Parameter("what", "A member, or how the messages start", suggest=Suggest.PEOPLE)

COMMANDS = (
    Command(
        "ignore",
        "Leave a member, or some messages, out of remixes",
        {
            "ignore @user": "All that they say; nothing is erased",
            'ignore "pls rob"': "Messages that start that way, such as another bot's commands",
            "ignore": "Sends you the list",
        },
        ignore,
        access=Access.MANAGER,
        parameters=(_WHAT,),
        for_moderators=True,
        private=True,
        literal=True,
    ),
    Command(
        "unignore",
        "Bring ignored messages back",
        {"unignore @user": "Or a start, spelt as it was ignored"},
        unignore,
        access=Access.MANAGER,
        parameters=(_WHAT._replace(required=True, suggest=()),),
        for_moderators=True,
        private=True,
        literal=True,
    ),
)
