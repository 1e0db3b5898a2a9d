from bot.archive.tables import meta, spans
from bot.archive.write import erasure, wiping
from bot.archive.write.changes import UseSpans
from tests.archive.events import START, apply, delete, everything, save
from tests.archive.on_disk import close_file


def recent(archive):
    return archive.with_view(everything, None, lambda view: view.recent_spans())


async def test_the_latest_spans_outlast_a_restart_in_order_and_leave_nothing_to_wipe(archive):
    used = [(2 - number % 2, number, number + 3) for number in range(spans.KEPT + 50, 0, -1)]
    await apply(archive, save(1, "one"), save(2, "two"), UseSpans(used[:100]), UseSpans(used[100:]))
    await close_file(archive)
    assert await recent(archive) == used[-spans.KEPT :]
    assert not await archive.read(wiping.list_unwiped)


async def test_an_audience_gets_no_span_of_a_channel_that_it_may_not_read(archive):
    await apply(archive, save(1, "one"), UseSpans([(1, 0, 1)]))
    assert await recent(archive) == [(1, 0, 1)]
    assert not await archive.with_view(lambda settings: lambda channel: False, None, lambda view: view.recent_spans())


async def test_a_span_goes_when_its_message_is_edited_deleted_erased_or_tokenised_again(archive):
    await apply(archive, *(save(n, "some text", n) for n in range(1, 5)), UseSpans([(n, 0, 2) for n in range(1, 6)]))
    await apply(archive, save(4, "other text", 4, edited_at=5), delete(2))
    await archive.write(erasure.erase_person, 3, START + 9000, opt_out=False)
    await apply(archive, save(10, "new"), save(11, "newer"))
    assert await recent(archive) == [(1, 0, 2)]
    await archive.write(meta.put, "text rules", "older")
    await close_file(archive)
    assert await recent(archive) == []
