"""Finds what has been going on: who speaks, who answers whom, and what they talk about."""

from collections import Counter

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.games.signature import find_signature
from bot.games.trend import find_uses
from bot.records import Person
from bot.remix.select.sourced_chain import list_rows
from bot.remix.select.topics import find_key_words, is_telling, tokenise_topic

_RECENT_MESSAGES = 3000
_ANSWERED_MESSAGES, _ANSWERED_TOKENS = 1000, 4000  # the latest, and how much of them is looked into
_LIVELY_MESSAGES = 400
_USUAL_TOKENS = 200_000
_TOPICS = 10
_WORDS_LOOKED_UP, _TOPIC_TOKENS = 3, 50_000


def count_speakers(
    view: View, selection: Selection, topic: str, wanted: int, rng: np.random.Generator
) -> dict[Person, int]:
    """Count the busiest few's messages on a topic or, if none has its words as typed, among the latest."""
    words = find_key_words(tokenise_topic(topic))[:_WORDS_LOOKED_UP]
    found = (find_uses(view, selection, word, rng, _TOPIC_TOKENS) for word in words)
    if on_topic := [uses for uses in found if uses.authors]:
        of_rarest_word = min(on_topic, key=lambda uses: len(uses.authors) * uses.weight)
        return dict(Counter(of_rarest_word.authors).most_common(wanted))
    return {one.person: count for one, count in view.count_busiest(selection, _RECENT_MESSAGES, wanted).items()}


def count_exchanges(view: View, selection: Selection) -> Counter[frozenset[Person]]:
    """Count how often each two people have lately answered one another."""
    answers = view.answers(list_rows(view.recent_tokens(selection, _ANSWERED_MESSAGES), _ANSWERED_TOKENS))
    links = [(row, answer.row) for row, found in answers.items() for answer in found]
    authors = view.find_authors({row for link in links for row in link})
    return Counter(frozenset(authors[row].person for row in link) for link in links if set(link) <= authors.keys())


def find_lively_topics(view: View, here: Selection, usual: Selection, rng: np.random.Generator) -> list[str]:
    """List the nouns that the latest messages have more of than usual."""
    # Of a short history, a third is taken for the present, so that there is a past to compare it with.
    latest = view.count(here, 3 * _LIVELY_MESSAGES) // 3
    for messages in (max(latest, 1), 3 * _LIVELY_MESSAGES):
        recent, others = view.recent_tokens(here, messages), view.tokens(usual, _USUAL_TOKENS, rng)
        words = [word.text for word in find_signature(view, recent, others, 2 * _TOPICS, topics=True)]
        if topics := [word for word in words if any(map(is_telling, tokenise_topic(word)))]:
            return topics[:_TOPICS]
    return []
