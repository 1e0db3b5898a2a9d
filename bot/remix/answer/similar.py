"""Finds the messages that are like a prompt."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.chain.score.splices import Scores
from bot.remix.answer.bags import Bags, Frequencies
from bot.remix.answer.prompt import Prompt
from bot.remix.answer.sentences import list_terms
from bot.remix.select.topics import narrow_to_words
from bot.text.kinds import Kind
from bot.text.lexer import search_terms

_HITS = 300  # of one search
_MOST_COPIES = 50  # with more, its words are everyone's
_MOST_TERMS = 4
_ALONE = 0.3  # the share of the prompt's weight from which a word is also searched for by itself
_SPARE_TOKENS = 16  # a message that is much longer than the prompt is about something else too
_EXTRA_WORDS = 0.2  # what a word that the prompt lacks costs, against one that the message lacks
_WORD_ORDER, _SAME_MOOD = 0.2, 0.08


def search_similar(view: View, selection: Selection, prompt: Prompt, frequencies: Frequencies) -> bytes:
    """Fetch messages of about the prompt's length that have its rarest words: several, two, or just one."""
    words = {token.code: token for token in prompt.tokens if search_terms(token)}
    weights = frequencies.weigh(list(words))
    order = np.argsort(-weights, kind="stable")
    rarest = [[*words.values()][index] for index in order]
    searches = [rarest[:count] for count in (_MOST_TERMS, 2) if len(rarest) > count // 2]
    searches += [
        [word] for word, weight in zip(rarest, weights[order], strict=True) if weight >= _ALONE * weights.sum()
    ]
    short = replace(selection, max_tokens=2 * len(prompt.tokens) + _SPARE_TOKENS)
    return b"".join(view.first_tokens(narrow_to_words(short, terms), _HITS) for terms in searches)


def find_copies(view: View, prompt: Prompt, channels: frozenset[int], sent_at: int) -> frozenset[int]:
    """Find the rows of the prompt itself, which is stored by now: by where and when it was sent, and by its words."""
    rows = Bags(view.first_tokens(Selection(channels, after=sent_at, before=sent_at + 1), _MOST_COPIES)).rows.tolist()
    if longest := sorted(filter(search_terms, prompt.tokens), key=lambda token: -len(token.text))[:_MOST_TERMS]:
        found = Bags(view.first_tokens(narrow_to_words(Selection(), longest), _MOST_COPIES))
        rows += found.rows[found.holds(*prompt.words) & (found.sizes == len(prompt.words))].tolist()
    return frozenset(rows)


def rate_similarity(messages: Bags, prompt: Prompt, frequencies: Frequencies) -> Scores:
    """Rate from 0 to 1 how like the prompt each message is: by its words, the rare ones most, and by their order."""
    codes = list_terms(prompt.tokens)
    if not codes:
        return np.zeros(len(messages.rows))
    weights = dict(zip(codes, frequencies.weigh(codes), strict=True))
    shared = sum(weight * messages.holds(code) for code, weight in weights.items())
    extra = messages.add_up(frequencies.weigh(messages.codes)) - shared
    overlap = shared / (sum(weights.values()) + _EXTRA_WORDS * np.maximum(extra, 0))
    in_order = np.mean([messages.holds(*pair) for pair in pairwise(codes)], axis=0) if len(codes) > 1 else 1
    other_mood = messages.asks != any(token.kind is Kind.QUESTION for token in prompt.tokens)
    return np.asarray(overlap * (1 - _WORD_ORDER * (1 - in_order)) * (1 - _SAME_MOOD * other_mood))
