"""Whom a command names, and whether they may be imitated."""

from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.arguments.splitting import ONESELF, split_names
from bot.framework.request import Request
from bot.framework.resolve.names import Fit, NameIndex, fetch_nicknames, format_did_you_mean
from bot.records import Person
from bot.text.kinds import FUNCTION_WORDS, word_kind
from bot.text.mentions import MentionKind, parse_id
from bot.text.tokens import fold

MAX_SUBJECTS = 4

_MOST_WORDS_IN_A_NAME = 4
_TOO_MANY = f"Name at most {MAX_SUBJECTS} people."
_SPEAK_UP = "Say a few things in a channel that I log."
_UNHEARD = "I haven't heard from anyone by that name here."


class _NoExactName(Exception):
    """A name needs the slower, loose search."""

    def __init__(self, name: str) -> None:
        self.name = name


async def resolve_subjects(request: Request, text: str = "") -> tuple[Person, ...]:
    """Find the people named in the text or by `from:`, provided that each may be imitated."""
    texts = list(filter(None, [text, *request.options.people]))
    if len(texts) > MAX_SUBJECTS:
        raise Refusal(_TOO_MANY)

    def find(view: View, index: NameIndex | None = None) -> tuple[Person, ...]:
        found = {key_of(person): person for text in texts for person in _find_people(request, view, index, text)}
        if len(found) > MAX_SUBJECTS:
            raise Refusal(_TOO_MANY)
        for person in found.values():
            if reason := why_not_imitate(request, view, person):
                raise Refusal(reason)
        return tuple(found.values())

    try:
        people = await request.look_up(find) if texts else ()
    except _NoExactName as missing:
        nicknames = await fetch_nicknames(request, missing.name)
        people = await request.look_up(lambda view: find(view, NameIndex(view, nicknames)))
    for person in people:
        if await has_left(request, person):
            raise Refusal(
                "They have left the server and so cannot opt out, which is why I don't imitate them. "
                f"A manager can allow it with {request.format_command('set departed on')}."
            )
    # Asking whether they are members has also told us what the server calls them now.
    return tuple(Person(request.context.get_member_name(one.id or 0) or one.name, one.id) for one in people)


def find_person(request: Request, view: View, name: str) -> Person | None:
    """Find someone by `me`, mention or name. A name is known only from text that this audience may read."""
    if name.lower() in ONESELF:
        return request.asker.person
    if user_id := parse_id(name, MentionKind.USER):
        known = view.person(user_id)
        return Person(request.context.get_member_name(user_id) or (known.name if known else "them"), user_id)
    found = view.people_named(name)
    if len(found) > 1:
        raise Refusal("More than one person goes by that name. Mention the one you mean.")
    return next(iter(found), None)


def why_not_imitate(request: Request, view: View, person: Person) -> str | None:
    """Say why someone may not be imitated here, or return None if they may."""
    consent = view.consent(person)
    own = request.asker.present and key_of(person) == key_of(request.asker.person)
    if consent.refuses_imitation:
        undo = request.format_command("optin" if consent.opted_out else "mimic on")
        return (
            f"You have asked not to be imitated. {undo} undoes that." if own else "They have asked not to be imitated."
        )
    if not consent.allows_use(view.settings.opt_in):
        return f"On this server I only imitate people who have said {request.format_command('optin')}."
    if own and key_of(person) in view.settings.ignored_people:
        return "A moderator has left your messages out of remixes on this server."
    if not view.has_text_by(person):
        advice = _SPEAK_UP if request.context.on_discord else "Name someone, or start with `--as NAME`."
        return f"I haven't heard from you here yet. {advice}" if own else "I haven't heard from them here yet."
    return None


async def has_left(request: Request, person: Person) -> bool:
    """Whether someone has left a server that does not imitate those who have."""
    asking = request.asker.present and person.id == request.asker.person.id
    if person.id is None or asking or request.settings.mimic_departed:
        return False
    return not await request.context.is_member(person.id)


def _find_people(request: Request, view: View, index: NameIndex | None, text: str) -> list[Person]:
    """Read a text as one name or as several, taking the longest name that fits at each word."""

    def find(name: str) -> Person | None:
        stored = find_person(request, view, name)
        if stored and not fold(stored.name).startswith(fold(name.removeprefix("@")) + " "):
            return stored
        if not index:  # a first name has to wait, since it may be someone else's whole nickname
            if stored:
                raise _NoExactName(name)
            return None
        # Among several words, a stray `for` or `a` is not the start of a name.
        found = (
            []
            if "<@" in name
            else index.match(name, whole_words=name != text and word_kind(fold(name)) in FUNCTION_WORDS)
        )
        if len(found) > 1 and not (stored and index.rate(name).get(key_of(found[0])) is not Fit.WHOLE):
            raise Refusal(f"More than one person has a name like that. {format_did_you_mean(view, found)}")
        return found[0] if len(found) == 1 else stored

    if whole := find(text):
        return [whole]
    words, people = split_names(text), list[Person]()
    if len(words) > MAX_SUBJECTS * _MOST_WORDS_IN_A_NAME:
        raise Refusal(_TOO_MANY)
    while words:
        for length in range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1):
            if person := find(" ".join(words[:length])):
                people.append(person)
                del words[:length]
                break
        else:
            if not index:
                raise _NoExactName(words[0])
            if similar := index.find_similar(" ".join(words)) or index.find_similar(words[0]):
                raise Refusal(f"{_UNHEARD} {format_did_you_mean(view, similar)}")
            advice = "Check the names, and put `about` before a topic." if people else "Check it, or mention them."
            raise Refusal(f"{_UNHEARD} {advice}")
    if not people:
        raise Refusal(_UNHEARD)
    return people
