"""The chain: every position in a run of token codes, sorted by the tokens that come before it.

A key packs the three preceding tokens, nearest first, above the position. After one sort, all positions
that share a context of one, two or three tokens are a contiguous range, and a uniform draw from that range
is the frequency-weighted draw of a Markov chain. A key holds only part of each code, so every answer is
checked against the codes themselves.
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

_POSITION_MASK = (1 << 24) - 1
_MAX_BYTES = 4 * (_POSITION_MASK - 2 * MARGIN)
_CONTEXT_MASKS = np.array([0, 0xFFFF << 48, 0xFFFFFFFF << 32, 0xFFFFFFFFFF << 24], dtype=np.uint64)
_DEEPEST = len(_CONTEXT_MASKS) - 1
_BLOCK = 1 << 15  # keys are built in blocks that stay in the processor's cache
_FREQUENCY_SAMPLE = 30_000
_SCANNED_TOKENS = 300_000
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

    def draw(self, positions: Positions, order: int, rng: np.random.Generator, *, elsewhere: bool = False) -> Positions:
        """Draw, for each position, a random one that follows the same `order` tokens, or 0 for a miss.

        With `elsewhere`, a position is not its own answer, and half of the draws try a longer context.
        """
        keys = _keys_for([self.codes[positions - back] for back in (1, 2, 3)])
        depths = np.full(len(positions), min(order, _DEEPEST))
        if elsewhere:
            depths[::2] = min(order + 1, _DEEPEST)
        first, last = self._range(keys, _CONTEXT_MASKS[depths])
        choices = last - first - elsewhere
        drawn = self._position(first + (rng.random(len(positions)) * choices).astype(np.int64))
        if elsewhere:
            drawn = np.where(drawn == positions, self._position(last - 1), drawn)
        agrees = choices > 0
        for back in range(1, order + 1):
            agrees &= self.codes[drawn - back] == self.codes[positions - back]
        return drawn * agrees

    def after(self, phrase: Sequence[int]) -> Positions:
        """Find the position that follows each occurrence of these codes."""
        is_sorted = "_keys" in vars(self)
        if len(phrase) and len(self.codes) > _SCANNED_TOKENS and not is_sorted:  # the sort may never be needed
            found = np.flatnonzero(self.codes[:-1] == phrase[-1]) + 1
        else:
            nearest_first = np.array([*phrase[::-1], 0, 0], dtype=np.uint32)
            key = _keys_for([nearest_first[back : back + 1] for back in range(_DEEPEST)])
            first, last = self._range(key, _CONTEXT_MASKS[min(len(phrase), _DEEPEST)])
            found = self._position(slice(first[0], last[0]))
        for back, code in enumerate(reversed(phrase), 1):
            if not len(found):
                break
            found = found[self.codes[found - back] == code]
        return found

    def spread(self, positions: Positions, weights: Weights, order: int) -> tuple[Positions, Weights]:
        """Share each position's weight evenly among all that follow the same `order` tokens."""
        keys = _keys_for([self.codes[positions - back] for back in (1, 2, 3)])
        mask = _CONTEXT_MASKS[min(order, _DEEPEST)]
        first, last = self._range(np.unique(keys & mask), mask)
        sizes = last - first
        nearby = self._position(np.arange(sizes.sum()) + (first - sizes.cumsum() + sizes).repeat(sizes))
        contexts = np.zeros(len(positions) + len(nearby), dtype=np.uint64)
        for back in range(1, order + 1):
            contexts = contexts * np.uint64(0x9E3779B97F4A7C15) + self.codes[np.r_[positions, nearby] - back]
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
    def _keys(self) -> NDArray[np.uint64]:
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

    def _range(self, keys: NDArray[np.uint64], masks: NDArray[np.uint64]) -> tuple[Positions, Positions]:
        return search_many(self._keys, keys & masks), search_many(self._keys, keys | ~masks, "right")

    def _position(self, index: Positions | slice) -> Positions:
        return (self._keys[index] & np.uint64(_POSITION_MASK)).astype(np.int64)


def _keys_for(before: Sequence[Codes]) -> NDArray[np.uint64]:
    keys = np.empty(len(before[0]), dtype="<u8")
    _pack_keys(keys, before, 0)
    return keys


def _pack_keys(keys: NDArray[np.uint64], before: Sequence[Codes], positions: Codes | int) -> None:
    halves = keys.view("<u4")
    halves[1::2] = (before[0] & 0xFFFF0000) | (before[1] >> 16)
    halves[0::2] = (before[2] & 0xFF000000) | positions
