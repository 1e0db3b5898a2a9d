"""Whom a command names, and whether they may be imitated."""

from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.arguments.splitting import split_at_signs, split_names
from bot.framework.request import Request
from bot.records import Person
from bot.text.mentions import MentionKind, parse_id

MAX_SUBJECTS = 4
ONESELF = ("me", "my", "myself")

_TOO_MANY = f"Name at most {MAX_SUBJECTS} people."
_SPEAK_UP = "Say a few things in a channel that I log."
_UNHEARD = "I have no messages from them that I may repeat here. Check the name, or mention them."


async def resolve_subjects(request: Request, text: str = "") -> tuple[Person, ...]:
    """Find the people named in the text or by `from:`, provided that each may be imitated."""
    texts = list(filter(None, [text, *request.options.people]))
    if len(texts) > MAX_SUBJECTS:
        raise Refusal(_TOO_MANY)

    def find(view: View) -> tuple[Person, ...]:
        found = {key_of(person): person for text in texts for person in _find_people(request, view, text)}
        if len(found) > MAX_SUBJECTS:
            raise Refusal(_TOO_MANY)
        for person in found.values():
            if reason := why_not_imitate(request, view, person):
                raise Refusal(reason)
        return tuple(found.values())

    people = await request.look_up(find) if texts else ()
    for person in people:
        if await has_left(request, person):
            raise Refusal(
                "They have left the server and so cannot opt out, which is why I don't imitate them. "
                f"A manager can allow it with {request.format_command('set departed on')}."
            )
    return people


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
    if not view.has_text_by(person):
        advice = _SPEAK_UP if request.context.on_discord else "Name someone, or start with `--as NAME`."
        return f"I have no messages from you that I may repeat here. {advice}" if own else _UNHEARD
    return None


async def has_left(request: Request, person: Person) -> bool:
    """Whether someone has left a server that does not imitate those who have."""
    asking = request.asker.present and person.id == request.asker.person.id
    if person.id is None or asking or request.settings.mimic_departed:
        return False
    return not await request.context.is_member(person.id)


def _find_people(request: Request, view: View, text: str) -> list[Person]:
    if whole := find_person(request, view, text):
        return [whole]
    parts = split_at_signs(text)
    if len(parts) > MAX_SUBJECTS:
        raise Refusal(_TOO_MANY)
    names = [name for part in parts for name in ([part] if find_person(request, view, part) else split_names(part))]
    if len(names) > MAX_SUBJECTS:
        raise Refusal(_TOO_MANY)
    found = [find_person(request, view, name) for name in names]
    if found and found[0] and None in found:
        raise Refusal(
            "I have no messages from one of them that I may repeat here. Check the names, and put `about` "
            "before a topic."
        )
    if not found or None in found:
        raise Refusal(_UNHEARD)
    return list(filter(None, found))
