"""The archive without the audience rule, for commands that change it or report to one person.

An import contract keeps this module from the commands that remix.
"""

import asyncio
import logging
from collections.abc import Callable

from bot.archive.archive import Archive
from bot.archive.db.connection import Db
from bot.archive.read.withheld import Withheld
from bot.errors import RamblebotError
from bot.framework.reply import Reply, refuse
from bot.framework.request import Request, Schedules

_OUT_OF_USE = "Whatever I hold of that text is out of use from now on. I'll say so here when it is off my disk too."

log = logging.getLogger(__name__)


def get_archive(request: Request) -> Archive:
    return request._guild.archive


def get_scheduler(request: Request) -> Schedules | None:
    return request._guild.scheduler


async def erase(request: Request, job: Callable[[Db], int], erasing: Withheld, report: Callable[[int], Reply]) -> Reply:
    """Run a job that erases and counts messages, and `report` that once their words are in no file.

    Where that takes long, the reply says that they are out of use, and the report is its follow-up.
    """
    archive = get_archive(request)
    with archive.withholding(erasing):
        erased = await archive.write(job)
    request.memory.quizzes.clear()
    request.memory.last_remix.clear()
    if not request.context.on_discord:  # a script needs one answer, and nobody else will share the wipe
        await archive.wipe()
        return report(erased)
    wipe, done = await archive.plan_wipe(), report(erased)
    if wipe.is_quick:
        await asyncio.shield(wipe.done)
        return done

    async def follow_up() -> Reply:
        try:
            await asyncio.shield(wipe.done)
        except RamblebotError as error:
            log.error("%s", error)
            return refuse(f"I could not finish erasing, and will try again. {error}")
        return done

    return Reply(_OUT_OF_USE, visibility=done.visibility, follow_up=follow_up)
