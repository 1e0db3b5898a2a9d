"""The histories that replies are judged on: each corpus whole, and cuts of it the size of a small server."""

import random
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from benchmarks.support.corpus import Message, get_corpus_name, read_messages
from benchmarks.support.subjects import CountRange, MessageCounts, Request

CUT_SIZES = (300, 1_500)


@dataclass(frozen=True)
class History:
    """The messages that a bot is given, oldest first. A cut also has the corpus's later ones, which no bot sees."""

    name: str
    messages: Sequence[Message]
    later: Sequence[Message] = ()

    @property
    def is_cut(self) -> bool:
        """Whether this is only part of its corpus."""
        return bool(self.later)


def read_histories(options: Namespace, cuts_per_size: int = 1) -> Iterator[History]:
    """Yield each corpus, and cuts of its casual channels. The seed chooses where they start."""
    for corpus in options.corpora:
        whole = History(get_corpus_name(corpus), sorted(read_messages(corpus), key=lambda message: message.timestamp))
        yield whole
        for size in CUT_SIZES:
            yield from draw_cuts(whole, options.casual, size, cuts_per_size, random.Random(f"{options.seed} {size}"))


def draw_cuts(whole: History, channels: Collection[str], size: int, count: int, rng: random.Random) -> list[History]:
    """Draw runs of consecutive messages from the earlier half of these channels. No two overlap."""
    places = [place for place, message in enumerate(whole.messages) if message.channel in channels]
    starts = range(0, len(places) // 2 - size + 1, size)
    runs = (places[start : start + size] for start in rng.sample(starts, min(count, len(starts))))
    return [
        History(f"{whole.name}, {size:,}", [whole.messages[place] for place in run], whole.messages[run[-1] + 1 :])
        for run in runs
    ]


def draw_everyday_requests(history: History, count: int, rng: random.Random) -> list[Request]:
    """Draw rambles, topics and imitations in turn, on subjects that are neither rare nor everywhere."""
    counts = MessageCounts(history.messages)
    topic_range = CountRange("topic", 4, 30) if history.is_cut else CountRange("topic", 20, 200)
    kinds = [
        [Request("ramble")] * count,
        counts.draw(topic_range, count, rng),
        counts.draw(CountRange("user", 20), count, rng),
    ]
    return [request for turn in zip(*filter(None, kinds), strict=True) for request in turn][:count]
