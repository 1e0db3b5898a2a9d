"""How someone writes, beside their server: their tokens, capitals and emoji, and the short lines that they repeat."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from bot.chain.index import Codes, kinds_of, pad_codes
from bot.chain.limits import WORDS_PER_TOKEN, tabulate
from bot.chain.score.habits import Habits
from bot.chain.score.lexicon import Role, any_of, find_roles
from bot.chain.score.likeness import Likeness
from bot.remix.select.sourced_chain import Fetch, list_rows
from bot.text.kinds import KIND_BITS, PUNCTUATION, VISIBLE, Kind

SHORT_WORDS = 6
SAMPLE_TOKENS = 40_000
_BLOCKS = 16  # of a larger history, spread over it
_CAPITALS_TOKENS, _HABITS_TOKENS = 450, 12_000  # of messages whose text is fetched
_FEWEST_USES = 2
_DISTINCTIVE = 0.2  # nats, for a line of one word; any other may be a little bland
_LEAST_LIKENESS = -0.1
_SPOILS_PHRASE = tabulate(dict.fromkeys((Kind.GAP, Kind.SYMBOL, Kind.NUMBER, Kind.MENTION, Kind.ODD), 1))
_SAYS_SOMETHING = any_of(Role.NOUN, Role.GERUND)


class Catchphrase(NamedTuple):
    """A short message that someone has sent more than once."""

    packed: bytes  # its latest copy
    rows: list[int]  # of all copies
    words: float
    weight: float


class SignOffs(NamedTuple):
    """The emoji with which someone likes to end a sentence."""

    codes: Codes
    share: float  # of their sentences that end in one


class _Lines(NamedTuple):
    """A row for each message."""

    starts: np.ndarray
    stops: np.ndarray
    words: np.ndarray


class Voice:
    """Compares a sample of some people's packed messages with one of everyone's. Each is fetched when first needed."""

    def __init__(self, own: Callable[[], bytes], everyones: Callable[[], bytes], fetch: Fetch) -> None:
        self._fetch_own, self._fetch_everyones, self._fetch = own, everyones, fetch

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self._own, self._everyones)

    @cached_property
    def habits(self) -> Habits:
        """How they type. This takes too long for a reply without the critic, which goes by `rate_capitals` alone."""
        return Habits(
            self._fetch_texts(self._own, _HABITS_TOKENS), self._fetch_texts(self._everyones, 2 * _HABITS_TOKENS)
        )

    @cached_property
    def short_share(self) -> float:
        """The share of their messages that have only a few words."""
        words = self._lines.words[self._lines.words > 0]
        return float((words <= SHORT_WORDS).mean()) if len(words) else 0

    def rate_capitals(self, texts: list[str]) -> list[float]:
        """Rate how each text uses capitals, which codes do not record: higher if it is more their way than others'."""
        styles = [*map(_classify_capitals, texts)]
        if len(set(styles)) == 1:
            return [0] * len(texts)
        own, everyones = self._capitals
        return [
            log((own[style] + 1) / (everyones[style] + 1) * (everyones.total() + 1) / (own.total() + 1))
            for style in styles
        ]

    @cached_property
    def catchphrases(self) -> list[Catchphrase]:
        """The short messages that they repeat and that are like them, which a bland "ok" is not."""
        codes, (starts, stops, words) = self._own, self._lines
        kinds = kinds_of(codes)
        spoken = VISIBLE.mask(kinds) & ~PUNCTUATION.mask(kinds)

        def add_up(values: np.ndarray) -> np.ndarray:
            return np.add.reduceat(values, starts, dtype=np.float64)

        tokens = add_up(spoken)
        likeness = add_up(self.likeness.rate_tokens(codes) * spoken) / np.maximum(tokens, 1)
        telling = add_up((_SAYS_SOMETHING[find_roles(codes)] & spoken) | (kinds == int(Kind.EMOJI))) > 0
        sentences = add_up(VISIBLE.mask(kinds) & ~np.roll(VISIBLE.mask(kinds), 1))
        whole = (sentences == 1) & (add_up(_SPOILS_PHRASE[kinds]) == 0)
        like_them = likeness > np.where(tokens > 1, _LEAST_LIKENESS, _DISTINCTIVE)
        fitting = (words > 0) & (words <= SHORT_WORDS) & whole & (telling | (tokens > 2)) & like_them

        copies: dict[float, list[int]] = {}
        digests = add_up(codes * spoken)[fitting]
        for line, digest in zip(np.flatnonzero(fitting).tolist(), digests.tolist(), strict=True):
            copies.setdefault(digest, []).append(line)
        return [
            Catchphrase(
                packed=codes[starts[lines[-1]] : stops[lines[-1]]].tobytes(),
                rows=(codes[starts[lines]] >> KIND_BITS).tolist(),
                words=float(words[lines[-1]]),
                weight=float(np.sqrt(len(lines) * tokens[lines[-1]]) * np.exp(likeness[lines[-1]])),
            )
            for lines in copies.values()
            if len(lines) >= _FEWEST_USES
        ]

    @cached_property
    def sign_offs(self) -> SignOffs:
        """The emoji with which they have ended several sentences, and more often than others do."""
        (own, sentences), (everyones, all_sentences) = map(_count_last_emoji, (self._own, self._everyones))
        theirs = {
            code: uses
            for code, uses in own.items()
            if uses >= _FEWEST_USES and uses / sentences > everyones[code] / max(all_sentences, 1)
        }
        return SignOffs(np.array([*theirs], dtype=np.uint32), sum(theirs.values()) / max(sentences, 1))

    @cached_property
    def _own(self) -> Codes:
        return _sample_messages(pad_codes(self._fetch_own()))

    @cached_property
    def _everyones(self) -> Codes:
        return pad_codes(self._fetch_everyones())

    @cached_property
    def _lines(self) -> _Lines:
        kinds = kinds_of(self._own)
        starts = np.flatnonzero(kinds == int(Kind.HEADER))
        return _Lines(starts, np.append(starts, len(kinds))[1:], np.add.reduceat(WORDS_PER_TOKEN[kinds], starts))

    @cached_property
    def _capitals(self) -> list[Counter[str]]:
        samples = (self._fetch_texts(codes, _CAPITALS_TOKENS) for codes in (self._own, self._everyones))
        return [Counter(map(_classify_capitals, texts)) for texts in samples]

    def _fetch_texts(self, codes: Codes, most_tokens: int) -> list[str]:
        return [message.content for message in self._fetch(list_rows(codes.tobytes(), most_tokens)).values()]


def _sample_messages(codes: Codes) -> Codes:
    """Cut a long history down to blocks of whole messages."""
    if len(codes) <= SAMPLE_TOKENS:
        return codes
    blocks = []
    for start in range(0, len(codes), len(codes) // _BLOCKS + 1):
        block = codes[start : start + SAMPLE_TOKENS // _BLOCKS]
        headers = np.flatnonzero(kinds_of(block) == int(Kind.HEADER))
        if len(headers):
            blocks.append(block[headers[0] : headers[-1]].tobytes())
    return pad_codes(*blocks)


def _count_last_emoji(codes: Codes) -> tuple[Counter[int], int]:
    """Count the emoji that end a sentence, and all sentences."""
    visible = VISIBLE.mask(kinds_of(codes))
    lasts = codes[:-1][visible[:-1] & ~visible[1:]]
    return Counter(lasts[kinds_of(lasts) == int(Kind.EMOJI)].tolist()), len(lasts)


def _classify_capitals(text: str) -> str:
    if text.isupper():
        return "shouted"
    return "capitalised" if text[:1].isupper() else "lower"
