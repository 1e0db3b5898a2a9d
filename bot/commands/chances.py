"""The chain's own numbers: which word comes next, and who speaks next."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from bot.archive.people import key_of
from bot.archive.view import Speaker, View
from bot.chain.odds import odds
from bot.chain.transitions import Matrix, after_steps, long_run, transition_matrix
from bot.commands.briefing import here, randomness, require_text, selection_for
from bot.commands.declaration import Command, Slot
from bot.commands.heatmap import heat_map
from bot.commands.naming import mention_namer, voices
from bot.commands.options import SELECTING
from bot.commands.reply import Attachment, Reply
from bot.commands.request import Request
from bot.errors import Refusal
from bot.remix.brief import FULL_BUDGET
from bot.remix.compose import UnknownTopic
from bot.remix.corpus import Corpus, message_rows
from bot.remix.topics import mentioning
from bot.text.display import escaped, shown_name
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.secrets import contains_secret
from bot.text.tokens import fold

MAX_CONTEXT_TOKENS = 8
MAX_ODDS_STEPS = 10
_STEPPING_TOKENS = 300_000  # each step spreads over most of the chain
_LINES = 12
_MESSAGES = 20_000
_STATES = 100
_SHOWN = 8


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
        rng = randomness(request)
        selection = replace(selection_for(request, view), people=tuple(map(key_of, people)))
        chosen = selection if steps > 1 else mentioning(selection, context)
        parts = [view.tokens(chosen, FULL_BUDGET if steps == 1 else _STEPPING_TOKENS, rng)]
        rows = len(message_rows(parts[0], len(parts[0]) + 1))
        sampled = view.count(chosen, rows + 1) > rows
        if sampled and steps > 1:  # or a rare start could be missing from the sample
            parts.append(view.tokens(mentioning(selection, context), _STEPPING_TOKENS // 20, rng))
        corpus = Corpus(parts, view.messages, as_it_is=True)
        chances = odds(corpus.chain, [token.code for token in context], steps)[: 3 * _LINES]
        shown = [(_spelt(request, view, corpus, chance.position, steps), chance.probability) for chance in chances]
        if not (lines := [f"{word} {_percent(chance)}" for word, chance in shown if word][:_LINES]):
            raise UnknownTopic
        label = "What comes next:" if steps == 1 else f"What comes {steps} words on:"
        return Reply(
            "\n".join(lines),
            label=label,
            note="Estimated from a sample." * sampled,
            remixed=True,
            subjects=people,
        )

    return await request.read(count)


def _spelt(request: Request, view: View, corpus: Corpus, position: int, steps: int) -> str | None:
    """The token there, unless a remix could not contain it."""
    if not position:
        return "(end)"
    (passage,) = corpus.passages(np.array([position]))
    token = passage.tokens[passage.offset]
    word = mention_namer(request, view)(token.text) if token.kind is Kind.MENTION else token.text
    in_context = f"{request.text} {word}" if steps == 1 else word
    if view.blocklist.blocks(in_context) or contains_secret(in_context):
        return None
    if token.kind in (Kind.MENTION, Kind.EMOJI):
        return word
    return escaped(word if fold(word) == "i" else word.lower()).replace("#", "\\#").replace("-", "\\-", word == "-")


async def next_speaker(request: Request) -> Reply:
    steps = request.options.number("steps")

    def count(view: View) -> Reply:
        selection = selection_for(request, view)
        rows = selection.channels or here(request, view)
        # Turns are taken within a channel, so of several the busiest is used.
        channel = max((c for c in view.channels if c.row in rows), key=lambda c: c.messages, default=None)
        turns = (
            view.recent_speakers(replace(selection, channels=frozenset([channel.row])), _MESSAGES) if channel else []
        )
        if not channel or len(turns) < 2:
            raise Refusal("I have too few messages from this channel. It has to be learned, and people have to talk.")
        names, sequence = _states(view, turns, _STATES)
        matrix = transition_matrix(sequence, len(names))
        now = np.eye(len(names))[sequence[-1]]
        lines = [f"Next: {_shares(names, after_steps(matrix, now, 1))}"]
        if steps and steps > 1:
            lines.append(f"After {steps} messages: {_shares(names, after_steps(matrix, now, steps))}")
        lines.append(f"In the long run: {_shares(names, long_run(matrix, now))}")
        few, short = _states(view, turns, _SHOWN)
        plot = partial(heat_map, [name.replace("\\", "") for name in few], transition_matrix(short, len(few)))
        last, where = (
            shown_name(turns[-1].person.name, view.blocklist),
            shown_name(channel.name, view.blocklist),
        )
        return Reply(
            "\n".join(lines),
            label=f"Who speaks after **{last}** in #{where}?",
            note=f"From the last {len(turns):,} messages.",
            files=(Attachment("whonext.png", plot),),
            remixed=True,
        )

    return await request.read(count)


def _states(view: View, turns: list[Speaker], most: int) -> tuple[list[str], list[int]]:
    """The busiest speakers, and each turn as an index into them. The rest share one state."""
    busiest = [speaker for speaker, _ in Counter(turns).most_common()]
    index = {speaker: min(rank, most) for rank, speaker in enumerate(busiest)}
    names = [shown_name(speaker.person.name, view.blocklist) for speaker in busiest[:most]]
    return names + ["others"] * (len(busiest) > most), [index[speaker] for speaker in turns]


def _shares(names: list[str], chances: Matrix) -> str:
    likeliest = [i for i in np.argsort(-chances.round(12), kind="stable") if i < _STATES and chances[i] > 1e-9][:_SHOWN]
    rest = 1 - chances[likeliest].sum()
    return ", ".join(
        [f"{names[i]} {_percent(chances[i])}" for i in likeliest] + [f"others {_percent(rest)}"] * bool(rest > 1e-6)
    )


def _percent(chance: float) -> str:
    return f"{chance:.0%}" if chance >= 0.01 else f"{chance * 100:.1g}%" if chance >= 0.0001 else "<0.01%"


COMMANDS = (
    Command(
        "odds",
        "What follows some words, in percent",
        {"odds and the": "The likeliest next words", "odds the steps:3": "Three words on"},
        next_word,
        slots=(Slot("words", "One or more words", True),),
        options=("steps", *SELECTING, "seed"),
    ),
    Command(
        "whonext",
        "Who speaks next in this channel",
        {"whonext": "Next and in the long run, with a heat map", "whonext steps:5": "Also five messages on"},
        next_speaker,
        options=("steps", "in", "after", "before"),
        schedulable=True,
    ),
)
