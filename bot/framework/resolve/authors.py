"""Finds an author among all that the archive holds, for an erasure or for the operator."""

from bot.archive.tables.people import find_everyone_named, key_of, resolve_nick
from bot.errors import Refusal
from bot.framework.raw_archive import get_archive
from bot.framework.request import Request
from bot.framework.resolve.subjects import find_person
from bot.records import Person
from bot.text.mentions import MentionKind, parse_id

_NICK = "nick:"


async def find_author(request: Request, name: str) -> Person:
    """Find one person among all authors, banned and hidden ones too, so a reply must not show who was found.

    An unknown name counts as a nick: refusing it would tell which names the hidden channels hold.
    """
    archive = get_archive(request)
    await archive.flush()  # or someone who has only just spoken could be missed
    if name.lower().startswith(_NICK):
        if nick := name[len(_NICK) :].strip(' "'):
            return await archive.read(resolve_nick, nick)
        raise Refusal(f"Put the nick after `{_NICK}`.")
    if user_id := parse_id(name, MentionKind.USER):
        return await request.look_up(lambda view: find_person(request, view, name) or Person(name, user_id))
    # The one whom `mimic` would take counts too, where a hidden author fits the name better.
    found = [*await archive.read(find_everyone_named, name), *await request.look_up(lambda v: v.people_named(name))]
    if len({key_of(person) for person in found}) > 1:
        raise Refusal(
            "That name alone does not settle whom you mean. Name an account by mention or as `<@USER_ID>`, "
            f"and an imported nick that has no account as `{_NICK}NAME`."
        )
    return found[0] if found else await archive.read(resolve_nick, name.removeprefix("@"))
