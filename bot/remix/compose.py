"""Makes a whole remix from a brief."""

from dataclasses import replace

import numpy as np

from bot.archive.people import key_of
from bot.archive.view import View
from bot.remix import topics
from bot.remix.anchors import Topic
from bot.remix.brief import Brief, Remix, Sentence
from bot.remix.draft import USUAL_MOST_WORDS, Draft, run_together
from bot.remix.gather import preparations
from bot.remix.refusals import TooLittleText, UnknownTopic
from bot.remix.writer import Writer


def remix(view: View, brief: Brief, rng: np.random.Generator) -> Remix:
    too_little = False
    for writer, topic in preparations(view, brief, rng):
        try:
            return compose(writer, brief, topic, rng)
        except TooLittleText:
            too_little = True
    if too_little:
        raise TooLittleText(brief)
    return _one_word_at_a_time(view, brief, rng)


def prepare(view: View, brief: Brief, rng: np.random.Generator) -> tuple[Writer, Topic | None]:
    """A writer over the text that the brief selects, and its topic as the history spells it."""
    if found := next(preparations(view, brief, rng), None):
        return found
    raise _unknown(view, brief)


def _unknown(view: View, brief: Brief) -> UnknownTopic:
    everyone = replace(brief.selection, people=tuple(map(key_of, brief.people)))
    return UnknownTopic(topics.suggestions(view, everyone, topics.topic_tokens(brief.topic)))


def compose(writer: Writer, brief: Brief, topic: Topic | None, rng: np.random.Generator) -> Remix:
    draft = Draft(writer, brief, rng)
    if brief.start:
        draft.open_with_start(topic)
    if topic and not topic.is_in(draft.text()):
        draft.add(topic.locate, lambda sentence: topic.is_in(sentence.text))
    if len(brief.people) > 1:
        draft.add_unheard_voices(first_part=int(topic is not None))
    if not draft.sentences:
        draft.add_anything()
    if brief.paragraphs:
        return draft.as_paragraphs(brief.paragraphs, topic)
    return Remix(draft.text(), draft.sentences)


def _one_word_at_a_time(view: View, brief: Brief, rng: np.random.Generator) -> Remix:
    """For a topic of several words that no sentence has together."""
    words = topics.key_words(topics.topic_tokens(brief.topic))
    if not 2 <= len(words) <= 3 or view.blocklist.blocks(brief.topic):
        raise _unknown(view, brief)
    sentences: list[Sentence] = []
    for word in words:
        most = (brief.words or USUAL_MOST_WORDS) // len(words)
        part = replace(
            brief,
            topic=word.text,
            words=max(most, 1),
            paragraphs=None,
            start="" if sentences else brief.start,
        )
        sentences += remix(view, part, rng).sentences
    return Remix(run_together(sentences), sentences)
