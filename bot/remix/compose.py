"""Makes a whole remix: selects its text, and then generates from it."""

import numpy as np

from bot.archive.read.view import View
from bot.remix.generate.builder import RemixBuilder
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.generate.judge import Judge
from bot.remix.refusals import TooLittleText, UnknownTopic
from bot.remix.result import Remix
from bot.remix.select.anchors import Topic
from bot.remix.select.gather import gather, select_people
from bot.remix.select.topics import suggest_spellings, tokenise_topic
from bot.remix.spec import RemixSpec


def make_remix(view: View, spec: RemixSpec, rng: np.random.Generator) -> Remix:
    """Make a remix from the most literal reading of its topic that has enough text, or raise a refusal."""
    judge = Judge(spec, rng)
    too_little = None
    for chains, topic in gather(view, spec, rng):
        try:
            return compose(SentenceGenerator(chains, spec, view.blocklist, rng, judge), spec, topic, rng)
        except TooLittleText as refusal:
            too_little = refusal
    raise too_little or _refuse_topic(view, spec)


def prepare(
    view: View, spec: RemixSpec, rng: np.random.Generator, judge: Judge | None = None
) -> tuple[SentenceGenerator, Topic | None]:
    """Return a generator over the selected text, and the topic as the history spells it."""
    for chains, topic in gather(view, spec, rng):
        return SentenceGenerator(chains, spec, view.blocklist, rng, judge), topic
    raise _refuse_topic(view, spec)


def compose(generator: SentenceGenerator, spec: RemixSpec, topic: Topic | None, rng: np.random.Generator) -> Remix:
    """Add sentences until the remix has its start, its topic, all its voices and its paragraphs."""
    builder = RemixBuilder(generator, spec, rng)
    if spec.paragraphs:
        generator.chains.narrow.chain.expect_many_draws()
    if spec.start:
        builder.open_with_start(topic)
    if topic:
        builder.add_topic(topic)
    if len(spec.people) > 1:
        builder.add_unheard_voices(first_part=len(spec.people) if topic else 0)
    if not builder.sentences:
        builder.add_anything()
    if spec.paragraphs:
        return builder.fill_paragraphs(spec.paragraphs, topic)
    builder.reach_min_words()
    if len(spec.people) == 1 and not (topic or spec.order or spec.unit):
        builder.sign_off()
    return Remix(builder.text(), builder.sentences)


def _refuse_topic(view: View, spec: RemixSpec) -> UnknownTopic:
    return UnknownTopic(suggest_spellings(view, select_people(spec), tokenise_topic(spec.topic)))
