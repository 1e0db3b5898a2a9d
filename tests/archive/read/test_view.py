import asyncio

import pytest
from msgspec.structs import replace

from bot.archive.read.selection import Selection
from bot.archive.read.view import View
from bot.archive.tables import consents, people
from bot.archive.write import erasure
from bot.records import Person
from tests.archive.events import CHANNEL, apply, delete, everything, save


@pytest.mark.parametrize(("opt_in", "expected"), [(False, 3), (True, 1)])
async def test_counts_leave_out_text_that_may_not_be_used(operator, opt_in, expected):
    archive = operator.terminal.guild.archive
    for author, lines in (("ada", ["one"]), ("bob", ["two", "three"]), ("eve", ["four", "five", "six", "seven"])):
        await operator.add(*lines, author=author)
    await archive.write(consents.set_consent, people.key_of(Person("ada")), opted_in=1)
    await archive.write(consents.set_consent, people.key_of(Person("eve")), banned=True)
    await archive.change_settings(lambda settings: replace(settings, opt_in=opt_in))
    counts = await archive.read(lambda db: View(db, lambda settings: lambda channel: True).count_by_channel())
    assert list(counts.values()) == [expected]


async def around_a_change(archive, change, before, after):
    """Call `before` and `after` on one view that may not read #staff, with a change to the archive between them."""
    loop = asyncio.get_running_loop()

    def job(view):
        before(view)
        asyncio.run_coroutine_threadsafe(change(), loop).result()
        return after(view)

    return await archive.with_view(lambda settings: lambda channel: channel.name != "staff", None, job)


def all_texts(view):
    found = view.messages(range(20))
    assert view.count(Selection(), 20) == len(found)
    return sorted(one.content for one in found.values())


async def test_a_channel_or_author_that_appears_between_two_reads_is_judged_like_any_other(archive):
    async def change():
        await archive.write(erasure.erase_deleted_channel, CHANNEL + 1)
        await archive.wipe()  # which frees the row of #lobby
        await apply(archive, save(3, "secret", channel="staff", channel_id=CHANNEL + 2), save(4, "new"))
        await apply(archive, save(5, "rude", author=2))
        await archive.write(consents.set_banned, {2: True})

    await apply(archive, save(1, "old"), save(2, "gone", channel="lobby", channel_id=CHANNEL + 1))
    assert await around_a_change(archive, change, all_texts, all_texts) == ["new", "old"]


@pytest.mark.parametrize("change", [delete(1), save(1, "reworded", edited_at=5)], ids=["deleted", "edited"])
async def test_a_reply_no_longer_holds_if_its_source_changed_while_it_was_made(archive, change):
    def finish(view):
        all_texts(view)
        view.narrow_read_set([1])
        return view.still_holds(view.read_set)

    await apply(archive, save(1, "regretted"), save(0, "other"))
    assert await around_a_change(archive, archive.flush, all_texts, finish)
    assert not await around_a_change(archive, lambda: apply(archive, change), all_texts, finish)


async def test_any_text_is_read_as_it_was_typed(archive):
    typed = ['["a", {"b": 1}]', "nul\0 \x1f \\u0041 \u2028 😀", "007", ""]
    await apply(archive, *(save(n, text, channel=typed[0]) for n, text in enumerate(typed)))
    found = await archive.with_view(everything, None, lambda view: view.messages(range(9)))
    assert [(one.channel, one.content) for one in found.values()] == [(typed[0], text) for text in typed]


async def test_stored_text_of_someone_who_is_out_is_never_read(archive):
    await apply(archive, save(1, "in"), save(2, "out", author=2))
    await archive.write(consents.set_consent, 2, opted_in=False)
    assert await archive.with_view(everything, None, all_texts) == ["in"]
