"""Asks the critic how well each stretch of a sentence fits its new place, compared with its own message."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.critic import Critic, TimeBudget, TokenScores
from bot.remix.result import Sentence
from bot.text.kinds import BOUNDARIES, Kind
from bot.text.lexer import WORDS
from bot.text.tokens import Token, join

_MOST_CONTEXT = 20  # tokens before a stretch, in its own message
_ANY_NAME = "Sam"

LogProbs = NDArray[np.float32]


class Seam(NamedTuple):
    """The log-probabilities of what follows a join: in the new sentence, and in the message that it came from."""

    here: LogProbs
    at_home: LogProbs


class Reading(NamedTuple):
    """What the critic made of a sentence. The last of its log-probabilities is that of ending there."""

    log_probs: LogProbs
    seams: list[Seam]


class _Text(NamedTuple):
    whole: str
    starts: list[int]  # the character at which each of its parts begins


def read_seams(critic: Critic, sentences: Sequence[Sentence], budget: TimeBudget) -> list[Reading] | None:
    """Have the critic read each sentence and its later sources. Return None if it has no time."""
    texts = [_write_texts(sentence) for sentence in sentences]
    scores = critic.score([text.whole for own in texts for text in own], budget)
    if scores is None:
        return None
    remaining = iter(scores)
    return [_compare(own, [next(remaining) for _ in own]) for own in texts]


def _write_texts(sentence: Sentence) -> list[_Text]:
    """Write the sentence, and then each stretch but the first after its own beginning."""
    stretches, homes = [], []
    for message, span in zip(sentence.messages, sentence.spans, strict=True):
        tokens = WORDS.tokens(message.content)
        before = tokens[max(span.start - _MOST_CONTEXT, 0) : span.start]
        opening = max((index + 1 for index, token in enumerate(before) if token.kind in BOUNDARIES), default=0)
        stretches.append(tokens[span.start : span.stop])
        homes.append(_write([before[opening:], stretches[-1]]))
    return [_write(stretches), *homes[1:]]


def _write(parts: list[list[Token]]) -> _Text:
    """Write tokens as plain text: the model has not seen Discord's mentions, and spends many tokens on an emoji."""
    plain: list[Token] = []
    starts = []
    for part in parts:
        starts.append(len(join(plain)))
        plain += [
            token._replace(text=_ANY_NAME) if token.kind is Kind.MENTION else token
            for token in part
            if token.kind is not Kind.EMOJI
        ]
    return _Text(join(plain), starts)


def _compare(texts: list[_Text], scores: list[TokenScores]) -> Reading:
    seams = []
    for start, home, home_scores in zip(texts[0].starts[1:], texts[1:], scores[1:], strict=True):
        here, at_home = scores[0].slice_from(start), home_scores.slice_from(home.starts[1])
        length = min(len(here), len(at_home) - (home is not texts[-1]))  # only the last stretch ends the sentence
        seams.append(Seam(here[:length], at_home[:length]))
    return Reading(scores[0].log_probs, seams)
