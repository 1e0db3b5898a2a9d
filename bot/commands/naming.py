"""From what people type to the persons and channels they mean, and from mentions back to names."""

import re
from collections.abc import Callable

from bot.archive.people import key_of
from bot.archive.view import View
from bot.audience import Place, PlaceKind
from bot.commands.request import Request
from bot.commands.scene import DiscordScene
from bot.errors import Refusal
from bot.records import Person
from bot.text.display import shown_name
from bot.text.tokens import fold

MAX_VOICES = 4
MAX_PLACES = 50

_USER = re.compile(r"<@!?([1-9]\d{0,18})>")
_MENTION = re.compile(r"<(@!?|@&|#)(\d{1,19})>")
_NAMES = re.compile(r'"([^"]+)"|(<[@#][!&]?\d+>|[^\s,<]+)')
_ABOUT = re.compile(r"(?:^|\s)about(?:\s|$)", re.IGNORECASE)
_LARGEST_ID = (1 << 63) - 1


def split_about(text: str) -> tuple[str, str]:
    """`a b about X` as `a b` and `X`."""
    before, *after = _ABOUT.split(text, maxsplit=1)
    return before.strip(), "".join(after).strip()


def split_confirm(text: str) -> tuple[str, bool]:
    rest, _, last = text.rpartition(" ")
    return (rest, True) if last.lower() == "confirm" else (text, False)


def split_names(text: str) -> list[str]:
    return [quoted or plain for quoted, plain in _NAMES.findall(text) if plain.lower() not in ("and", "&", "+")]


def user_id_in(name: str) -> int | None:
    mention = _USER.fullmatch(name)
    return int(mention[1]) if mention and int(mention[1]) <= _LARGEST_ID else None


def find_person(request: Request, view: View, name: str) -> Person | None:
    """By `me`, mention or name. A name is known only from text that this audience may read."""
    if name.lower() in ("me", "my", "myself"):
        return request.asker.person
    if user_id := user_id_in(name):
        known = view.person(user_id)
        return Person(request.scene.member_name(user_id) or (known.name if known else "them"), user_id)
    found = view.people_named(name) or view.people_named(name.removeprefix("@"))
    exact = [person for person in found if person.name == name.removeprefix("@")]
    if len(exact or found) > 1:
        raise Refusal("More than one person goes by that name. Mention the one you mean.")
    return next(iter(exact or found), None)


def find_people(request: Request, view: View, text: str) -> list[Person]:
    if whole := find_person(request, view, text):
        return [whole]
    names = split_names(text)
    if len(names) > MAX_VOICES:
        raise Refusal(f"Name at most {MAX_VOICES} people.")
    found = [find_person(request, view, name) for name in names]
    if not found or None in found:
        raise Refusal("I have no messages from them that I may repeat here. Check the name, or mention them.")
    return list(filter(None, found))


async def voices(request: Request, text: str = "") -> tuple[Person, ...]:
    """The people named in the text or by `from:`, provided that each may be imitated."""
    texts = list(filter(None, [text, *request.options.many("from")]))
    if len(texts) > MAX_VOICES:
        raise Refusal(f"Name at most {MAX_VOICES} people.")

    def find(view: View) -> tuple[Person, ...]:
        found = {key_of(person): person for text in texts for person in find_people(request, view, text)}
        if len(found) > MAX_VOICES:
            raise Refusal(f"Name at most {MAX_VOICES} people.")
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


def why_not_imitate(request: Request, view: View, person: Person) -> str | None:
    consent = view.consent(person)
    if consent.mimic_off or consent.opted_in == 0:
        return "They have asked not to be imitated."
    if not consent.allows_use(view.settings.opt_in):
        return f"On this server I only imitate people who have said {request.typed('optin')}."
    if not view.has_text_by(person):
        return "I have no messages from them that I may repeat here. Check the name, or mention them."
    return None


async def has_left(request: Request, person: Person) -> bool:
    if person.id in (None, request.asker.person.id) or request.archive.settings.mimic_departed:
        return False
    return not await request.scene.is_member(person.id or 0)


def mention_namer(request: Request, view: View) -> Callable[[str], str]:
    def name_of(mention: str) -> str:
        match = _MENTION.fullmatch(mention)
        if not match or (target := int(match[2])) > _LARGEST_ID:
            return "@someone"
        scene = request.scene
        if match[1] == "#":
            return "#" + shown_name(_channel_name(request, view, target), view.blocklist)
        if match[1] == "@&":
            role = scene.layout.roles.get(target) if isinstance(scene, DiscordScene) else None
            return "@" + shown_name(role.name.removeprefix("@") if role else "role", view.blocklist)
        known = view.person(target)
        return "@" + shown_name(known.name if known else scene.member_name(target) or "", view.blocklist)

    return name_of


def find_places(request: Request, text: str) -> list[Place]:
    """The channels and categories that a manager names, each of which they must be able to read."""
    scene = request.scene.on_discord()
    names = [text] if not text or _places_called(request, text) else split_names(text)
    if len(names) > MAX_PLACES:
        raise Refusal(f"Name at most {MAX_PLACES} channels at a time.")
    places: list[Place] = []
    for name in names:
        found = _places_called(request, name) if name else [scene.place]
        channels = [place for place in found if place.kind is not PlaceKind.CATEGORY]
        if len(channels or found) != 1:
            problem = (
                "More than one channel has that name" if found else "I can't find that among the channels you can read"
            )
            raise Refusal(f"{problem}. Mention it like #general, name a category, or say `here`.")
        places += channels or found
    return places


def may_read(request: Request, place: Place) -> bool:
    scene, asker = request.scene.on_discord(), request.asker
    in_it = place.id == scene.place.id and place.kind is PlaceKind.PRIVATE_THREAD
    return in_it or scene.layout.readable_by(place, asker.person.id or 0, asker.role_ids)


def find_roles(request: Request, text: str) -> list[int]:
    layout = request.scene.on_discord().layout
    known = {fold(role.name).removeprefix("@"): role.id for role in layout.roles.values()}
    known |= {f"<@&{role_id}>": role_id for role_id in layout.roles}
    names = [text] if fold(text).removeprefix("@") in known else split_names(text)
    found = [known.get(fold(name).removeprefix("@")) for name in names]
    if not found or None in found:
        raise Refusal("I can't find that role. Mention it, or give its exact name.")
    return list(filter(None, found))


def _places_called(request: Request, name: str) -> list[Place]:
    scene = request.scene.on_discord()
    if name.lower() == "here":
        return [scene.place]
    if mention := _MENTION.fullmatch(name):
        found = list(filter(None, [scene.find_place(int(mention[2]))]))
    else:
        wanted = fold(name).strip('"').removeprefix("#")
        found = [place for place in scene.layout.places.values() if fold(place.name) == wanted]
    return [place for place in found if place.kind is PlaceKind.CATEGORY or may_read(request, place)]


def _channel_name(request: Request, view: View, channel_id: int) -> str:
    """Even a channel's name is only for those who can see the channel."""
    scene = request.scene
    place = scene.find_place(channel_id) if isinstance(scene, DiscordScene) else None
    if place and scene.on_discord().layout.obstacle(place, scene.on_discord().place) is None:
        return place.name
    return next((channel.name for channel in view.channels if channel.discord_id == channel_id), "channel")
