"""Builds chains from texts, and walks by hand."""

import numpy as np

from bot.chain.index import Chain, pad_codes
from bot.chain.limits import Limits
from bot.chain.splices import Splices
from bot.chain.walk import Walks
from bot.text.lexer import WORDS, header

LENIENT = Limits(min_words=1, run_words=50, run_share=1)


def chain_of(*messages):
    return Chain(pad_codes(b"".join(header(row) + WORDS.pack(text) for row, text in enumerate(messages))))


def codes(text):
    return [token.code for token in WORDS.tokens(text)]


def splice(head, tail, limits=LENIENT, history=()):
    """The walk that follows `head` up to its "|", and `tail` from its own."""
    chain = chain_of(head.replace("|", ""), tail.replace("|", ""), *history)
    headers = np.flatnonzero(chain.kinds == 0)
    leaves, lands = (headers[row] + 1 + len(codes(text.partition("|")[0])) for row, text in enumerate((head, tail)))
    starts, stops = chain.sentence_of(np.array([leaves - 1, lands - 1]))
    return Splices(chain, Walks(np.array([[starts[0], lands]]), np.array([[leaves, stops[1]]])), limits)
