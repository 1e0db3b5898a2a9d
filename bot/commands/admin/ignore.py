"""`!ignore`: leaves a member, or messages that start a certain way, out of remixes. Nothing is erased."""

from msgspec.structs import replace

from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter, Suggest
from bot.framework.formatting import format_count
from bot.framework.raw_archive import get_archive
from bot.framework.reply import Reply, Visibility
from bot.framework.request import Request
from bot.framework.resolve.authors import find_author
from bot.framework.resolve.subjects import find_person
from bot.text.display import escaped, shown_name
from bot.text.tokens import fold

MAX_IGNORED_STARTS = 50
MAX_START_CHARS = 50


async def ignore(request: Request) -> Reply:
    """Ignore the member who is named or, if there is none, messages that start with the text."""
    if not (text := request.get("what")):
        return Reply(_describe_ignored(request), visibility=Visibility.PRIVATE)
    archive = get_archive(request)
    person = None if text.startswith('"') else await request.look_up(lambda view: find_person(request, view, text))
    if person:
        await archive.change_settings(lambda s: replace(s, ignored_people=s.ignored_people | {key_of(person)}))
        what = f"<@{person.id}>" if person.id else f"**{shown_name(person.name, request.settings.blocklist)}**"
    else:
        start = _parse_start(text)
        if not 0 < len(start) <= MAX_START_CHARS:
            raise Refusal(f"Mention a member, or give how the messages start, in 1 to {MAX_START_CHARS} characters.")
        if len(request.settings.ignored_starts | {start}) > MAX_IGNORED_STARTS:
            raise Refusal(f"A server can ignore at most {MAX_IGNORED_STARTS} ways to start.")
        await archive.change_settings(lambda s: replace(s, ignored_starts=s.ignored_starts | {start}))
        what = "messages that start that way"
    undo = request.format_command("unignore")
    return Reply(
        f"I now leave {what} out of remixes. Nothing is erased; {undo} undoes it.", visibility=Visibility.DISCREET
    )


async def unignore(request: Request) -> Reply:
    text, settings, archive = request.get("what"), request.settings, get_archive(request)
    if (start := _parse_start(text)) in settings.ignored_starts:
        await archive.change_settings(lambda s: replace(s, ignored_starts=s.ignored_starts - {start}))
    elif text and (key := key_of(await find_author(request, text.strip('"')))) in settings.ignored_people:
        await archive.change_settings(lambda s: replace(s, ignored_people=s.ignored_people - {key}))
    else:
        raise Refusal(f"I am not ignoring that. {request.format_command('ignore')} sends you the list.")
    return Reply("Those messages are back in remixes.", visibility=Visibility.DISCREET)


def _parse_start(text: str) -> str:
    return fold(text.strip('"')).strip()


def _describe_ignored(request: Request) -> str:
    settings = request.settings
    ignored = [f"<@{key}>" for key in sorted(settings.ignored_people) if key > 0]
    if nicks := len(settings.ignored_people) - len(ignored):
        ignored.append(format_count(nicks, "imported nick"))
    ignored += [f"“{escaped(start)}…”" for start in sorted(settings.ignored_starts)]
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
