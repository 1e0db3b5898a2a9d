"""Makes a remark on a prompt's subject, for when the history has no full answer to it."""

from itertools import islice

import numpy as np

from bot.chain.limits import Limits
from bot.chain.score.lexicon import Role, any_of, find_roles
from bot.remix.answer.prompt import Prompt
from bot.remix.answer.relevance import rate_relevance
from bot.remix.answer.sentences import find_address, list_terms
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.generate.judge import Judge
from bot.remix.result import Sentence
from bot.remix.select.anchors import Topic
from bot.remix.select.topics import is_telling
from bot.remix.spec import RemixSpec
from bot.text.kinds import Kind

_USUAL_WORDS = 18
_COMPARED, _COMPARED_QUICKLY, _READ = 12, 4, 6  # remixes; the critic reads the best of them
_SHARED_WORD, _STRAY_WORD, _SOUNDNESS, _RELEVANCE = 0.8, 0.3, 3.0, 2.0
_LEAST_RELEVANCE = -0.5  # log-odds
_FALSE_START, _QUESTION = 2.5, 0.8
_STARTS_A_TURN = any_of(Role.INTERJECTION, Role.MARK, Role.AND)


def choose_remark(
    generator: SentenceGenerator,
    spec: RemixSpec,
    prompt: Prompt,
    topic: Topic,
    judge: Judge,
    *,
    optional: bool = False,
    quick: bool = False,
) -> Sentence | None:
    """Of the best few remixes on a topic, choose the one that keeps closest to the prompt.

    An `optional` remark is left out if the critic finds it unlikely to read as an answer.
    A `quick` choice compares fewer, for a reply that needs several.
    """
    most = min(spec.words or _USUAL_WORDS, _USUAL_WORDS)
    remixes = generator.generate(topic.locate, Limits(min(Limits.min_words, most), most), quick=quick)
    heard = frozenset(list_terms(prompt.tokens))
    compared = islice(remixes, _COMPARED_QUICKLY if quick else _COMPARED)
    rated = [one._replace(appeal=one.appeal + _rate(one, heard)) for one in compared]
    best = _sort([one for one in rated if topic.is_in(one.text)])[:_READ]
    lines = [one.tokens for one in best]
    if spec.critic and (ratings := rate_relevance(spec.critic, prompt, lines, judge.budget)) is not None:
        close = [
            pair for pair in zip(best, ratings.tolist(), strict=True) if pair[1] >= _LEAST_RELEVANCE or not optional
        ]
        best = _sort([one._replace(appeal=one.appeal + _RELEVANCE * odds) for one, odds in close])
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
