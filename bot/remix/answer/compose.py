"""Makes a whole answer: the line that fits best and, unless that says enough, a remix on the prompt's subject."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.remix.answer.answerer import Answer, Answerer
from bot.remix.answer.prompt import Prompt
from bot.remix.compose import compose, prepare
from bot.remix.generate.builder import run_together
from bot.remix.generate.judge import Judge
from bot.remix.result import Remix
from bot.remix.select.gather import select_people
from bot.remix.select.topics import find_telling_words
from bot.remix.spec import RemixSpec

_WORDS_TRIED = 2
_WORDS_AFTER_REACTION = 14
_MOST_SUBJECTS = 3  # with more, a remix on one of them is beside the point
_JUDGED_AS_TURNS = 6  # the critic spends most of its time on relevance, so it reads as little as for a turn


class NoAnswer(Refusal):
    def __init__(self) -> None:
        super().__init__("I have nothing to say to that.")


def make_answer(
    view: View, spec: RemixSpec, prompt: Prompt, rng: np.random.Generator, *, only_apt: bool = False
) -> Remix:
    """Answer a prompt, or raise `NoAnswer`. With `only_apt`, a mere reaction or a word in common is not enough."""
    judge = Judge(spec, _JUDGED_AS_TURNS)
    answer = Answerer(view, spec, rng, judge).answer(prompt, spec)
    subjects = prompt.list_subjects()
    if (answer and answer.is_complete) or (only_apt and len(subjects) > _MOST_SUBJECTS):
        words = []
    else:
        text = " ".join(token.text for token in subjects) if answer or only_apt else prompt.text
        words = find_telling_words(view, select_people(spec), text)[:_WORDS_TRIED]
    remix = _remix_any(view, replace(spec, words=_WORDS_AFTER_REACTION) if answer else spec, words, rng, judge)
    whole = join_answer(answer, remix)
    if not whole or (only_apt and not remix and not (answer and answer.is_complete)):
        raise NoAnswer
    return whole


def join_answer(answer: Answer | None, remix: Remix | None) -> Remix | None:
    """Put an answer before the remix that goes on from it. One that was used lately gives way to the remix."""
    sentences = [answer.sentence] if answer and not (remix and answer.is_stale) else []
    sentences += remix.sentences if remix else []
    return Remix(run_together(sentences), sentences) if sentences else None


def _remix_any(
    view: View, spec: RemixSpec, words: Iterable[str], rng: np.random.Generator, judge: Judge
) -> Remix | None:
    for word in words:
        with suppress(Refusal):
            on_topic = replace(spec, topic=word)
            generator, topic = prepare(view, on_topic, rng, judge)
            return compose(generator, on_topic, topic, rng)
    return None
