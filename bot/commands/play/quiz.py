"""Guess who is imitated, or whether a line is real."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.arguments.subjects import has_left, why_not_imitate
from bot.framework.declaration import Access, Command, Form, Slot
from bot.framework.formatting import series, unmarked
from bot.framework.memory import Quiz
from bot.framework.remixing import brief_for, randomness, remix_reply, require_text, selection_for
from bot.framework.reply import Button, Reply, Visibility
from bot.framework.request import Request
from bot.records import Person
from bot.remix.compose import compose, make_remix, prepare
from bot.remix.refusals import TooLittleText
from bot.remix.result import Remix, checksum
from bot.remix.select.anchors import locate_anywhere
from bot.text.display import shown_name

_RECENT_MESSAGES = 3000
_REGULARS = 10
_CHOICES = 4
_MOST_WINNERS_NAMED = 30
_WHO_SHARE = 0.6
_QUIZ_TOKENS = 400_000
_REAL_WORDS = (10, 20)  # as long as remixes tend to be, or length would give the answer away
# A button names its quiz, so that one left over from an earlier quiz cannot act on this one.
_MOVE = re.compile(r"(?:(reveal)|(?:guess )?(\d{1,2}))(?: of (\d{1,9}))?", re.IGNORECASE | re.ASCII)


async def quiz(request: Request) -> Reply:
    mode = request.text.lower().partition(" ")[0]
    if mode not in ("", "who", "real"):
        raise Refusal(f"Start with {request.typed('quiz who')} or {request.typed('quiz real')}, and guess by number.")
    rng = randomness(request)
    people = await _contestants(request, rng) if mode == "who" or (not mode and rng.random() < _WHO_SHARE) else []
    if len(people) >= 2:
        return await request.read(lambda view: _who(request, view, people, rng))
    if mode == "who":
        raise Refusal("That needs at least two people whom I may imitate here.")
    return await request.read(lambda view: _real_or_remix(request, view, rng))


async def play(request: Request) -> Reply:
    move = _MOVE.fullmatch(request.text)
    game = request.server.memory.quizzes.get(request.scene.key)
    if not move or game is None or game.number != int(move[3] or game.number):
        raise Refusal(f"That quiz is over. Start another with {request.typed('quiz')}.")
    return await (_reveal(request, game) if move[1] else _guess(request, game, int(move[2]) - 1))


async def _contestants(request: Request, rng: np.random.Generator) -> list[Person]:
    def regulars(view: View) -> list[Person]:
        counts = Counter(view.recent_speakers(selection_for(request, view), _RECENT_MESSAGES))
        people = [speaker.person for speaker, _ in counts.most_common(_REGULARS)]
        return [person for person in people if not why_not_imitate(request, view, person)]

    found = await request.read(regulars)
    chosen: list[Person] = []
    for index in rng.permutation(len(found)):
        if len(chosen) < _CHOICES and not await has_left(request, found[index]):
            chosen.append(found[index])
    return chosen


def _who(request: Request, view: View, people: list[Person], rng: np.random.Generator) -> Reply:
    brief = replace(brief_for(request, view), budget=_QUIZ_TOKENS)
    for answer in rng.permutation(len(people)).tolist():
        try:
            made = make_remix(view, replace(brief, people=(people[answer],)), rng)
        except TooLittleText:
            continue
        choices = [shown_name(person.name, view.blocklist) for person in people]
        return _start(request, view, made, "🎭 Who am I imitating?", choices, answer, tuple(people))
    raise TooLittleText(brief)


def _real_or_remix(request: Request, view: View, rng: np.random.Generator) -> Reply:
    require_text(request, view)
    brief = replace(brief_for(request, view), budget=_QUIZ_TOKENS)
    writer, _ = prepare(view, brief, rng)
    real = next(writer.quote(locate_anywhere(rng), *_REAL_WORDS), None) if rng.random() < 0.5 else None
    made = Remix(real.text, [real]) if real else compose(writer, brief, None, rng)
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
    memory, reply = request.server.memory, remix_reply(request, view, made)
    memory.quizzes_started += 1
    number = memory.quizzes_started
    memory.quizzes[request.scene.key] = Quiz(number, request.asker.person, choices, people, answer, reply.trace)
    buttons = [Button(unmarked(choice), f"quiz {index} of {number}") for index, choice in enumerate(choices, 1)]
    listed = ", ".join(f"{index}: {choice}" for index, choice in enumerate(choices, 1))
    how = "by button or like" if request.scene.has_buttons else "like"
    note = f"{listed}. One guess each, {how} {request.typed('quiz 1')}; then {request.typed('quiz reveal')}."
    # The sources would give the answer away.
    return replace(
        reply,
        label=question,
        note=note,
        subjects=people,
        trace=(),
        sources=(),
        buttons=(*buttons, Button("Reveal", f"quiz reveal of {number}")),
    )


async def _guess(request: Request, game: Quiz, choice: int) -> Reply:
    player = request.asker.person
    choices = await request.read(lambda view: _choices_now(request, view, game))
    if key_of(player) in game.guesses:
        raise Refusal("You have had your guess.")
    if choice not in range(len(game.choices)):
        raise Refusal(f"Choose from 1 to {len(game.choices)}.")
    game.guesses[key_of(player)] = (player.name, choice)
    return Reply(f"Your guess is {choices[choice]}.", visibility=Visibility.DISCREET)


def _choices_now(request: Request, view: View, game: Quiz) -> list[str]:
    """The choices as they may be shown now. Refuses if the quiz could no longer be set here."""
    checksums = {row: checksum(one.content) for row, one in view.messages(part.row for part in game.trace).items()}
    changed = any(checksums.get(part.row) != part.checksum for part in game.trace)
    if changed or any(why_not_imitate(request, view, person) for person in game.people):
        raise Refusal(
            f"That quiz drew on something that I may no longer use. Start another with {request.typed('quiz')}."
        )
    return [shown_name(person.name, view.blocklist) for person in game.people] or game.choices


async def _reveal(request: Request, game: Quiz) -> Reply:
    asker = request.asker
    if key_of(asker.person) not in (*game.guesses, key_of(game.asker)) and not asker.manager:
        raise Refusal("Have a guess first.")
    del request.server.memory.quizzes[request.scene.key]
    choices, blocklist = await request.read(lambda view: (_choices_now(request, view, game), view.blocklist))
    winners = [shown_name(name, blocklist) for name, choice in game.guesses.values() if choice == game.answer]
    if winners:
        result = f"Right: {series(winners[:_MOST_WINNERS_NAMED])} ({len(winners)} of {len(game.guesses)})."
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
        slots=(Slot("kind", "`who` or `real`", suggest=("who", "real", "reveal")),),
        options=("in", "after", "before", "tts", "seed"),
        schedulable=True,
        other_form=Form(_MOVE, play, Access.MEMBER),
    ),
)
