"""markovify, told the rules that its replies are judged by."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile

import markovify

from benchmarks.quality.rules import FEWEST_WORDS, MOST_WORDS
from benchmarks.support.corpus import Message
from benchmarks.support.subjects import Request
from benchmarks.support.words import split_words

TRIES = 300
MODEL_WORDS = 1_000_000  # The most that ramblebot builds a chain from.


class FairMarkovify:
    """Builds a model from the messages that match a request, and tries until a sentence has the length and topic."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self._newest_first: dict[tuple[str, str], list[str]] = defaultdict(list)
        for message in reversed(messages):
            topics = (("topic", word) for word in set(split_words(message.content)))
            for subject in (("ramble", ""), ("user", message.author), *topics):
                self._newest_first[subject].append(message.content)
        self._build_model = lru_cache(maxsize=4)(self._build_model)

    def reply(self, request: Request, accept: Callable[[str], bool] = bool) -> str | None:
        """Return the first sentence that keeps the rules and that `accept` takes, or None."""
        model = self._build_model(request)
        for _ in range(TRIES if model else 0):
            sentence = model.make_sentence(tries=1) or ""
            words = split_words(sentence)
            if FEWEST_WORDS <= len(words) <= MOST_WORDS and request.topic in (None, *words) and accept(sentence):
                return sentence
        return None

    def _build_model(self, request: Request) -> markovify.Text | None:
        texts = self._newest_first[request.kind, request.subject]
        totals = accumulate(len(text.split()) for text in texts)
        kept = sum(1 for _ in takewhile(lambda total: total <= MODEL_WORDS, totals))
        text = "\n".join(texts[:kept])
        return markovify.NewlineText(text, well_formed=False) if text.strip() else None
