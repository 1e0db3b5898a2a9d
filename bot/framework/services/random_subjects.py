"""Draws what a command leaves to chance: a member, people who talk to each other, or a topic.

Only those who may be imitated are drawn. The words that ask for a draw count only bare, so a mention or quotes still
reach a member called "random" and the topic "something".
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice, pairwise
from typing import TypeVar

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import has_left, resolve_subjects, why_not_imitate
from bot.framework.services.remixing import build_selection, find_rows_here, make_rng, require_text
from bot.games.activity import count_exchanges, count_speakers, find_lively_topics
from bot.records import Person
from bot.text.display import escape_markdown
from bot.text.tokens import fold

Subject = TypeVar("Subject")
Write = Callable[[tuple[Person, ...], str], Awaitable[Reply]]  # a remix of these people, on this topic

_ANY_MEMBER, _ANY_TOPIC = "random", "something"
_REGULARS = 12
_MOST_CONSIDERED = 40
_REGULAR_MESSAGES = 5
_MOST_TRIES = 4
_THIRD_VOICE_CHANCE = 0.4
_ENOUGH_HERE = 50  # messages, for a channel to have topics of its own


def is_random(name: str) -> bool:
    return name.lower() == _ANY_MEMBER


async def write_about(request: Request, write: Write, people: tuple[Person, ...], topic: str) -> Reply:
    """Write a remix on a topic or, for `something`, on one that has been lively of late."""
    if topic.lower() != _ANY_TOPIC:
        return await write(people, topic)
    rng = make_rng(request)

    def draw(view: View) -> list[str]:
        selection = replace(_select(request, view), people=tuple(map(key_of, people)))
        here = replace(selection, channels=selection.channels or find_rows_here(request, view))
        is_busy = view.count(here, _ENOUGH_HERE) == _ENOUGH_HERE
        return _shuffle(find_lively_topics(view, here if is_busy else selection, selection, rng), rng)

    async def write_one(drawn: str) -> Reply:
        reply = await write(people, f'"{drawn}"')
        return replace(reply, note=f"About {escape_markdown(drawn)}. {reply.note}".strip())

    if not (topics := await request.read(draw)):
        raise Refusal("No topic has come up often enough yet. Name one.")
    return await _try_in_turn(request, topics, fold, write_one)


async def write_as_anyone(request: Request, write: Write, topic: str) -> Reply:
    """Write an imitation of an active member; given a topic, of one who has talked about it."""
    others = await resolve_subjects(request)  # named by `from:`, for a blend
    drawn = await _draw_speakers(request, "" if topic.lower() == _ANY_TOPIC else topic, make_rng(request))

    async def write_one(person: Person) -> Reply:
        if await has_left(request, person):
            raise _refuse_for_nobody(topic)
        return await write_about(request, write, (person, *others), topic)

    if not (candidates := [person for person in drawn if key_of(person) not in map(key_of, others)]):
        raise _refuse_for_nobody(topic)
    return await _try_in_turn(request, candidates, key_of, write_one)


async def write_as_friends(request: Request, write: Write, topic: str) -> Reply:
    """Write an exchange between two or three people who answer each other, or failing that, who are active."""
    rng = make_rng(request)

    def draw(view: View) -> list[tuple[Person, ...]]:
        exchanges = count_exchanges(view, _select(request, view))
        is_barred = cache(partial(why_not_imitate, request, view))
        pairs = ((pair, count) for pair, count in exchanges.most_common() if not any(map(is_barred, pair)))
        return _draw_groups(dict(islice(pairs, _REGULARS)), rng)

    async def write_one(group: tuple[Person, ...]) -> Reply:
        if len(present := await keep_present(request, group, len(group))) < 2:
            raise too_few
        return await write_about(request, write, tuple(present), topic)

    example = request.format_command("convo @a @b")
    too_few = Refusal(f"I found no two people whom I may imitate for that. Name them, like {example}.")
    groups, named_topic = await request.read(draw), "" if topic.lower() == _ANY_TOPIC else topic
    if named_topic or not groups:
        speakers = await _draw_speakers(request, named_topic, rng)
        on_topic = [group for group in groups if set(map(key_of, group)) & set(map(key_of, speakers))]
        groups = on_topic or list(pairwise(speakers))
    if not groups:
        raise too_few
    return await _try_in_turn(request, groups, lambda group: frozenset(map(key_of, group)), write_one)


async def draw_regulars(request: Request, wanted: int, rng: np.random.Generator) -> list[Person]:
    """Draw up to this many of those who have said most of late, in random order."""
    return await keep_present(request, await _draw_speakers(request, "", rng), wanted)


async def keep_present(request: Request, people: Sequence[Person], wanted: int) -> list[Person]:
    """Keep the first few who have not left. Each costs a call to Discord, so no more are asked about than needed."""
    kept: list[Person] = []
    while people and (missing := wanted - len(kept)):
        batch, people = people[:missing], people[missing:]
        gone = await asyncio.gather(*(has_left(request, person) for person in batch))
        kept += [person for person, is_gone in zip(batch, gone, strict=True) if not is_gone]
    return kept


async def _try_in_turn(
    request: Request,
    subjects: list[Subject],
    identify: Callable[[Subject], object],
    write: Callable[[Subject], Awaitable[Reply]],
) -> Reply:
    """Write about the first subject that gives a remix. Without a seed, those drawn lately wait their turn."""
    lately = request.memory.drawn_lately
    if request.options.seed is None:
        turns = {mark: turn for turn, mark in enumerate(lately)}
        subjects = sorted(subjects, key=lambda subject: turns.get(hash(identify(subject)), -1))
    refusals = []
    for subject in subjects[:_MOST_TRIES]:
        try:
            reply = await write(subject)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            lately.append(hash(identify(subject)))
            return reply
    raise refusals[0]


async def _draw_speakers(request: Request, topic: str, rng: np.random.Generator) -> list[Person]:
    """Shuffle those who have said most of late, or on a topic. Those who have said next to nothing come last."""

    def draw(view: View) -> list[Person]:
        messages = count_speakers(view, _select(request, view), topic, _MOST_CONSIDERED, rng)
        regulars = list(
            islice((person for person in messages if not why_not_imitate(request, view, person)), _REGULARS)
        )
        return sorted(_shuffle(regulars, rng), key=lambda person: messages[person] < _REGULAR_MESSAGES)

    return await request.read(draw)


def _draw_groups(exchanges: Mapping[frozenset[Person], int], rng: np.random.Generator) -> list[tuple[Person, ...]]:
    """Order pairs by chance, the closest likeliest first. Some are joined by a third who talks to both."""
    pairs = sorted(exchanges, key=lambda pair: rng.exponential() / exchanges[pair])
    everyone = sorted(frozenset[Person]().union(*pairs), key=key_of)  # sorted, since a set's order ignores the seed
    groups = []
    for pair in pairs:
        mutual = [third for third in everyone if all(frozenset([third, one]) in exchanges for one in pair)]
        joining = _shuffle(mutual, rng)[:1] if rng.random() < _THIRD_VOICE_CHANCE else []
        groups.append((*_shuffle(sorted(pair, key=key_of), rng), *joining))
    return groups


def _select(request: Request, view: View) -> Selection:
    require_text(request, view)
    return build_selection(request, view)


def _shuffle(subjects: Sequence[Subject], rng: np.random.Generator) -> list[Subject]:
    return [subjects[index] for index in rng.permutation(len(subjects))]


def _refuse_for_nobody(topic: str) -> Refusal:
    return Refusal(f"I found nobody whom I may imitate {'who has talked about that' if topic else 'here'}.")
