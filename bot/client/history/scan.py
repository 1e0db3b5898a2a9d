"""One scan of a channel's history, newest first, which a restart can take up where it stopped.

A channel's cursor says what is stored: everything up to `complete_to` and, while a scan is unfinished, everything from
`scan_before` up to `scan_top`. A scan reads the gaps from the top down, and jumps over what lies between them.

Say that messages are numbered in order, and the channel is stored up to 2,000. A scan began at 9,000 and was killed at
6,000, and the channel has since grown to 12,000. The next scan reads from 12,000 down to 9,000, jumps to 6,000, and
reads on down to 2,000. The cursor then says only that the channel is complete to 12,000.
"""

from collections.abc import Awaitable, Callable

from bot.archive.archive import Archive
from bot.archive.tables.cursors import Cursor
from bot.client.history.pages import Page

RECONCILED_AT_START = 1000


async def scan_channel(
    archive: Archive, cursor: Cursor, logged: bool, page_before: Callable[[int | None], Awaitable[Page]]
) -> bool:
    """Read what is new, the latest thousand in any case, then what an earlier scan left.

    Of a channel that is not logged, only the thousand. Return whether stored messages may have gone unchecked.
    Cursors queue behind their pages' messages, so none is ever ahead of what is stored.
    """
    floor, resume = cursor.scan_top or cursor.complete_to, cursor.scan_before
    page = await page_before(None)
    top, read = max([floor, *page.ids]), len(page.ids)
    skipped = False
    while not page.is_last:
        before = page.ids[-1]
        if read >= RECONCILED_AT_START and (before <= floor or not logged):
            skipped = True
            if not (resume and logged):
                break
            before, floor, resume = min(before, resume), cursor.complete_to, None
        if logged and not resume and before > floor:
            archive.submit(cursor._replace(scan_top=top, scan_before=before))
        page = await page_before(before)
        read += len(page.ids)
    if logged:
        archive.submit(cursor._replace(complete_to=top, scan_top=None, scan_before=None))
    return skipped
