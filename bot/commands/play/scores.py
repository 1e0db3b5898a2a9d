"""`!quiz scores`: the players' points and streaks."""

import re

from bot.archive.read.view import View
from bot.archive.tables.people import PersonKey, key_of, person_of
from bot.framework.command import Command
from bot.framework.declaration import Access
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.services.quiz_scores import format_score, read_scores
from bot.text.display import format_name

_SHOWN = 10


async def show_scores(request: Request) -> Reply:
    """List the quiz's best players, and the asker's own place."""
    scores, asker = await read_scores(request), key_of(request.asker.person)

    def show(view: View) -> Reply:
        ranked = sorted(scores, key=lambda key: (-scores[key].points, scores[key].guesses, key))
        ranked = [key for key in ranked if _may_list(view, key)]
        lines = [
            f"{place}\\. {_name_player(request, view, key)}: {format_score(scores[key])}"
            for place, key in enumerate(ranked, 1)
            if place <= _SHOWN or key == asker
        ]
        unlogged = f"I keep no score for you until you say {request.format_command('optin')}."
        return Reply(
            "\n".join(lines) or f"Nobody has a score here yet. Start a round with {request.format_command('quiz')}.",
            label="🏆 Quiz scores" if lines else "",
            note="" if _may_list(view, asker) or not request.asker.present else unlogged,
        )

    return await request.look_up(show)


def _may_list(view: View, key: PersonKey) -> bool:
    consent = view.consent(person_of(key, "")) if key > 0 else None
    return consent is None or (consent.allows_use(view.settings.opt_in) and not consent.banned)


def _name_player(request: Request, view: View, key: PersonKey) -> str:
    """Name a player. Scores hold no names, so one who has written nothing here may have to be shown as a mention."""
    known = request.asker.person if key == key_of(request.asker.person) else view.person(key)
    name = request.context.get_member_name(key) or (known.name if known else "")
    return f"**{format_name(name, view.blocklist)}**" if name or key < 0 else f"<@{key}>"


COMMANDS = (
    Command(
        "quiz scores",
        "Show points and streaks",
        {},
        show_scores,
        access=Access.MEMBER,
        pattern=re.compile("(?i)scores?|scoreboard|leaderboard"),
        schedulable=True,
    ),
)
