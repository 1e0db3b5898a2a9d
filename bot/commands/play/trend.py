"""`!trend`: who says a word most, as a share of their own messages, and its use over time."""

from functools import partial
from zoneinfo import ZoneInfo

import numpy as np

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Parameter
from bot.framework.formatting import format_count
from bot.framework.reply import Attachment, Reply
from bot.framework.request import Request
from bot.framework.resolve.subjects import why_not_imitate
from bot.framework.services.random_subjects import keep_present
from bot.framework.services.remixing import build_selection, make_rng, require_text
from bot.games.trend import Share, Timeline, Uses, count_over_time, find_uses, rank_sayers
from bot.plots.timeline import draw_timeline
from bot.remix.refusals import UnknownTopic
from bot.remix.select.topics import tokenise_topic
from bot.text.display import escape_markdown, format_name
from bot.text.filters.secrets import contains_secret
from bot.text.kinds import Kind
from bot.text.lexer import is_named_emoji
from bot.text.tokens import join

MAX_TOKENS = 8

_SHOWN, _SPARE = 5, 3  # some of those ranked may have left
_PEAKS = {
    "day": "on {0.day} {0:%b %Y}",
    "week": "in the week of {0.day} {0:%b %Y}",
    "month": "in {0:%B %Y}",
    "year": "in {0:%Y}",
}


async def show_trend(request: Request) -> Reply:
    """Show how much a word is used over time, and by whom."""
    tokens = tokenise_topic(request.get("word"))
    if not 1 <= len(tokens) <= MAX_TOKENS or any(token.kind is Kind.MENTION for token in tokens):
        example = request.format_command("trend coffee")
        raise Refusal(f"Give a word, an emoji or a phrase of up to {MAX_TOKENS} words, like {example}.")
    word = join(tokens)

    def count(view: View) -> tuple[Uses, list[Share], Timeline | None]:
        require_text(request, view)
        if view.blocklist.blocks(word) or contains_secret(word):
            raise UnknownTopic
        selection = build_selection(request, view)
        if not (uses := find_uses(view, selection, tokens, make_rng(request))).authors:
            raise UnknownTopic
        ranked = rank_sayers(
            view, selection, uses, lambda one: not why_not_imitate(request, view, one), _SHOWN + _SPARE
        )
        latest = view.latest_time(selection, request.sent_at_ms) or 0
        return uses, ranked, count_over_time(uses, latest, ZoneInfo(view.settings.timezone))

    uses, ranked, timeline = await request.read(count)
    named = await keep_present(request, [share.person for share in ranked], _SHOWN)
    shares = [share for share in ranked if share.person in named]
    lines = [f"{place}\\. {_describe_share(request, share)}" for place, share in enumerate(shares, 1)]
    return Reply(
        "\n".join([*lines, _summarise(uses, timeline)]),
        label=f"Who says **{word if is_named_emoji(word) and len(tokens) == 1 else escape_markdown(word)}** most?",
        note="Estimated from a sample." if uses.weight > 1 or any(share.is_estimate for share in shares) else "",
        files=(Attachment("trend.png", partial(draw_timeline, word, *timeline)),) if timeline else (),
        remixed=True,
        subjects=tuple(named),
    )


def _describe_share(request: Request, share: Share) -> str:
    name = format_name(share.person.name, request.settings.blocklist)
    percent = np.format_float_positional(100 * share.fraction, precision=2, fractional=False, trim="-")
    return f"**{name}**: {percent}% of their messages ({share.uses:,} of {share.messages:,})"


def _summarise(uses: Uses, timeline: Timeline | None) -> str:
    total = f"It is in {format_count(round(len(uses.authors) * uses.weight), 'message')}"
    if timeline is None:
        return f"{total}."
    peak = timeline.starts[timeline.counts.index(max(timeline.counts))]
    return f"{total}, and peaked {_PEAKS[timeline.period].format(peak)}."


COMMANDS = (
    Command(
        "trend",
        "Who says a word most, and when it was said",
        {"trend coffee": "By its share of each person's messages, with a plot; a phrase or an emoji works too"},
        show_trend,
        parameters=(Parameter("word", "A word, an emoji or a short phrase", required=True),),
        options=("in", "after", "before", "seed"),
        schedulable=True,
    ),
)
