"""Builds chains from texts, and walks by hand."""

import numpy as np

from bot.chain.index import Chain, pad_codes
from bot.chain.limits import Limits
from bot.chain.score.splices import Splices
from bot.chain.walk import Walks
from bot.text.lexer import WORDS, header

LENIENT = Limits(min_words=1, run_words=50, run_share=1)


def chain_of(*messages, lexer=WORDS):
    return Chain(pad_codes(b"".join(header(row) + lexer.pack(text) for row, text in enumerate(messages))))


def codes(text, lexer=WORDS):
    return [token.code for token in lexer.tokens(text)]


def splice(head, tail, limits=LENIENT, history=(), lexer=WORDS):
    """The walk that follows `head` up to its "|", and `tail` from its own."""
    chain = chain_of(head.replace("|", ""), tail.replace("|", ""), *history, lexer=lexer)
    headers = np.flatnonzero(chain.kinds == 0)
    befores = (codes(text.partition("|")[0], lexer) for text in (head, tail))
    leaves, lands = (headers[row] + 1 + len(before) for row, before in enumerate(befores))
    starts, stops = chain.sentence_of(np.array([leaves - 1, lands - 1]))
    return Splices(chain, Walks(np.array([[starts[0], lands]]), np.array([[leaves, stops[1]]])), limits)
