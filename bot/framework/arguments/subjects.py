"""Whom a command names, and whether they may be imitated."""

from bot.archive.read.view import View
from bot.archive.tables.people import behind_nick, everyone_named, key_of
from bot.errors import Refusal
from bot.framework.arguments.mentions import user_id_in
from bot.framework.arguments.splitting import split_at_signs, split_names
from bot.framework.request import Request
from bot.records import Person

MAX_VOICES = 4
ONESELF = ("me", "my", "myself")

_NICK = "nick:"
_TOO_MANY = f"Name at most {MAX_VOICES} people."
_UNHEARD = "I have no messages from them that I may repeat here. Check the name, or mention them."


async def voices(request: Request, text: str = "") -> tuple[Person, ...]:
    """The people named in the text or by `from:`, provided that each may be imitated."""
    texts = list(filter(None, [text, *request.options.many("from")]))
    if len(texts) > MAX_VOICES:
        raise Refusal(_TOO_MANY)

    def find(view: View) -> tuple[Person, ...]:
        found = {key_of(person): person for text in texts for person in _find_people(request, view, text)}
        if len(found) > MAX_VOICES:
            raise Refusal(_TOO_MANY)
        for person in found.values():
            if reason := why_not_imitate(request, view, person):
                raise Refusal(reason)
        return tuple(found.values())

    people = await request.read(find) if texts else ()
    for person in people:
        if await has_left(request, person):
            raise Refusal(
                "They have left the server and so cannot opt out, which is why I don't imitate them. "
                f"A manager can allow it with {request.typed('set departed on')}."
            )
    return people


def find_person(request: Request, view: View, name: str) -> Person | None:
    """By `me`, mention or name. A name is known only from text that this audience may read."""
    if name.lower() in ONESELF:
        return request.asker.person
    if user_id := user_id_in(name):
        known = view.person(user_id)
        return Person(request.scene.member_name(user_id) or (known.name if known else "them"), user_id)
    found = view.people_named(name)
    if len(found) > 1:
        raise Refusal("More than one person goes by that name. Mention the one you mean.")
    return next(iter(found), None)


async def find_author(request: Request, name: str) -> Person:
    """Find one person among all authors, banned and hidden ones too, so a reply must not show who was found.

    An unknown name counts as a nick: refusing it would tell which names the hidden channels hold.
    """
    if name.lower().startswith(_NICK):
        if nick := name[len(_NICK) :].strip(' "'):
            return await request.archive.read(behind_nick, nick)
        raise Refusal(f"Put the nick after `{_NICK}`.")
    if user_id := user_id_in(name):
        return await request.read(lambda view: find_person(request, view, name) or Person(name, user_id))
    # The one whom `mimic` would take counts too, where a hidden author fits the name better.
    found = [*await request.archive.read(everyone_named, name), *await request.read(lambda v: v.people_named(name))]
    if len({key_of(person) for person in found}) > 1:
        raise Refusal(
            "That name alone does not settle whom you mean. Name an account by mention or as `<@USER_ID>`, "
            f"and an imported nick that has no account as `{_NICK}NAME`."
        )
    return found[0] if found else await request.archive.read(behind_nick, name.removeprefix("@"))


def why_not_imitate(request: Request, view: View, person: Person) -> str | None:
    consent = view.consent(person)
    own = request.asker.present and key_of(person) == key_of(request.asker.person)
    if consent.mimic_off or consent.opted_in == 0:
        undo = request.typed("optin" if consent.opted_in == 0 else "mimic on")
        return (
            f"You have asked not to be imitated. {undo} undoes that." if own else "They have asked not to be imitated."
        )
    if not consent.allows_use(view.settings.opt_in):
        return f"On this server I only imitate people who have said {request.typed('optin')}."
    if not view.has_text_by(person):
        return (
            f"I have no messages from you that I may repeat here. {request.scene.how_to_be_heard}" if own else _UNHEARD
        )
    return None


async def has_left(request: Request, person: Person) -> bool:
    asking = request.asker.present and person.id == request.asker.person.id
    if person.id is None or asking or request.archive.settings.mimic_departed:
        return False
    return not await request.scene.is_member(person.id)


def _find_people(request: Request, view: View, text: str) -> list[Person]:
    if whole := find_person(request, view, text):
        return [whole]
    parts = split_at_signs(text)
    if len(parts) > MAX_VOICES:
        raise Refusal(_TOO_MANY)
    names = [name for part in parts for name in ([part] if find_person(request, view, part) else split_names(part))]
    if len(names) > MAX_VOICES:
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
