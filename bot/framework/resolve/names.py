"""Matches a typed name loosely against the names of those whose text an audience may read."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from enum import IntEnum

import regex

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.framework.request import Request
from bot.records import Person
from bot.text.blocking.disguises import plain
from bot.text.display import format_name

_RECENT_MESSAGES = 3000
_MOST_ACTIVE = 100  # as many as Discord looks up at once
_MOST_SUGGESTED = 3
_SIMILARITY = 0.66  # which two swapped letters of three just reach
_NOT_A_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


class Fit(IntEnum):
    """How well a typed name fits a real one. Case, accents and punctuation never count."""

    WHOLE = 0
    WORDS = 1  # it is one or more of the name's words
    START = 2
    START_OF_A_WORD = 3


class NameIndex:
    """The stored names of those whom a view knows, and those nicknames on the server that belong to them."""

    def __init__(self, view: View, nicknames: Mapping[int, str], among: Collection[int] | None = None) -> None:
        """Index everyone or, which is far quicker on a large server, the people with these keys."""
        stored = view.list_names(among)
        known = {key for key, _ in stored}
        self._view, self._nicknames = view, nicknames
        names = [*stored, *(pair for pair in nicknames.items() if pair[0] in known)]
        self._names = [(key, _normalise(name)) for key, name in names]

    def rate(self, typed: str) -> dict[int, Fit]:
        """Find the keys of everyone whose name fits, and the best fit of each."""
        wanted, fits = _normalise(typed), dict[int, Fit]()
        start = wanted.rstrip()
        for key, name in self._names if start else ():
            if start in name:
                tests = (name == wanted, wanted in name, name.startswith(start), True)
                fits[key] = min(Fit(tests.index(True)), fits.get(key, Fit.START_OF_A_WORD))
        return fits

    def match(self, typed: str, whole_words: bool = False) -> list[Person]:
        """Find the people whom a name fits best. One letter is too little to be the start of a name."""
        fits = self.rate(typed)
        best = min(fits.values(), default=Fit.WHOLE)
        if best >= Fit.START and (whole_words or len(_normalise(typed).strip()) < 2):
            return []
        return self.get_people([key for key, fit in fits.items() if fit is best][: _MOST_SUGGESTED + 1])

    def find_similar(self, typed: str) -> list[Person]:
        """Find the people whose name, or a word of it, is a slip or two away."""
        keys = {spelling: key for key, name in self._names for spelling in (*name.split(), name.strip())}
        wanted = _normalise(typed).strip()
        # Comparing is slow, so first leave out the spellings that have too few of its letters to be close.
        rests = "\n".join(keys).translate(dict.fromkeys(map(ord, wanted))).split("\n")
        near = [
            one
            for one, rest in zip(keys, rests, strict=False)
            if 2 * (len(one) - len(rest)) >= _SIMILARITY * (len(one) + len(wanted))
        ]
        close = get_close_matches(wanted, near, _MOST_SUGGESTED, _SIMILARITY)
        return self.get_people(list(dict.fromkeys(keys[spelling] for spelling in close)))

    def get_people(self, keys: list[int]) -> list[Person]:
        """Get people under the names that the server shows for them."""
        found = ((key, self._view.person(key)) for key in keys)
        return [Person(self._nicknames.get(key, person.name), person.id) for key, person in found if person]


def list_most_active(view: View) -> list[int]:
    """List the keys of those who have said most of late."""
    return [speaker.key for speaker in view.count_busiest(Selection(), _RECENT_MESSAGES, _MOST_ACTIVE)]


async def fetch_nicknames(request: Request, typed: str, active: list[int] | None = None) -> dict[int, str]:
    """Ask Discord what the active members, and those whose names start as typed, are called. History does not say."""
    if not request.context.on_discord:
        return {}
    if active is None:
        active = await request.look_up(list_most_active)
    return await request.context.fetch_nicknames([key for key in active if key > 0], typed.strip('@" '))


def format_did_you_mean(view: View, people: list[Person]) -> str:
    names = dict.fromkeys(f"**{format_name(person.name, view.blocklist)}**" for person in people[:_MOST_SUGGESTED])
    are_alike = len(names) < len(people[:_MOST_SUGGESTED])
    return "Mention the one you mean." if are_alike else f"Did you mean {' or '.join(names)}?"


def _normalise(name: str) -> str:
    """Write a name as its plain words, with a space before and after each."""
    name = plain(name)
    return f" {name if name.isalnum() else ' '.join(_NOT_A_WORD.sub(' ', name).split())} "
