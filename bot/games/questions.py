"""Sets the quiz's questions: lines that can be guessed, with wrong answers that tempt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum, auto
from itertools import islice
from typing import NamedTuple

import numpy as np

from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.chain.index import pad_codes
from bot.chain.score.lexicon import is_vivid
from bot.chain.score.likeness import Likeness
from bot.errors import Refusal
from bot.records import Person
from bot.remix.compose import compose, make_remix, prepare
from bot.remix.refusals import TooLittleText
from bot.remix.result import Remix, Sentence
from bot.remix.select.anchors import locate_anywhere
from bot.remix.select.topics import narrow_to_words
from bot.remix.spec import RemixSpec
from bot.text.kinds import Kind
from bot.text.quotations import find_quoted_span
from bot.text.tokens import fold, word_parts

MOST_CHOICES = 4

_REMIX_TOKENS = 400_000
_QUOTE_TOKENS = 100_000
_HABIT_TOKENS = 60_000  # of each contestant, to tell whom a line sounds like
_REAL_WORDS = (7, 18)  # as long as remixes tend to be, or length would give the answer away
_QUOTE_WORDS = (6, 25)
_QUOTES_WEIGHED = 30
_CLEAR_LEAD = 1.5  # over the next likeliest author; more makes a line no better a question
_VIVID_BONUS = 0.5


class QuestionKind(StrEnum):
    """What a round asks, by the word that asks for it."""

    WHO = auto()
    QUOTE = auto()
    REAL = auto()


class Question(NamedTuple):
    """A question without its line."""

    kind: QuestionKind
    answer: int  # an index into `people` or, for REAL, 0 for real and 1 for a remix
    people: tuple[Person, ...] = ()


def set_question(
    kind: QuestionKind, view: View, spec: RemixSpec, people: Sequence[Person], rng: np.random.Generator
) -> tuple[Question, Remix]:
    """Set a question and its line. Where it asks who, the answer is the first of `people` who has a line."""
    if kind is QuestionKind.REAL:
        return _set_real_or_remix(view, replace(spec, budget=_REMIX_TOKENS), rng)
    if len(people) < 2:
        raise Refusal("That needs at least two people whom I may imitate here.")
    habits = _Habits(view, spec, people, rng)
    for author in people:
        own = replace(spec, people=(author,))
        try:
            if kind is QuestionKind.QUOTE:
                line = _choose_quote(view, replace(own, budget=_QUOTE_TOKENS), habits, rng)
            else:
                # A bare "meh" gives too little to go by.
                line = make_remix(view, replace(own, budget=_REMIX_TOKENS, min_words=_QUOTE_WORDS[0]), rng)
        except Refusal:
            continue
        fits = habits.rate(line.sentences)
        rivals = sorted((person for person in people if person != author), key=fits.__getitem__, reverse=True)
        by_name = {fold(author.name): author}  # two choices that read alike would be a toss of a coin
        for rival in rivals:
            by_name.setdefault(fold(rival.name), rival)
        if len(chosen := [*by_name.values()][:MOST_CHOICES]) < 2:
            continue
        shuffled = tuple(chosen[index] for index in rng.permutation(len(chosen)))
        return Question(kind, shuffled.index(author), shuffled), line
    raise TooLittleText(spec)


class _Habits:
    """Tells how much a line sounds like each of some people, by the words that they favour."""

    def __init__(self, view: View, spec: RemixSpec, people: Sequence[Person], rng: np.random.Generator) -> None:
        self.people = people
        samples = [view.tokens(replace(spec.selection, people=(key_of(one),)), _HABIT_TOKENS, rng) for one in people]
        together = pad_codes(*samples)
        self._likenesses = [Likeness(pad_codes(sample), together) for sample in samples]

    def rate(self, sentences: Sequence[Sentence]) -> dict[Person, float]:
        codes = _list_codes(sentences)
        # By the root of its length, so that neither a long line nor one odd word wins by itself.
        fits = [float(one.rate_tokens(codes).sum() / np.sqrt(len(codes))) for one in self._likenesses]
        return dict(zip(self.people, fits, strict=True))


def _set_real_or_remix(view: View, spec: RemixSpec, rng: np.random.Generator) -> tuple[Question, Remix]:
    generator, _ = prepare(view, spec, rng)
    quotes = _put_fresh_first(generator.quote(locate_anywhere(rng), *_REAL_WORDS), spec)
    if rng.random() < 0.5 and (real := next(quotes, None)):
        return Question(QuestionKind.REAL, 0), Remix(real.text, [real])
    return Question(QuestionKind.REAL, 1), compose(generator, spec, None, rng)


def _choose_quote(view: View, spec: RemixSpec, habits: _Habits, rng: np.random.Generator) -> Remix:
    """Choose a sentence that sounds like its author, that names no contestant and that none of the others has said."""
    (author,) = spec.people
    others = [person for person in habits.people if person != author]
    names = {part for person in habits.people for part in word_parts(fold(person.name))[:1]}

    def rate(sentence: Sentence) -> float:
        fits = habits.rate([sentence])
        lead = fits[author] - max(map(fits.__getitem__, others))
        return min(lead, _CLEAR_LEAD) + _VIVID_BONUS * bool(is_vivid(_list_codes([sentence])).any())

    generator, _ = prepare(view, spec, rng)
    quotes = (one for one in generator.quote(locate_anywhere(rng), *_QUOTE_WORDS) if _is_fair(one, names))
    weighed, used = list(islice(_put_fresh_first(quotes, spec), _QUOTES_WEIGHED)), _list_used_rows(spec)
    by_others = replace(spec.selection, people=tuple(map(key_of, others)))
    for sentence in sorted(weighed, key=lambda one: (one.stretches[0].row in used, -rate(one))):
        if not view.count(narrow_to_words(by_others, sentence.tokens), 1):
            return Remix(sentence.text, [sentence])
    raise TooLittleText(spec)


def _is_fair(sentence: Sentence, names: set[str]) -> bool:
    """Whether a sentence is its author's own words, and gives nobody away."""
    return not (
        find_quoted_span(sentence.text, sentence.tokens)
        or names.intersection(word_parts(fold(sentence.text)))
        or any(token.kind is Kind.MENTION for token in sentence.tokens)
    )


def _put_fresh_first(quotes: Iterator[Sentence], spec: RemixSpec) -> Iterator[Sentence]:
    """Hold back the sentences of messages that were used lately, which players would remember."""
    used, stale = _list_used_rows(spec), []
    for sentence in quotes:
        if sentence.stretches[0].row in used:
            stale.append(sentence)
        else:
            yield sentence
    yield from stale


def _list_used_rows(spec: RemixSpec) -> set[int]:
    return {row for row, _, _ in spec.recent}


def _list_codes(sentences: Sequence[Sentence]) -> np.ndarray:
    return np.array([token.code for sentence in sentences for token in sentence.tokens], dtype="<u4")
