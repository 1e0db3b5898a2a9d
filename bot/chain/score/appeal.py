"""Rates how much fun a walk would be, given that it is sound. The likeliest sentence is the dullest."""

from typing import Any

import numpy as np

from bot.chain.index import Chain
from bot.chain.score.lexicon import is_vivid
from bot.chain.score.soundness import Term
from bot.chain.score.splices import Scores, Splices
from bot.chain.walk import Walks
from bot.text.kinds import CONTENT, CONTENT_WORDS, JARGON
from bot.text.lexer import WORDS

_TELLING_RARITY = 0.5  # nats above the chain's mean
_ENDING = np.arange(1, 4)  # tokens, counted back from the end
_NEAR_COPY_TOKENS = 4
_SHORT_WORDS = 8
_SPEAKER = [token.code for token in WORDS.phrase("I I'm I've my me")]


def rate_appeal(splices: Splices) -> Scores:
    """Add up the weighted terms for each walk."""
    return np.asarray(sum(weight * term(splices) for term, weight in WEIGHTS.items()))


def ends_vividly(chain: Chain, walks: Walks) -> Any:
    """Tell whether a walk ends on something concrete. This is cheap enough to ask of thousands."""
    positions = np.maximum(walks.stops[:, -1:] - _ENDING, walks.starts[:, -1:])
    return is_vivid(chain.codes[positions]).any(axis=1)


def vivid_ending(splices: Splices) -> Any:
    """Tell whether the punch line is something concrete."""
    return ends_vividly(splices.chain, splices.walks)


def vivid_stretches(splices: Splices) -> Any:
    """Count the stretches that have something concrete in them, up to two."""
    return np.minimum((splices.sum_by_stretch(is_vivid(splices.codes)) > 0).sum(axis=1), 2)


def telling_stretches(splices: Splices) -> Any:
    """Count the telling words of the stretch that has fewest, up to two: each must bring something of its own."""
    telling = CONTENT.mask(splices.kinds) & (splices.rarity > _TELLING_RARITY)
    return np.minimum(splices.sum_by_stretch(telling).min(axis=1), 2)


def first_person(splices: Splices) -> Any:
    """Tell whether the sentence is about its speaker. A confession beats a fact."""
    return np.logical_or.reduce([splices.codes == code for code in _SPEAKER]).any(axis=1)


def jargon(splices: Splices) -> Any:
    """Count the identifiers, numbers and mentions."""
    return JARGON.mask(splices.kinds).sum(axis=1)


def same_thought(splices: Splices) -> Any:
    """Count the tokens beyond a few on which the sources agree. Two people who said the same make no turn."""
    return np.maximum(splices.shared_tokens - _NEAR_COPY_TOKENS, 0).sum(axis=1)


def repeated_words(splices: Splices) -> Any:
    """Count the content words that come again, squared."""
    ranked = np.sort(splices.codes * CONTENT_WORDS.mask(splices.kinds), axis=1)
    return ((ranked[:, 1:] == ranked[:, :-1]) & (ranked[:, 1:] > 0)).sum(axis=1) ** 2


def stock_phrase(splices: Splices) -> Any:
    """Tell whether a short sentence has so few telling words that someone outside this chain may have said it."""
    return (splices.words <= _SHORT_WORDS) & (splices.rarity.sum(axis=1) < 0)


def coined_words(splices: Splices) -> Any:
    """Count the joins inside a word, if new words are wanted."""
    return splices.joins_in_words.sum(axis=1) * splices.limits.coin_words


WEIGHTS: dict[Term, float] = {
    vivid_ending: 1.7,
    vivid_stretches: 1.1,
    telling_stretches: 0.35,
    first_person: 0.2,
    jargon: -0.3,
    same_thought: -0.5,
    repeated_words: -0.8,
    stock_phrase: -0.7,
    coined_words: 3.0,
}
