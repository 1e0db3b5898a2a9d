"""Which word comes next, and how often."""

import re
from dataclasses import replace

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.chain.odds import compute_odds
from bot.errors import Refusal
from bot.framework.arguments.mentions import mention_namer
from bot.framework.arguments.options import SELECTING
from bot.framework.arguments.subjects import voices
from bot.framework.declaration import Command, Slot
from bot.framework.formatting import percent
from bot.framework.remixing import randomness, require_text, selection_for
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.remix.refusals import UnknownTopic
from bot.remix.select.sourced_chain import SourcedChain
from bot.remix.select.topics import narrow_to_words
from bot.remix.spec import FULL_BUDGET
from bot.text.display import escaped
from bot.text.filters.secrets import contains_secret
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import Token, fold

MAX_CONTEXT_TOKENS = 8
MAX_ODDS_STEPS = 10
_STEPPING_TOKENS = 600_000  # shared among the steps, each of which spreads over most of the chain
_LINES = 12
_LINE_MARKDOWN = re.compile(r"^[#-]")  # would start a heading or a list


async def next_word(request: Request) -> Reply:
    context = [token for token in WORDS.phrase(request.text.strip('"')) if token.kind is not Kind.BREAK]
    steps = request.options.number("steps") or 1
    if not 1 <= len(context) <= MAX_CONTEXT_TOKENS:
        raise Refusal(f"Give 1 to {MAX_CONTEXT_TOKENS} words, like {request.typed('odds and the')}.")
    if steps > MAX_ODDS_STEPS:
        raise Refusal(f"For words, `steps:` goes up to {MAX_ODDS_STEPS}.")
    people = await voices(request)

    def count(view: View) -> Reply:
        require_text(request, view)
        if view.blocklist.blocks(request.text) or any(token.kind is Kind.GAP for token in context):
            raise UnknownTopic
        selection = replace(selection_for(request, view), people=tuple(map(key_of, people)))
        corpus, sampled = _history(view, selection, context, steps, randomness(request))
        chances = compute_odds(corpus.chain, [token.code for token in context], steps)[: 3 * _LINES]
        shown = ((_spelt(request, view, corpus, chance.position, steps), chance.probability) for chance in chances)
        if not (lines := [f"{word} {percent(chance)}" for word, chance in shown if word][:_LINES]):
            raise UnknownTopic
        return Reply(
            "\n".join(lines),
            label="What comes next:" if steps == 1 else f"What comes {steps} words on:",
            note="Estimated from a sample." if sampled else "",
            remixed=True,
            subjects=people,
        )

    return await request.read(count)


def _history(
    view: View, selection: Selection, context: list[Token], steps: int, rng: np.random.Generator
) -> tuple[SourcedChain, bool]:
    """The text to count in, and whether it is only a sample. One step needs only the messages with the context."""
    with_context = narrow_to_words(selection, context)
    chosen, budget = (with_context, FULL_BUDGET) if steps == 1 else (selection, _STEPPING_TOKENS // max(steps - 1, 2))
    tokens, whole = view.sample(chosen, budget, rng)
    parts, sampled = [tokens], not whole
    if sampled and steps > 1:  # or a rare start could be missing from the sample
        parts.append(view.tokens(with_context, budget // 20, rng))
    return SourcedChain(parts, view.messages, keep_floods=True), sampled


def _spelt(request: Request, view: View, corpus: SourcedChain, position: int, steps: int) -> str | None:
    """The token there, unless a remix could not contain it."""
    if not position:
        return "(end)"
    if not (passages := corpus.read_passages(np.array([position]))):
        return None
    (passage,) = passages
    token = passage.tokens[passage.offset]
    word = mention_namer(request, view)(token.text) if token.kind is Kind.MENTION else token.text
    in_context = f"{request.text} {word}" if steps == 1 else word
    if view.blocklist.blocks(in_context) or contains_secret(in_context):
        return None
    if token.kind in (Kind.MENTION, Kind.EMOJI):
        return word
    return _LINE_MARKDOWN.sub(r"\\\g<0>", escaped("I" if fold(word) == "i" else word.lower()))


COMMANDS = (
    Command(
        "odds",
        "What follows some words, in percent",
        {"odds and the": "The likeliest next words", "odds the steps:3": f"Three words on, or up to {MAX_ODDS_STEPS}"},
        next_word,
        slots=(Slot("words", "One or more words", True),),
        options=("steps", *SELECTING, "seed"),
    ),
)
