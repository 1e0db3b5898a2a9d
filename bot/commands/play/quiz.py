"""`!quiz`: guess who is imitated, or whether a line is real."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.arguments.parsing import Invocation
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter
from bot.framework.formatting import format_list, strip_markdown
from bot.framework.quiz_round import Quiz
from bot.framework.remixing import (
    build_reply,
    build_selection,
    make_rng,
    require_text,
    run_remix,
)
from bot.framework.reply import Button, Reply, Visibility
from bot.framework.request import Request
from bot.framework.resolve.subjects import has_left, why_not_imitate
from bot.records import Person
from bot.remix.compose import compose, make_remix, prepare
from bot.remix.refusals import TooLittleText
from bot.remix.result import Remix, checksum
from bot.remix.select.anchors import locate_anywhere
from bot.remix.spec import RemixSpec
from bot.text.display import shown_name

_RECENT_MESSAGES = 3000
_REGULARS = 10
_CHOICES = 4
_MOST_WINNERS_NAMED = 30
_WHO_SHARE = 0.6
_QUIZ_TOKENS = 400_000
_REAL_WORDS = (10, 20)  # as long as remixes tend to be, or length would give the answer away


async def quiz(request: Request) -> Reply:
    mode = request.get("kind").lower().partition(" ")[0]
    if mode not in ("", "who", "real"):
        raise Refusal(
            f"Start with {request.format_command('quiz who')} or {request.format_command('quiz real')}, "
            "and guess by number."
        )
    rng = make_rng(request)
    people = await _contestants(request, rng) if mode == "who" or (not mode and rng.random() < _WHO_SHARE) else []
    if len(people) >= 2:
        return await run_remix(request, lambda view, spec: _who(request, view, spec, people, rng))
    if mode == "who":
        raise Refusal("That needs at least two people whom I may imitate here.")
    return await run_remix(request, lambda view, spec: _real_or_remix(request, view, spec, rng))


def _find_running(request: Request) -> Quiz:
    """Find this channel's quiz. A button names its own, so that one left over cannot act on a later quiz."""
    game = request.memory.quizzes.get(request.context.channel_info.id)
    if game is None or request.get("quiz") not in ("", str(game.number)):
        raise Refusal(f"That quiz is over. Start another with {request.format_command('quiz')}.")
    return game


async def _contestants(request: Request, rng: np.random.Generator) -> list[Person]:
    def regulars(view: View) -> list[Person]:
        counts = Counter(view.recent_speakers(build_selection(request, view), _RECENT_MESSAGES))
        people = [speaker.person for speaker, _ in counts.most_common(_REGULARS)]
        return [person for person in people if not why_not_imitate(request, view, person)]

    found = await request.read(regulars)
    chosen: list[Person] = []
    for index in rng.permutation(len(found)):
        if len(chosen) < _CHOICES and not await has_left(request, found[index]):
            chosen.append(found[index])
    return chosen


def _who(request: Request, view: View, spec: RemixSpec, people: list[Person], rng: np.random.Generator) -> Reply:
    spec = replace(spec, budget=_QUIZ_TOKENS)
    for answer in rng.permutation(len(people)).tolist():
        try:
            made = make_remix(view, replace(spec, people=(people[answer],)), rng)
        except TooLittleText:
            continue
        choices = [shown_name(person.name, view.blocklist) for person in people]
        return _start(request, view, made, "🎭 Who am I imitating?", choices, answer, tuple(people))
    raise TooLittleText(spec)


def _real_or_remix(request: Request, view: View, spec: RemixSpec, rng: np.random.Generator) -> Reply:
    require_text(request, view)
    spec = replace(spec, budget=_QUIZ_TOKENS)
    writer, _ = prepare(view, spec, rng)
    real = next(writer.quote(locate_anywhere(rng), *_REAL_WORDS), None) if rng.random() < 0.5 else None
    made = Remix(real.text, [real]) if real else compose(writer, spec, None, rng)
    return _start(request, view, made, "Did someone really say this?", ["Real", "Remix"], 0 if real else 1)


def _start(
    request: Request,
    view: View,
    made: Remix,
    question: str,
    choices: list[str],
    answer: int,
    people: tuple[Person, ...] = (),
) -> Reply:
    memory, reply = request.memory, build_reply(view, made)
    memory.quizzes_started += 1
    number = memory.quizzes_started
    memory.quizzes[request.context.channel_info.id] = Quiz(
        number, request.asker.person, choices, people, answer, reply.trace
    )
    buttons = [
        Button(strip_markdown(choice), Invocation("quiz guess", {"choice": str(index), "quiz": str(number)}))
        for index, choice in enumerate(choices, 1)
    ]
    listed = ", ".join(f"{index}: {choice}" for index, choice in enumerate(choices, 1))
    how = "by button or like" if request.context.on_discord else "like"
    to_guess, to_reveal = request.format_command("quiz 1"), request.format_command("quiz reveal")
    note = f"{listed}. One guess each, {how} {to_guess}; then {to_reveal}."
    # The sources would give the answer away.
    return replace(
        reply,
        label=question,
        note=note,
        subjects=people,
        trace=(),
        sources=(),
        buttons=(*buttons, Button("Reveal", Invocation("quiz reveal", {"quiz": str(number)}))),
    )


async def guess(request: Request) -> Reply:
    game, player, choice = _find_running(request), request.asker.person, int(request.get("choice")) - 1
    choices = await request.read(lambda view: _choices_now(request, view, game))
    if key_of(player) in game.guesses:
        raise Refusal("You have had your guess.")
    if choice not in range(len(game.choices)):
        raise Refusal(f"Choose from 1 to {len(game.choices)}.")
    game.guesses[key_of(player)] = (player.name, choice)
    return Reply(f"Your guess is {choices[choice]}.", visibility=Visibility.DISCREET)


def _choices_now(request: Request, view: View, game: Quiz) -> list[str]:
    """Give the choices as they may be shown now. Refuse if the quiz could no longer be set here."""
    checksums = {row: checksum(one.content) for row, one in view.messages(part.row for part in game.trace).items()}
    changed = any(checksums.get(part.row) != part.checksum for part in game.trace)
    if changed or any(why_not_imitate(request, view, person) for person in game.people):
        raise Refusal(
            "That quiz drew on something that I may no longer use. "
            f"Start another with {request.format_command('quiz')}."
        )
    return [shown_name(person.name, view.blocklist) for person in game.people] or game.choices


async def reveal(request: Request) -> Reply:
    game, asker = _find_running(request), request.asker
    if key_of(asker.person) not in (*game.guesses, key_of(game.asker)) and not asker.manager:
        raise Refusal("Have a guess first.")
    del request.memory.quizzes[request.context.channel_info.id]
    choices, blocklist = await request.read(lambda view: (_choices_now(request, view, game), view.blocklist))
    winners = [shown_name(name, blocklist) for name, choice in game.guesses.values() if choice == game.answer]
    if winners:
        result = f"Right: {format_list(winners[:_MOST_WINNERS_NAMED])} ({len(winners)} of {len(game.guesses)})."
    else:
        result = "Nobody got it." if game.guesses else "Nobody guessed."
    return Reply(f"The answer is **{choices[game.answer]}**. {result}", trace=game.trace)


COMMANDS = (
    Command(
        "quiz",
        "Guess who is imitated, or real or remix",
        {
            "quiz": "Either kind; `quiz who` and `quiz real` choose",
            "quiz 2": "Your one guess, if you would rather type than press",
            "quiz reveal": "The answer, and who was right",
        },
        quiz,
        parameters=(Parameter("kind", "`who` or `real`", suggest=("who", "real", "reveal")),),
        options=("in", "after", "before", "tts", "seed"),
        schedulable=True,
    ),
    Command(
        "quiz guess", "Guess", {}, guess, access=Access.MEMBER, pattern=re.compile(r"(?ia)(?:guess )?(?P<choice>\d\d?)")
    ),
    Command("quiz reveal", "Show the answer", {}, reveal, access=Access.MEMBER, pattern=re.compile("(?i)reveal")),
)
