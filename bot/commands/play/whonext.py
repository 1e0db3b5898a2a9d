"""`!whonext`: who speaks next in a channel, from the order of its turns."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from bot.archive.read.view import Speaker, View
from bot.archive.tables.channels import Channel, identify
from bot.chain.transitions import Matrix, advance, count_transitions, find_long_run
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Parameter
from bot.framework.formatting import format_percent, strip_markdown
from bot.framework.reply import Attachment, Reply
from bot.framework.request import Request
from bot.framework.services.remixing import build_selection, find_rows_here
from bot.plots.heatmap import draw_heat_map
from bot.remix.select.titles import find_channel_rows
from bot.text.display import format_name

_MESSAGES = 20_000
_STATES = 60
_SHOWN = 8


async def next_speaker(request: Request) -> Reply:
    """Give the odds of who speaks next, and of who speaks in the long run."""
    steps = request.options.steps or 1

    def count(view: View) -> Reply:
        channel, turns = _turns(request, view)
        names, sequence = _states(view, turns, _STATES)
        matrix = count_transitions(sequence, len(names))
        now = np.eye(len(names))[sequence[-1]]
        lines = [f"Next: {_shares(names, advance(matrix, now, 1))}"]
        if steps > 1:
            lines.append(f"After {steps:,} messages: {_shares(names, advance(matrix, now, steps))}")
        lines.append(f"In the long run: {_shares(names, find_long_run(matrix, now))}")
        where = format_name(channel.name.removeprefix("#"), view.blocklist)
        return Reply(
            "\n".join(lines),
            label=f"Who speaks after **{names[sequence[-1]]}** in #{where}?",
            note=f"From the last {len(turns):,} messages.",
            files=(_plot(view, turns),),
            remixed=True,
        )

    return await request.read(count)


def _turns(request: Request, view: View) -> tuple[Channel, list[Speaker]]:
    """Find who spoke, in order. Turns are taken within a channel, so of several the busiest is used."""
    selection = build_selection(request, view)
    name = request.get("channel")
    rows = find_channel_rows(view, name) if name else selection.channels or find_rows_here(request, view)
    if channels := [channel for channel in view.channels if channel.row in rows]:
        busiest = max(channels, key=lambda channel: channel.messages)
        its_rows = frozenset(channel.row for channel in channels if identify(channel) == identify(busiest))
        turns = view.recent_speakers(replace(selection, channels=its_rows), _MESSAGES)
        if len(turns) > 1:
            return busiest, turns
    raise Refusal("I have too few messages from that channel. It has to be learned, and people have to talk.")


def _states(view: View, turns: list[Speaker], most: int) -> tuple[list[str], list[int]]:
    """Name the busiest speakers and the latest, and give each turn as an index into them. The rest share one state."""
    keys = [speaker.key for speaker in turns]
    busiest = [key for key, _ in Counter(keys).most_common()]
    named = busiest[:most] if keys[-1] in busiest[:most] else [*busiest[: most - 1], keys[-1]]
    index = {key: number for number, key in enumerate(named)}
    name_of = {speaker.key: speaker.person.name for speaker in turns}
    names = [format_name(name_of[key], view.blocklist) for key in named]
    if len(busiest) > most:
        names.append("others")
    return names, [index.get(key, most) for key in keys]


def _shares(names: list[str], chances: Matrix) -> str:
    ranked = np.argsort(-chances[:_STATES].round(12), kind="stable")[:_SHOWN]
    likeliest = [state for state in ranked if chances[state] > 1e-9]
    shares = [f"{names[state]} {format_percent(chances[state])}" for state in likeliest]
    if (rest := 1 - chances[likeliest].sum()) > 1e-6:
        shares.append(f"others {format_percent(rest)}")
    return ", ".join(shares)


def _plot(view: View, turns: list[Speaker]) -> Attachment:
    names, sequence = _states(view, turns, _SHOWN)
    matrix = count_transitions(sequence, len(names))
    return Attachment("whonext.png", partial(draw_heat_map, list(map(strip_markdown, names)), matrix, sequence[-1]))


COMMANDS = (
    Command(
        "whonext",
        "Who speaks next in this channel",
        {"whonext": "Next and in the long run, with a heat map", "whonext steps:5": "Also five messages on"},
        next_speaker,
        parameters=(Parameter("channel", "Another channel than this one"),),
        options=("steps", "in", "after", "before"),
        schedulable=True,
    ),
)
