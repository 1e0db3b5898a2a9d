"""The archive without the audience rule, for commands that change it or report to one person.

An import contract keeps this module from the commands that remix.
"""

from collections.abc import Callable

from bot.archive.archive import Archive
from bot.archive.db.connection import Db
from bot.framework.request import Request, Schedules


def get_archive(request: Request) -> Archive:
    return request._guild.archive


def get_scheduler(request: Request) -> Schedules | None:
    return request._guild.scheduler


async def erase(request: Request, job: Callable[[Db], int]) -> int:
    """Run a job that erases messages, and count them. On return their words are in no cache and in no file."""
    archive = get_archive(request)
    erased = await archive.write(job)
    request.memory.quizzes.clear()
    request.memory.last_remix.clear()
    await archive.wipe()
    return erased
