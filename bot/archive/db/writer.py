"""The connection that writes to an archive, and the one place that uses private members of aiosqlite.

aiosqlite awaits statement by statement. Two tasks could then share a transaction, and a cancelled one leave it
open. It has no public way to run a function on its thread, so `Writer.run` calls `_execute` with `_conn`.
"""

from collections.abc import Callable
from typing import TypeVar

import aiosqlite

from bot.archive.db.connection import Db

Result = TypeVar("Result")


class Writer(aiosqlite.Connection):
    """A connection whose thread takes whole jobs, each of which begins and ends its own transactions."""

    async def run(self, job: Callable[[Db], Result]) -> Result:
        result: Result = await self._execute(job, self._conn)  # type: ignore[no-untyped-call]
        return result
