"""Share one language model among threads, so that no reply waits long for it."""

import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bot.critic.verdict import JoinedText, Verdict

if TYPE_CHECKING:
    from bot.critic.model import LanguageModel

SECONDS_PER_REPLY = 1.3  # The batch that is running when this ends may take 0.2 s more.
MAX_CALLERS = 4  # One is being served and the rest wait.


@dataclass(slots=True)
class TimeBudget:
    """How much longer one reply may spend on the critic, waiting included. Make one for each reply."""

    seconds_left: float = SECONDS_PER_REPLY


class Critic:
    """Judges texts for any thread but the event loop's, one caller at a time."""

    def __init__(self, model: "LanguageModel") -> None:
        self._model = model
        self._queue = threading.BoundedSemaphore(MAX_CALLERS)
        self._running = threading.Lock()

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Load the model that was prepared in a folder."""
        from bot.critic.model import LanguageModel

        return cls(LanguageModel(folder))

    def can_read(self, texts: Iterable[str]) -> bool:
        """Tell whether these texts, taken together, are in the model's language. This does not run the model."""
        return self._model.tokenizer.knows_most_words(texts)

    def score(self, texts: Sequence[JoinedText], budget: TimeBudget) -> list[Verdict] | None:
        """Judge each text by itself, or return None if the queue is full or the budget runs out."""
        if budget.seconds_left <= 0 or not self._queue.acquire(blocking=False):
            return None
        deadline = time.monotonic() + budget.seconds_left
        try:
            if not self._running.acquire(timeout=budget.seconds_left):
                return None
            try:
                return self._model.score(texts, deadline)
            finally:
                self._running.release()
        finally:
            self._queue.release()
            budget.seconds_left = deadline - time.monotonic()
