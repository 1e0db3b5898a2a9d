"""Keeps the quiz's scores, and reads them under the audience rule. It is all that a game may write."""

from collections.abc import Collection

from bot.archive.tables import quiz_guesses
from bot.archive.tables.people import PersonKey
from bot.archive.tables.quiz_guesses import Guess, Score
from bot.audience import ChannelType
from bot.framework.formatting import format_count
from bot.framework.quiz_round import Round
from bot.framework.raw_archive import get_archive
from bot.framework.request import Request


async def record_round(request: Request, round_: Round) -> None:
    """Store a round's guesses. A thread's count as its channel's, which stays known when the thread is archived."""
    here = request.context.channel_info
    channel_id = here.parent_id if here.parent_id and here.kind is ChannelType.THREAD else here.id
    guesses = [
        Guess(key, channel_id, pick.at_ms, pick.choice == round_.question.answer) for key, pick in round_.picks.items()
    ]
    await get_archive(request).write(quiz_guesses.add, guesses)


async def read_scores(request: Request, keys: Collection[PersonKey] | None = None) -> dict[PersonKey, Score]:
    """Score each player, or only these, on the rounds played in channels that everyone here can read."""
    archive, context = get_archive(request), request.context
    played_in = await archive.read(quiz_guesses.list_channels)
    readable = [one for one in played_in if not context.on_discord or context.find_open_channel(one)]
    return await archive.read(quiz_guesses.read_scores, readable, keys)


def format_score(score: Score) -> str:
    parts = [f"{format_count(score.points, 'point')} from {format_count(score.guesses, 'guess', 'guesses')}"]
    if score.streak > 1:
        parts.append(f"🔥 {score.streak} in a row")
    if score.best_streak > max(score.streak, 1):
        parts.append(f"best streak {score.best_streak}")
    return ", ".join(parts)
