"""Asks the critic how much likelier a line is after the prompt than after nothing in particular."""

from collections.abc import Sequence

import numpy as np

from bot.chain.score.splices import Scores
from bot.critic import Critic, TimeBudget
from bot.remix.answer.prompt import Prompt
from bot.text.kinds import Kind
from bot.text.tokens import Token, join

_NEUTRAL = "..."


def rate_relevance(critic: Critic, prompt: Prompt, lines: Sequence[list[Token]], budget: TimeBudget) -> Scores | None:
    """Give each line's gain in nats, or None if the critic has no time or cannot read them.

    The two are set as dialogue in a novel, which the model knows far better than chat.
    """
    heads = [f'"{_tidy(before)}"\n\n"' for before in (prompt.text, _NEUTRAL)]
    texts = [_tidy(join(token for token in line if token.kind is not Kind.EMOJI)) for line in lines]
    if not (prompt.text and texts and critic.can_read([prompt.text, *texts])):
        return None
    scores = critic.score([f'{head}{text}"' for head in heads for text in texts], budget)
    if scores is None:
        return None
    offsets = [len(head) for head in heads for _ in texts]
    totals = np.array([one.slice_from(offset)[:-1].sum() for one, offset in zip(scores, offsets, strict=True)])
    return np.asarray(totals[: len(texts)] - totals[len(texts) :], dtype=float)


def _tidy(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * text[-1:].isalnum()
