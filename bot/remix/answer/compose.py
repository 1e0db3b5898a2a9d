"""Makes a whole answer: the line that fits best and, unless that says enough, a remix on the prompt's subject."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.remix.answer.acts import Demand
from bot.remix.answer.answerer import Answerer
from bot.remix.answer.prompt import Prompt
from bot.remix.answer.remarks import choose_remark
from bot.remix.compose import prepare
from bot.remix.generate.builder import run_together
from bot.remix.generate.judge import Judge
from bot.remix.refusals import UnknownTopic
from bot.remix.result import Remix, Sentence
from bot.remix.select.gather import select_people
from bot.remix.select.topics import find_telling_words
from bot.remix.spec import RemixSpec

_APT_FIT = 1.5
_WORDS_TRIED = 2
_WORDS_AFTER_REACTION = 12
_JUDGED_AS_TURNS = 6  # the critic spends most of its time on relevance, so it reads as little as for a turn


class NoAnswer(Refusal):
    def __init__(self) -> None:
        super().__init__("I have nothing to say to that.")


def make_answer(
    view: View, spec: RemixSpec, prompt: Prompt, rng: np.random.Generator, *, only_apt: bool = False
) -> Remix:
    """Answer a prompt, or raise `NoAnswer`. With `only_apt`, a mere reaction or a loose remark is not enough."""
    judge = Judge(spec, rng, _JUDGED_AS_TURNS)
    answer = Answerer(view, spec, rng, judge).answer(prompt, spec)
    if answer and only_apt and (answer.fit < _APT_FIT or answer.is_stale):
        answer = None
    if answer and answer.is_complete:
        return join_sentences([answer.sentence])
    # An answer that was given lately needs a remark to make it new.
    optional = bool(answer and not answer.is_stale) or only_apt
    words = _list_topics(
        view, spec, prompt, only_subjects=optional or (bool(answer) and prompt.demand is Demand.FORMULA)
    )
    if answer:
        spec = replace(spec, words=_WORDS_AFTER_REACTION)
    remark = None
    for word in words[: 1 if optional else _WORDS_TRIED]:
        with suppress(UnknownTopic):
            generator, topic = prepare(view, replace(spec, topic=word), rng, judge)
            if topic and (remark := choose_remark(generator, spec, prompt, topic, judge, optional=optional)):
                break
    if remark and (not only_apt or _has_every_subject(remark, prompt)):
        return join_sentences([answer.sentence, remark] if answer else [remark])
    if answer and not only_apt:
        return join_sentences([answer.sentence])
    raise NoAnswer


def join_sentences(sentences: list[Sentence]) -> Remix:
    return Remix(run_together(sentences), sentences)


def _list_topics(view: View, spec: RemixSpec, prompt: Prompt, *, only_subjects: bool) -> list[str]:
    """List the words of a prompt that are worth a remark, the most telling first."""
    subjects = " ".join(token.text for token in prompt.list_subjects())
    words = find_telling_words(view, select_people(spec), subjects)
    if not (words or only_subjects):
        words = find_telling_words(view, select_people(spec), prompt.text)
    return words


def _has_every_subject(sentence: Sentence, prompt: Prompt) -> bool:
    return {token.code for token in prompt.list_subjects()} <= {token.code for token in sentence.tokens}
