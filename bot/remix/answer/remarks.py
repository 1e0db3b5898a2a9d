"""Makes a remark on a prompt's subject, for when the history has no full answer to it."""

from dataclasses import replace
from itertools import islice

import numpy as np

from bot.archive.read.view import View
from bot.chain.limits import Limits
from bot.chain.score.lexicon import Role, any_of, find_roles
from bot.remix.answer.prompt import Prompt
from bot.remix.answer.relevance import rate_relevance
from bot.remix.answer.sentences import find_address, list_terms
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.generate.judge import Judge
from bot.remix.result import Sentence
from bot.remix.select.anchors import Topic
from bot.remix.select.gather import gather
from bot.remix.select.topics import is_telling
from bot.remix.spec import RemixSpec
from bot.text.kinds import Kind

_USUAL_WORDS = 18
_SPELT, _READ = 16, 6  # remixes: to compare, and for the critic to read
_SHARED_WORD, _STRAY_WORD, _SOUNDNESS, _RELEVANCE = 0.8, 0.3, 3.0, 0.3
_FALSE_START, _QUESTION = 2.5, 0.8
_STARTS_A_TURN = any_of(Role.INTERJECTION, Role.MARK, Role.AND)


def remark_on_word(
    view: View, spec: RemixSpec, prompt: Prompt, word: str, rng: np.random.Generator, judge: Judge
) -> Sentence | None:
    """Remix the messages that hold one of the prompt's words."""
    for chains, topic in islice(gather(view, replace(spec, topic=word), rng), 1):
        generator = SentenceGenerator(chains, spec, view.blocklist, rng, judge)
        return choose_remark(generator, spec, prompt, topic or Topic(word, ()), judge)
    return None


def choose_remark(
    generator: SentenceGenerator, spec: RemixSpec, prompt: Prompt, topic: Topic, judge: Judge
) -> Sentence | None:
    """Of the best few remixes on a topic, choose the one that keeps closest to the prompt."""
    most = min(spec.words or _USUAL_WORDS, _USUAL_WORDS)
    remixes = generator.generate(topic.locate, Limits(min(Limits.min_words, most), most))
    heard = frozenset(list_terms(prompt.tokens))
    rated = [one._replace(appeal=one.appeal + _rate(one, heard)) for one in islice(remixes, _SPELT)]
    best = _sort([one for one in rated if topic.is_in(one.text)])[:_READ]
    lines = [one.tokens for one in best]
    if spec.critic and (gains := rate_relevance(spec.critic, prompt, lines, judge.budget)) is not None:
        bonuses = (_RELEVANCE * gains).tolist()
        best = _sort([one._replace(appeal=one.appeal + bonus) for one, bonus in zip(best, bonuses, strict=True)])
    return next(judge.sift(iter(best)), None)


def _rate(sentence: Sentence, heard: frozenset[int]) -> float:
    telling = {token.code for token in sentence.tokens if is_telling(token)}
    return (
        _SHARED_WORD * len(telling & heard)
        - _STRAY_WORD * len(telling - heard)
        - _FALSE_START * _answers_another(sentence)
        - _QUESTION * (sentence.tokens[-1].kind is Kind.QUESTION)
    )


def _answers_another(sentence: Sentence) -> bool:
    """Whether a sentence shows that it was said to someone else, by a name or by an opening such as "yeah"."""
    tokens = sentence.tokens
    return bool(
        _STARTS_A_TURN[find_roles(np.array([tokens[0].code], dtype=np.uint32))[0]]
        or find_address(tokens)
        or any(token.kind is Kind.PAUSE for token in tokens[1:2])
        or any(token.kind is Kind.MENTION for token in tokens)
    )


def _sort(sentences: list[Sentence]) -> list[Sentence]:
    return sorted(sentences, key=lambda one: -one.appeal - _SOUNDNESS * one.soundness)
