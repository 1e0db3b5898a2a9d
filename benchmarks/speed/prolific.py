"""Make users of a million words, by relabelling real messages."""

from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice, zip_longest
from pathlib import Path

from benchmarks.support.corpus import Message, make_messages, read_messages
from benchmarks.support.errors import BenchmarkError

PROLIFIC_USERS = tuple(f"prolific{number}" for number in range(1, 6))
MODEST_USER = "modest"


def make_prolific_users(corpus: Path, words_each: int = 1_000_000) -> Iterator[Message]:
    """Yield their messages. Each starts at another point of the corpus, and they take turns, as on a real server."""
    texts = [message.content for message in read_messages(corpus) if message.content.strip()]
    if not texts:
        raise BenchmarkError(f"{corpus} holds no text")
    step = len(texts) // len(PROLIFIC_USERS)
    users = [_take_lines(user, texts, number * step, words_each) for number, user in enumerate(PROLIFIC_USERS)]
    turns = zip_longest(*users, _take_lines(MODEST_USER, texts, 0, 2_000))
    return make_messages(filter(None, chain.from_iterable(turns)))


def _take_lines(user: str, texts: Sequence[str], start: int, words_left: int) -> Iterator[tuple[str, str]]:
    for text in islice(cycle(texts), start, None):
        if words_left <= 0:
            return
        words_left -= len(text.split())
        yield user, text
