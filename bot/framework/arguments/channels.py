"""The channels, categories and roles that a manager names."""

from collections.abc import Iterable

from bot.archive.tables.channels import known_ids
from bot.audience import ChannelInfo, ChannelType
from bot.errors import Refusal
from bot.framework.arguments.mentions import channel_id_in
from bot.framework.arguments.splitting import split_names
from bot.framework.formatting import series
from bot.framework.request import Request
from bot.text.tokens import fold

MAX_PLACES = 50
_MOST_LISTED = 40


def find_places(request: Request, text: str) -> list[ChannelInfo]:
    """The channels and categories that a manager names, each of which they must be able to read."""
    scene = request.scene.on_discord()
    names = [text] if not text or _places_called(request, text) else split_names(text)
    if len(names) > MAX_PLACES:
        raise Refusal(f"Name at most {MAX_PLACES} channels at a time.")
    places: list[ChannelInfo] = []
    for name in names:
        found = _places_called(request, name) if name else [scene.place]
        channels = without_categories(found)
        if len(channels or found) != 1:
            problem = (
                "More than one channel has that name" if found else "I can't find that among the channels you can read"
            )
            raise Refusal(f"{problem}. Mention it like #general, name a category, or say `here`.")
        places += channels or found
    return places


def find_channels(request: Request, text: str) -> list[ChannelInfo]:
    """A category stands for the channels in it now, so that a ticket opened there later is not included."""
    layout = request.scene.on_discord().layout
    named = find_places(request, text)
    categories = {place.id for place in named if place.kind is ChannelType.CATEGORY}
    inside = [place for place in layout.places.values() if place.parent_id in categories and may_read(request, place)]
    if places := list(dict.fromkeys(without_categories([*named, *inside]))):
        return places
    raise Refusal("That category has no channel that you can read.")


async def find_channel_ids(request: Request, text: str) -> list[int]:
    """For stopping: a mention of what is stored or learned will do, even if it is archived or hidden by now."""
    known = await request.archive.read(known_ids) | request.archive.settings.learned
    names = split_names(text)
    mentioned = {name: found for name in names if (found := channel_id_in(name)) and found in known}
    if not mentioned:
        return [place.id for place in find_channels(request, text)]
    others = " ".join(f'"{name}"' for name in names if name not in mentioned)
    places = find_channels(request, others) if others else []
    return list(dict.fromkeys([*mentioned.values(), *(place.id for place in places)]))


def without_categories(places: Iterable[ChannelInfo]) -> list[ChannelInfo]:
    return [place for place in places if place.kind is not ChannelType.CATEGORY]


def may_read(request: Request, place: ChannelInfo) -> bool:
    scene, asker = request.scene.on_discord(), request.asker
    in_it = place.id == scene.place.id and place.kind is ChannelType.PRIVATE_THREAD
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


def listing(places: list[ChannelInfo]) -> str:
    return listing_of_ids([place.id for place in places])


def listing_of_ids(ids: list[int]) -> str:
    """As mentions, which Discord shows only to those who can see the channel."""
    shown = [f"<#{channel_id}>" for channel_id in ids[:_MOST_LISTED]]
    if len(ids) > _MOST_LISTED:
        shown.append(f"{len(ids) - _MOST_LISTED} more")
    return series(shown or ["no channel yet"])


def _places_called(request: Request, name: str) -> list[ChannelInfo]:
    scene = request.scene.on_discord()
    if name.lower() == "here":
        return [scene.place]
    if channel_id := channel_id_in(name):
        found = list(filter(None, [scene.find_place(channel_id)]))
    else:
        wanted = fold(name).strip('"').removeprefix("#")
        found = [place for place in scene.layout.places.values() if fold(place.name) == wanted]
    return [place for place in found if place.kind is ChannelType.CATEGORY or may_read(request, place)]
