"""`!odds`: which word comes next, and how often."""

import re
from dataclasses import replace

import numpy as np

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables.people import key_of
from bot.chain.odds import compute_odds
from bot.errors import Refusal
from bot.framework.arguments.options import SELECTING
from bot.framework.command import Command
from bot.framework.declaration import Parameter
from bot.framework.formatting import format_percent
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.mentions import make_mention_namer
from bot.framework.resolve.subjects import resolve_subjects
from bot.framework.services.remixing import build_selection, make_rng, require_text
from bot.remix.refusals import UnknownTopic
from bot.remix.select.sourced_chain import SourcedChain
from bot.remix.select.topics import narrow_to_words
from bot.remix.spec import FULL_BUDGET
from bot.text.display import escape_markdown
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
    """Give the odds of the words that may follow these."""
    context = [token for token in WORDS.phrase(request.get("words").strip('"')) if token.kind is not Kind.BREAK]
    steps = request.options.steps or 1
    if not 1 <= len(context) <= MAX_CONTEXT_TOKENS:
        raise Refusal(f"Give 1 to {MAX_CONTEXT_TOKENS} words, like {request.format_command('odds and the')}.")
    if steps > MAX_ODDS_STEPS:
        raise Refusal(f"For words, `steps:` goes up to {MAX_ODDS_STEPS}.")
    people = await resolve_subjects(request)

    def count(view: View) -> Reply:
        require_text(request, view)
        if view.blocklist.blocks(request.get("words")) or any(token.kind is Kind.GAP for token in context):
            raise UnknownTopic
        selection = replace(build_selection(request, view), people=tuple(map(key_of, people)))
        sourced, sampled = _build_chain(view, selection, context, steps, make_rng(request))
        chances = compute_odds(sourced.chain, [token.code for token in context], steps)[: 3 * _LINES]
        shown = ((_spell(request, view, sourced, chance.position, steps), chance.probability) for chance in chances)
        if not (lines := [f"{word} {format_percent(chance)}" for word, chance in shown if word][:_LINES]):
            raise UnknownTopic
        return Reply(
            "\n".join(lines),
            label="What comes next:" if steps == 1 else f"What comes {steps} words on:",
            note="Estimated from a sample." if sampled else "",
            remixed=True,
            subjects=people,
        )

    return await request.read(count)


def _build_chain(
    view: View, selection: Selection, context: list[Token], steps: int, rng: np.random.Generator
) -> tuple[SourcedChain, bool]:
    """Build the chain to count in, and say whether it is of a sample. One step needs only the context's messages."""
    with_context = narrow_to_words(selection, context)
    chosen, budget = (with_context, FULL_BUDGET) if steps == 1 else (selection, _STEPPING_TOKENS // max(steps - 1, 2))
    sample = view.sample(chosen, budget, rng)
    parts, sampled = [sample.tokens], not sample.whole
    if sampled and steps > 1:  # or a rare start could be missing from the sample
        parts.append(view.tokens(with_context, budget // 20, rng))
    return SourcedChain(parts, view.messages, keep_floods=True), sampled


def _spell(request: Request, view: View, sourced: SourcedChain, position: int, steps: int) -> str | None:
    """Spell the token at a position, unless a remix could not contain it."""
    if not position:
        return "(end)"
    if not (passages := sourced.read_passages(np.array([position]))):
        return None
    (passage,) = passages
    token = passage.tokens[passage.offset]
    word = make_mention_namer(request, view)(token.text) if token.kind is Kind.MENTION else token.text
    in_context = f"{request.get('words')} {word}" if steps == 1 else word
    if view.blocklist.blocks(in_context) or contains_secret(in_context):
        return None
    if token.kind in (Kind.MENTION, Kind.EMOJI):
        return word
    return _LINE_MARKDOWN.sub(r"\\\g<0>", escape_markdown("I" if fold(word) == "i" else word.lower()))


COMMANDS = (
    Command(
        "odds",
        "What follows some words, in percent",
        {"odds and the": "The likeliest next words", "odds the steps:3": f"Three words on, or up to {MAX_ODDS_STEPS}"},
        next_word,
        any_words=True,
        parameters=(Parameter("words", "One or more words", required=True),),
        options=("steps", *SELECTING, "seed"),
    ),
)
