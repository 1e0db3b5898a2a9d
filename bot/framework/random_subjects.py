"""Draws the people that a command leaves to chance, from among those who may be imitated."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from bot.archive.read.view import View
from bot.framework.remixing import build_selection, require_text
from bot.framework.request import Request
from bot.framework.resolve.subjects import has_left, why_not_imitate
from bot.records import Person

_RECENT_MESSAGES = 3000
_REGULARS = 12
_MOST_CONSIDERED = 40
_REGULAR_MESSAGES = 5


async def draw_regulars(request: Request, wanted: int, rng: np.random.Generator) -> list[Person]:
    """Draw up to this many of those who have said most of late, in random order."""

    def draw(view: View) -> list[Person]:
        require_text(request, view)
        speakers = view.recent_speakers(build_selection(request, view), _RECENT_MESSAGES)
        return _shuffle_regulars(request, view, Counter(speaker.person for speaker in speakers), rng)

    return await keep_present(request, await request.read(draw), wanted)


async def keep_present(request: Request, people: Sequence[Person], wanted: int) -> list[Person]:
    """Keep the first few who have not left. Each costs a call to Discord, so no more are asked about than needed."""
    kept: list[Person] = []
    while people and (missing := wanted - len(kept)):
        batch, people = people[:missing], people[missing:]
        gone = await asyncio.gather(*(has_left(request, person) for person in batch))
        kept += [person for person, is_gone in zip(batch, gone, strict=True) if not is_gone]
    return kept


def _shuffle_regulars(
    request: Request, view: View, messages: Mapping[Person, int], rng: np.random.Generator
) -> list[Person]:
    """Order the busiest people who may be imitated at random. Those who have said next to nothing come last."""
    busiest = [person for person, _ in Counter(messages).most_common(_MOST_CONSIDERED)]
    regulars = [person for person in busiest if not why_not_imitate(request, view, person)][:_REGULARS]
    shuffled = [regulars[index] for index in rng.permutation(len(regulars))]
    return sorted(shuffled, key=lambda person: messages[person] < _REGULAR_MESSAGES)
