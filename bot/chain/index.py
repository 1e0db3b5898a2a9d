"""The chain: every position in a run of token codes, sorted by the tokens that come before it.

A key packs the three preceding tokens, nearest first, above the position. After one sort, all positions
that share a context of one, two or three tokens are a contiguous range, and a uniform draw from that range
is the frequency-weighted draw of a Markov chain. A key holds only part of each code, so every answer is
checked against the codes themselves.

One sentence draws on about a thousand contexts, which hold under a tenth of a large chain. So the first few draws each
scan the codes, and sort only those positions. They get the same answers as from the whole index.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bot.text.kinds import BOUNDARIES, KIND_MASK, MARGIN, PADDING

Codes = NDArray[np.uint32]
Positions = NDArray[np.int64]
Weights = NDArray[np.float64]
Keys = NDArray[np.uint64]

CODE_MIXER = np.uint64(0x9E3779B97F4A7C15)  # the base in which a run of codes is hashed to one number
_POSITION_MASK = (1 << 24) - 1
_MAX_BYTES = 4 * (_POSITION_MASK - 2 * MARGIN)
_CONTEXT_MASKS = np.array([0, 0xFFFF << 48, 0xFFFFFFFF << 32, 0xFFFFFFFFFF << 24], dtype=np.uint64)
_DEEPEST = len(_CONTEXT_MASKS) - 1
_BLOCK = 1 << 15  # keys are built in blocks that stay in the processor's cache
_FREQUENCY_SAMPLE = 30_000
_SCANNED_TOKENS = 100_000  # a smaller chain is sorted about as quickly as it is scanned
_MOST_SCANS = 2  # together they take about as long as the whole index
_PAIR_SLOTS = 1 << 16
_MANY = 100  # values, from which it pays to sort them before a search


def pad_codes(*parts: bytes) -> Codes:
    """Turn packed codes into the array that a chain is built on. A lone part that is padded already is not copied."""
    lone, *others = [part for part in parts if part] or [b""]
    if others or len(lone) > _MAX_BYTES or not (lone.startswith(PADDING) and lone.endswith(PADDING)):
        fitting = [memoryview(part)[: _MAX_BYTES // max(len(parts), 1) // 4 * 4] for part in parts]
        lone = b"".join([PADDING, *fitting, PADDING])
    return np.frombuffer(lone, dtype="<u4")


def kinds_of(codes: Codes) -> NDArray[np.uint8]:
    kinds = codes.astype(np.uint8)
    kinds &= KIND_MASK
    return kinds


def search_many(ranked: NDArray[Any], values: NDArray[Any], side: Literal["left", "right"] = "left") -> Positions:
    """Do what `searchsorted` does, but in the values' own order, which spares the processor most of its misses."""
    if values.size < _MANY:
        return ranked.searchsorted(values, side)
    order = values.argsort(axis=None)
    found = np.empty(values.size, dtype=np.int64)
    found[order] = ranked.searchsorted(values.take(order), side)
    return found.reshape(values.shape)


class Chain:
    """A Markov chain of any order over these codes. Its states are positions in them."""

    def __init__(self, codes: Codes) -> None:
        self.codes = codes
        self.kinds = kinds_of(codes)
        self.boundaries = np.flatnonzero(BOUNDARIES.mask(self.kinds))
        self._found: dict[tuple[int, ...], Positions] = {}  # a topic is looked for again at each stage
        self._scans = 0
        self._prefers_scans = len(codes) > _SCANNED_TOKENS

    def expect_many_draws(self) -> None:
        """Answer from the whole index, which is built when it is next needed."""
        self._prefers_scans = False

    def draw(self, positions: Positions, order: int, rng: np.random.Generator, *, elsewhere: bool = False) -> Positions:
        """Draw, for each position, a random one that follows the same `order` tokens, or 0 for a miss.

        With `elsewhere`, a position is not its own answer, and half of the draws try a longer context.
        """
        depths = np.full(len(positions), min(order, _DEEPEST))
        if elsewhere:
            depths[::2] = min(order + 1, _DEEPEST)
        if order == 1 or self._scans == _MOST_SCANS:  # single tokens, a thousand of them, cover most of a chain
            self.expect_many_draws()
        index = self._scan_for(positions) if self._prefers_scans else self._index
        first, last = _find_ranges(index, self._make_keys(positions), _CONTEXT_MASKS[depths])
        choices = last - first - elsewhere
        drawn = _get_positions(index[first + (rng.random(len(positions)) * choices).astype(np.int64)])
        if elsewhere:
            drawn = np.where(drawn == positions, _get_positions(index[last - 1]), drawn)
        agrees = choices > 0
        for back in range(1, order + 1):
            agrees &= self.codes[drawn - back] == self.codes[positions - back]
        return drawn * agrees

    def after(self, phrase: Sequence[int]) -> Positions:
        """Find the position that follows each occurrence of these codes."""
        if (key := tuple(phrase)) not in self._found:
            self._found[key] = self._find_after(key)
        return self._found[key]

    def spread(self, positions: Positions, weights: Weights, order: int) -> tuple[Positions, Weights]:
        """Share each position's weight evenly among all that follow the same `order` tokens."""
        mask = _CONTEXT_MASKS[min(order, _DEEPEST)]
        first, last = _find_ranges(self._index, np.unique(self._make_keys(positions) & mask), mask)
        sizes = last - first
        nearby = _get_positions(self._index[np.arange(sizes.sum()) + (first - sizes.cumsum() + sizes).repeat(sizes)])
        contexts = np.zeros(len(positions) + len(nearby), dtype=np.uint64)
        for back in range(1, order + 1):
            contexts = contexts * CODE_MIXER + self.codes[np.r_[positions, nearby] - back]
        states = np.unique(contexts, return_inverse=True)[1]
        given, taking = states[: len(positions)], states[len(positions) :]
        shares = np.bincount(given, weights, minlength=len(states))[taking] / np.bincount(taking)[taking]
        return nearby[shares > 0], shares[shares > 0]

    def sentence_of(self, positions: Positions) -> tuple[Positions, Positions]:
        """Find the start and the stop of the sentence that holds each of these tokens."""
        following = search_many(self.boundaries, positions)
        return self.boundaries[following - 1] + 1, self.boundaries[following]

    def rarity(self, codes: Codes) -> NDArray[np.float64]:
        """Estimate each token's surprisal in nats, from a sample."""
        return np.asarray(np.log(len(self._sample) / (self._counts[codes >> 17] + 0.5)))

    @cached_property
    def usual_rarity(self) -> float:
        """The mean rarity. Subtracting it makes chains of different sizes comparable."""
        return float(self.rarity(self.codes[:: len(self.codes) // 500 + 1]).mean())

    @cached_property
    def _index(self) -> Keys:
        """Every position's key, in order. A chain that is only measured or quoted never needs them."""
        keys = np.empty(len(self.codes) - _DEEPEST, dtype="<u8")
        for start in range(_DEEPEST, len(self.codes), _BLOCK):
            stop = min(start + _BLOCK, len(self.codes))
            before = [self.codes[start - back : stop - back] for back in (1, 2, 3)]
            _pack_keys(keys[start - _DEEPEST : stop - _DEEPEST], before, np.arange(start, stop, dtype=np.uint32))
        keys.sort()
        return keys

    @cached_property
    def _sample(self) -> Codes:
        return self.codes[:: len(self.codes) // _FREQUENCY_SAMPLE + 1]

    @cached_property
    def _counts(self) -> NDArray[np.intp]:
        return np.bincount(self._sample >> 17, minlength=1 << 15)

    def _find_after(self, phrase: Sequence[int]) -> Positions:
        if len(phrase) and self._prefers_scans:
            follows = self.codes[_DEEPEST - 1 : -1] == phrase[-1]
            if len(phrase) > 1:  # comparing every token again is quicker than listing a common word's places
                follows &= self.codes[_DEEPEST - 2 : -2] == phrase[-2]
            found = np.flatnonzero(follows) + _DEEPEST
        else:
            high, low = _split_key([*map(int, reversed(phrase)), 0, 0, 0], 0)
            first, last = _find_ranges(
                self._index, np.uint64(high << 32 | low), _CONTEXT_MASKS[min(len(phrase), _DEEPEST)]
            )
            found = _get_positions(self._index[first:last])
        for back, code in enumerate(reversed(phrase), 1):
            if not len(found):
                break
            found = found[self.codes[found - back] == code]
        return found

    def _scan_for(self, positions: Positions) -> Keys:
        """Build a part of the index that holds all which follows the same two tokens as any of these positions."""
        self._scans += 1
        codes = self.codes
        wanted = np.zeros(_PAIR_SLOTS, dtype=bool)
        wanted[_hash_pairs(codes[positions - 2], codes[positions - 1])] = True
        # numpy lists flags three times as quickly once over a tenth are set, so spare ones follow.
        spare = len(codes) // 8
        is_wanted = np.ones(len(codes) + spare, dtype=bool)
        is_wanted[:_DEEPEST] = False
        for start in range(_DEEPEST, len(codes), _BLOCK):
            stop = min(start + _BLOCK, len(codes))
            is_wanted[start:stop] = wanted.take(_hash_pairs(codes[start - 2 : stop - 2], codes[start - 1 : stop - 1]))
        keys = self._make_keys(np.flatnonzero(is_wanted)[:-spare])
        keys.sort()
        return keys

    def _make_keys(self, positions: Positions) -> Keys:
        keys = np.empty(len(positions), dtype="<u8")
        _pack_keys(keys, [self.codes.take(positions - back) for back in (1, 2, 3)], positions.astype(np.uint32))
        return keys


def _hash_pairs(first: Codes, second: Codes) -> Codes:
    """Give each pair of tokens a slot, by only those bits that a key holds."""
    return np.asarray((first >> 17) ^ (second >> 16))


def _split_key(before: Sequence[Any], positions: Any) -> tuple[Any, Any]:
    """Work out the high and the low half of a key, or of each in an array."""
    return (before[0] & 0xFFFF0000) | (before[1] >> 16), (before[2] & 0xFF000000) | positions


def _pack_keys(keys: Keys, before: Sequence[Codes], positions: Codes) -> None:
    halves = keys.view("<u4")
    halves[1::2], halves[0::2] = _split_key(before, positions)


def _find_ranges(index: Keys, keys: Any, masks: Any) -> tuple[Positions, Positions]:
    """Find where the context of each key, as far as its mask keeps it, starts and stops in an index."""
    return search_many(index, keys & masks), search_many(index, keys | ~masks, "right")


def _get_positions(keys: Keys) -> Positions:
    return (keys & np.uint64(_POSITION_MASK)).astype(np.int64)
