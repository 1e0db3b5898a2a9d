"""Grow a history of any size from real ones.

Each message is the head of one real message joined, at a shared word, to the tail of another, so the
archive is not the same lines over again. Coined words keep the vocabulary growing by Heaps' law. Authors and
channels follow Zipf's law and are named by rank: `user1` and `channel1` are the busiest. With one seed, a
smaller history is the beginning of a larger one.
"""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from benchmarks.support.corpus import EPOCH, SECONDS_APART, Message, read_messages, write_messages
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.report import format_megabytes, print_table
from benchmarks.support.words import split_words

AUTHORS, AUTHOR_SKEW = 20_000, 1.0
CHANNELS, CHANNEL_SKEW = 500, 1.2
HEAPS_EXPONENT = 0.6
COINED_PREFIX = "qo"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
_BATCH = 20_000
_FIRST_ID, _ID_STEP = 10**17, SECONDS_APART * 1000 << 22  # As long and as sparse as Discord's.


def coin_word(number: int) -> str:
    """Return the made-up word with this number."""
    rest, last = divmod(number, len(_SYLLABLES))
    return (coin_word(rest) if rest else COINED_PREFIX) + _SYLLABLES[last]


class HistoryGrower:
    """Makes new messages from real ones."""

    def __init__(self, texts: Iterable[str], seed: int) -> None:
        numbers: dict[str, int] = {}
        lines = [[numbers.setdefault(p, len(numbers)) for p in t.split(" ")] for t in texts if t.strip()]
        if not lines:
            raise BenchmarkError("the corpora hold no text to grow from")
        self._rng = np.random.default_rng(seed)
        self._pieces = np.array(list(numbers), dtype=object)
        self._stream = np.fromiter(chain.from_iterable(lines), dtype=np.int64)
        self._lengths = np.array([len(line) for line in lines])
        self._starts = self._lengths.cumsum() - self._lengths
        self._end_at = np.repeat(self._starts + self._lengths, self._lengths)
        self._places = np.argsort(self._stream, kind="stable")
        # A long message offers more places to join; unweighted, grown messages would run longer than real.
        weights = np.repeat(1 / self._lengths, self._lengths)
        self._weight_to_place = weights[self._places].cumsum()
        self._piece_weight = np.bincount(self._stream, weights)
        self._weight_to_piece = self._piece_weight.cumsum()
        self._real_words = len(set(split_words(" ".join(numbers))))
        self._coined: list[str] = []
        self._pieces_written = 0

    def generate(self) -> Iterator[Message]:
        """Yield messages without end."""
        first = 0
        while True:
            numbers = np.arange(first, first + _BATCH)
            times = (int(EPOCH.timestamp()) + numbers * SECONDS_APART).astype("datetime64[s]")
            yield from map(
                Message,
                map(str, (_FIRST_ID + numbers * _ID_STEP).tolist()),
                self._draw_names("channel", CHANNELS, CHANNEL_SKEW),
                self._draw_names("user", AUTHORS, AUTHOR_SKEW),
                np.datetime_as_string(times, timezone="UTC").tolist(),
                self._draw_contents(),
            )
            first += _BATCH

    def _draw_names(self, stem: str, count: int, skew: float) -> list[str]:
        weights = np.arange(1, count + 1) ** -skew
        ranks = self._rng.choice(count, _BATCH, p=weights / weights.sum()) + 1
        return [f"{stem}{rank}" for rank in ranks.tolist()]

    def _draw_contents(self) -> list[str]:
        chosen = self._rng.integers(len(self._starts), size=_BATCH)
        heads = self._starts[chosen]
        cuts = heads + self._rng.integers(self._lengths[chosen])
        tails = self._draw_places(self._stream[cuts])
        # Spans alternate: the first message's head, its tail, the second message's head, and so on.
        starts = np.column_stack([heads, tails]).ravel()
        lengths = np.column_stack([cuts - heads, self._end_at[tails] - tails]).ravel()
        ends = lengths.cumsum()
        places = np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1])
        pieces = self._add_coined_words(self._pieces[self._stream[places]])
        return [" ".join(pieces[start:end]) for start, end in pairwise([0, *ends[1::2].tolist()])]

    def _draw_places(self, pieces: np.ndarray) -> np.ndarray:
        """Draw, for each piece, a random place where it stands."""
        draws = self._weight_to_piece[pieces] - self._piece_weight[pieces] * self._rng.random(len(pieces))
        return self._places.take(self._weight_to_place.searchsorted(draws), mode="clip")

    def _add_coined_words(self, pieces: np.ndarray) -> list[str]:
        """Add new words at the slope of Heaps' curve, and reuse as many earlier ones."""
        self._pieces_written += len(pieces)
        growth = max(1, self._pieces_written / len(self._stream))
        slope = HEAPS_EXPONENT * self._real_words / len(self._stream) * growth ** (HEAPS_EXPONENT - 1)
        new = [coin_word(len(self._coined) + number) for number in range(round(slope * len(pieces)))]
        self._coined += new
        reused = [self._coined[number] for number in self._rng.integers(len(self._coined), size=len(new))]
        pieces[self._rng.integers(len(pieces), size=2 * len(new))] = reused + new
        return pieces.tolist()


def grow(corpora: Sequence[Path], count: int, seed: int, output: Path) -> None:
    """Write a history of `count` messages."""
    texts = (message.content for corpus in corpora for message in read_messages(corpus))
    write_messages(output, islice(HistoryGrower(texts, seed).generate(), count))


def run(options: Namespace) -> None:
    """Grow a history, and print its size."""
    grow(options.corpora, options.messages, options.seed, options.output)
    row = [options.output, f"{options.messages:,}", format_megabytes(options.output.stat().st_size)]
    print_table("Grown history", ["File", "Messages", "Size"], [row])
