"""`!quiz`: rounds in which players guess who is imitated, who really said a line, or whether anyone did."""

import re
import time
from dataclasses import replace

import numpy as np
from msgspec import structs

from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.errors import Refusal
from bot.framework.arguments.parsing import Invocation
from bot.framework.command import Command
from bot.framework.declaration import Access, Parameter
from bot.framework.formatting import format_count, format_list, strip_markdown
from bot.framework.quiz_round import Pick, Round
from bot.framework.reply import Button, Live, Reply, Visibility
from bot.framework.request import Request
from bot.framework.resolve.subjects import why_not_imitate
from bot.framework.services.quiz_scores import read_scores, record_round
from bot.framework.services.random_subjects import draw_regulars
from bot.framework.services.remixing import build_reply, make_rng, run_remix
from bot.games.questions import Question, QuestionKind, set_question
from bot.records import Person
from bot.remix.spec import RemixSpec
from bot.text.display import format_name

ROUND_SECONDS = 60
SCHEDULED_ROUND_SECONDS = 3600  # nobody is waiting for it

_CONTESTANTS = 6  # more than are shown, so that the wrong answers can be chosen
_MOST_WINNERS_NAMED = 15
_SHARES = {QuestionKind.WHO: 0.4, QuestionKind.QUOTE: 0.35, QuestionKind.REAL: 0.25}
_PROMPTS = {
    QuestionKind.WHO: "🎭 Who am I imitating?",
    QuestionKind.QUOTE: "💬 Who really said this?",
    QuestionKind.REAL: "Did someone really say this?",
}


async def start(request: Request) -> Reply:
    """Open a round in this channel, unless what was typed is a guess."""
    if as_guess := _parse_guess(request):
        return Reply("", redirect=as_guess)
    rng = make_rng(request)
    kinds = _choose_kinds(request, rng)
    people = await draw_regulars(request, 0 if kinds == [QuestionKind.REAL] else _CONTESTANTS, rng)
    question, line = await _set_first_possible(request, kinds, people, rng)
    rounds, here, starter = request.memory.quizzes, request.context.channel_info.id, request.asker.person
    if request.get("after") and any(
        one.started_by == request.invocation and one.starter != starter for one in rounds.list_open(here)
    ):
        raise Refusal("Someone has just started the next round.")
    seconds = request.options.seconds or (ROUND_SECONDS if request.asker.present else SCHEDULED_ROUND_SECONDS)
    choices = _name_choices(request, question)
    round_ = Round(question, choices, line.trace, here, starter, request.invocation, time.time() + seconds)
    rounds.add(round_)
    return replace(_show_open(request, round_, line.text), spans=line.spans)


async def guess(request: Request) -> Reply:
    """Note a player's one guess in an open round."""
    round_, player = _find_round(request), request.asker.person
    async with round_.lock:
        if not round_.is_open:
            raise _refuse_as_over(request)
        if key_of(player) in round_.picks:
            raise Refusal("You have had your guess.")
        if (choice := round_.find_choice(request.get("choice"))) is None:
            raise Refusal(f"Choose from 1 to {len(round_.choices)}, or name one of the choices.")
        round_.picks[key_of(player)] = Pick(player, choice, request.sent_at_ms)
    round_.on_change()
    return Reply(f"Your guess is in: number {choice + 1}.", visibility=Visibility.DISCREET)


async def reveal(request: Request) -> Reply:
    """Close a round and show its answer. Before its time, only its starter or a manager may."""
    round_, asker = _find_round(request, started_by=request.asker.person), request.asker
    if not round_.is_open:
        raise _refuse_as_over(request)
    if not (asker.manager or key_of(asker.person) == key_of(round_.starter) or time.time() >= round_.closes_at_seconds):
        raise Refusal(f"Only its starter can end a round early. The answer comes {_format_due(round_)}.")
    await _check_still_allowed(request, round_)
    await _close(request, round_)
    return Reply(
        await _describe_result(request, round_),
        # Whoever pressed the button is looking at the post, which is about to show the answer to all.
        visibility=Visibility.DISCREET if request.get("round") and round_.post_id else Visibility.PUBLIC,
        buttons=(_make_next_button(round_),),
        trace=round_.trace,
    )


async def update_post(request: Request) -> Reply:
    """Make a round's post as it should now be, and end the round if its time is up."""
    round_, line = request.memory.quizzes.get(int(request.get("round"))), request.get("line")
    if round_ is None:
        raise Refusal(f"This round was called off. Start another with {request.format_command('quiz')}.")
    await _check_still_allowed(request, round_, line)
    if time.time() >= round_.closes_at_seconds:
        await _close(request, round_)
    if round_.is_open:
        return _show_open(request, round_, line)
    return Reply(
        f"{line}\n\n{await _describe_result(request, round_)}",
        label=_PROMPTS[round_.question.kind],
        buttons=(_make_next_button(round_),),
        remixed=True,
        subjects=round_.question.people,
        trace=round_.trace,
    )


def _parse_guess(request: Request) -> Invocation | None:
    """Read `quiz NAME` as a guess, if an open round here has that choice."""
    text, rounds = request.get("kind"), request.memory.quizzes
    if _read_kind(request) in ("", *_SHARES) or not rounds.list_open(request.context.channel_info.id):
        return None
    return None if _find_round(request).find_choice(text) is None else Invocation("quiz guess", {"choice": text})


def _read_kind(request: Request) -> str:
    return next((word for word in request.get("kind").lower().split() if word != "me"), "")


def _choose_kinds(request: Request, rng: np.random.Generator) -> list[QuestionKind]:
    """List the kind of question asked for, or else every kind in the order to try them."""
    if not (asked := _read_kind(request)):
        return [*map(QuestionKind, rng.choice(list(_SHARES), len(_SHARES), replace=False, p=list(_SHARES.values())))]
    if asked not in _SHARES:
        kinds = format_list((request.format_command(f"quiz {kind}") for kind in _SHARES), "or")
        raise Refusal(f"Start with {kinds}, and guess like {request.format_command('quiz 2')}.")
    return [QuestionKind(asked)]


async def _set_first_possible(
    request: Request, kinds: list[QuestionKind], people: list[Person], rng: np.random.Generator
) -> tuple[Question, Reply]:
    """Set a question of the first kind that the history allows, and return it with its line."""
    questions = []

    def ask(view: View, spec: RemixSpec) -> Reply:
        question, line = set_question(kinds[0], view, spec, people, rng)
        questions.append(question)
        return build_reply(view, line)

    try:
        line = await run_remix(request, ask)
    except Refusal:
        if len(kinds) == 1:
            raise
        return await _set_first_possible(request, kinds[1:], people, rng)
    return questions[0], line


def _name_choices(request: Request, question: Question) -> list[str]:
    return [format_name(person.name, request.settings.blocklist) for person in question.people] or ["Real", "Remix"]


def _show_open(request: Request, round_: Round, line: str) -> Reply:
    """Show a question. It has no sources, which would give the answer away."""
    choices, this = _name_choices(request, round_.question), {"round": str(round_.number)}
    buttons = [
        Button(strip_markdown(choice), Invocation("quiz guess", {"choice": str(number), **this}))
        for number, choice in enumerate(choices, 1)
    ]
    listed = ", ".join(f"{number}: {choice}" for number, choice in enumerate(choices, 1))
    to_guess = request.format_command("quiz 1")
    if request.context.on_discord:
        guessed = {0: "Nobody has", 1: "1 player has"}.get(len(round_.picks), f"{len(round_.picks)} players have")
        how = f"press, reply or say {to_guess}. {guessed} guessed. The answer comes {_format_due(round_)}"
    else:
        how = f"say {to_guess}, and then {request.format_command('quiz reveal')}"
    update = Invocation("quiz post", {"line": line, **this})
    return Reply(
        line,
        label=_PROMPTS[round_.question.kind],
        note=f"{listed}. One guess each: {how}." + ("" if _is_scored(round_) else " With a seed, there are no points."),
        buttons=(*buttons, Button("Reveal", Invocation("quiz reveal", this))),
        remixed=True,
        verbatim=True,
        subjects=round_.question.people,
        live=Live(update, round_.closes_at_seconds, round_.watch),
    )


def _find_round(request: Request, started_by: Person | None = None) -> Round:
    """Find the round of a button or of the post replied to, or else this channel's latest, or this person's."""
    rounds = request.memory.quizzes
    if number := request.get("round"):
        found = rounds.get(int(number))
    else:
        running = rounds.list_open(request.context.channel_info.id)
        own = [one for one in running if started_by and key_of(one.starter) == key_of(started_by)]
        found = rounds.find_posted(request.replied_to) or next(iter(own or running), None)
    if found is None or found.channel_id != request.context.channel_info.id:
        raise _refuse_as_over(request)
    return found


async def _check_still_allowed(request: Request, round_: Round, line: str = "") -> None:
    """Call a round off if it could no longer be set here. What is read for this guards the reply too."""

    def is_allowed(view: View) -> bool:
        rows = [stretch.row for stretch in round_.trace]
        messages = view.messages(rows)
        view.narrow_read_set(messages)  # one that is gone would hold back even the refusal
        return not (
            any(stretch.row not in messages for stretch in round_.trace)
            or any(why_not_imitate(request, view, person) for person in round_.question.people)
            or view.blocklist.blocks(line)
        )

    if not await request.look_up(is_allowed):
        request.memory.quizzes.call_off(round_)
        another = request.format_command("quiz")
        raise Refusal(f"That round drew on something that I may no longer use. Start another with {another}.")


async def _close(request: Request, round_: Round) -> None:
    """End a round and score it, once. If the scores cannot be stored, it stays open."""
    async with round_.lock:
        if round_.is_open:
            if round_.picks and _is_scored(round_):
                await record_round(request, round_)
            round_.is_open = False
            round_.on_change()


async def _describe_result(request: Request, round_: Round) -> str:
    answer = round_.question.answer
    winners = {key: pick.player for key, pick in round_.picks.items() if pick.choice == answer}
    scores = await read_scores(request, winners) if winners and _is_scored(round_) else {}
    names = [
        format_name(player.name, request.settings.blocklist)
        + (f" (🔥 {scores[key].streak} in a row)" if key in scores and scores[key].streak > 1 else "")
        for key, player in winners.items()
    ]
    if names:
        unnamed = [format_count(more, "other")] if (more := len(names) - _MOST_WINNERS_NAMED) > 0 else []
        result = f"{len(names)} of {len(round_.picks)} got it: {format_list(names[:_MOST_WINNERS_NAMED] + unnamed)}."
    else:
        result = "Nobody got it." if round_.picks else "Nobody guessed."
    return f"The answer is **{_name_choices(request, round_.question)[answer]}**. {result}"


def _is_scored(round_: Round) -> bool:
    """Whether a round gives points. A seed could repeat one whose answer is known."""
    return round_.started_by.options.seed is None


def _make_next_button(round_: Round) -> Button:
    again = round_.started_by
    values = again.values | {"after": str(round_.number)}
    options = structs.replace(again.options, seed=None, tts=False)
    return Button("Next", Invocation(again.name, values, options), lasting=True)


def _format_due(round_: Round) -> str:
    return f"<t:{round(round_.closes_at_seconds)}:R>"


def _refuse_as_over(request: Request) -> Refusal:
    return Refusal(f"That round is over. Start another with {request.format_command('quiz')}.")


COMMANDS = (
    Command(
        "quiz",
        "Guess who is imitated, who really said it, or real or remix",
        {
            "quiz": "A round of any kind; `quiz who`, `quiz quote` and `quiz real` choose",
            "quiz 2": "Your one guess; or press, reply with a name, or say `quiz NAME`",
            "quiz reveal": "End your round early, with the answer and who was right",
            "quiz scores": "Points and streaks",
        },
        start,
        parameters=(Parameter("kind", "`who`, `quote`, `real` or `scores`", suggest=(*_SHARES, "reveal", "scores")),),
        options=("seconds", "in", "after", "before", "tts", "seed"),
        schedulable=True,
    ),
    Command(
        "quiz guess",
        "Guess",
        {},
        guess,
        access=Access.MEMBER,
        pattern=re.compile(r"(?ia)(?:guess |(?=\d\d?$))(?P<choice>.+)"),
    ),
    Command("quiz reveal", "Show the answer", {}, reveal, access=Access.MEMBER, pattern=re.compile("(?i)reveal")),
    # Only a round's own post gives this command. No setting stops it, so that a round under way gets its ending.
    Command("quiz post", "Bring a round's post up to date", {}, update_post, access=Access.ESSENTIAL),
)
