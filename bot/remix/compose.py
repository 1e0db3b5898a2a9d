"""Makes a whole remix from a brief."""

from dataclasses import replace

import numpy as np

from bot.archive.people import key_of
from bot.archive.view import View
from bot.remix import topics
from bot.remix.anchors import Topic
from bot.remix.brief import Brief, Remix
from bot.remix.draft import Draft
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
    raise TooLittleText(brief) if too_little else _unknown(view, brief)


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
    if topic:
        draft.add_topic(topic)
    if len(brief.people) > 1:
        draft.add_unheard_voices(first_part=len(brief.people) if topic else 0)
    if not draft.sentences:
        draft.add_anything()
    if brief.paragraphs:
        return draft.as_paragraphs(brief.paragraphs, topic)
    return Remix(draft.text(), draft.sentences)
