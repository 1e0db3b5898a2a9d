"""Asks the critic how well lines answer a prompt."""

from collections.abc import Sequence

import numpy as np

from bot.chain.score.splices import Scores
from bot.critic import Critic, JoinedText, TimeBudget
from bot.remix.answer.prompt import Prompt
from bot.text.kinds import Kind
from bot.text.tokens import Token, join


def rate_relevance(critic: Critic, prompt: Prompt, lines: Sequence[list[Token]], budget: TimeBudget) -> Scores | None:
    """Give the log-odds that each line reads as an answer, or None if the critic has no time or cannot read them."""
    texts = [join(token for token in line if token.kind is not Kind.EMOJI) for line in lines]
    if not (prompt.text and texts and critic.can_read([prompt.text, *texts])):
        return None
    verdicts = critic.score([_write_dialogue(prompt.text, text) for text in texts], budget)
    if verdicts is None:
        return None
    # It is shown no emoji, so it has no say on a line that has nothing else.
    return np.array([verdict.relevance if text else 0 for text, verdict in zip(texts, verdicts, strict=True)])


def _write_dialogue(prompt: str, answer: str) -> JoinedText:
    """Set the two as in a novel, which the model knows far better than chat."""
    opening = f'"{_tidy(prompt)}"'
    return JoinedText(f'{opening} "{_tidy(answer)}"', (len(opening),))


def _tidy(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * text[-1:].isalnum()
