from itertools import permutations

import pytest
from msgspec.structs import replace

from bot.archive.importing import import_messages
from bot.archive.tables import channels, consents, cursors
from bot.archive.tables.cursors import Cursor
from bot.archive.write import erasure
from bot.archive.write.changes import Save
from tests.archive.events import CHANNEL, apply, delete, message, save, snowflake
from tests.archive.on_disk import assert_whole, texts


@pytest.mark.parametrize("together", [True, False])
async def test_the_order_of_a_message_its_edits_and_its_delete_does_not_matter(archive, together):
    def life(n):
        return [save(n, "first"), save(n, "second", edited_at=1), save(n, "first", edited_at=2)]

    kept = [[life(n)[i] for i in order] for n, order in enumerate(permutations(range(3)))]
    gone = [[[*life(n), delete(n)][i] for i in order] for n, order in enumerate(permutations(range(4)), 100)]
    for changes in (*kept, *gone):
        for batch in [changes] if together else zip(changes):
            await apply(archive, *batch)
    assert texts(archive.path) == ["first"] * 6
    assert_whole(archive.path)


async def test_an_edit_in_a_paused_channel_changes_only_what_is_stored(archive):
    await apply(archive, save(1, "old"))
    await apply(archive, *(Save(message(n, "new", edited_at=5), only_if_stored=True) for n in (1, 2)))
    assert texts(archive.path) == ["new"]


async def test_an_edit_that_may_not_be_stored_withdraws_the_earlier_text(archive):
    await apply(archive, save(1, "regretted"), save(2, "other", author=2))
    await archive.write(consents.set_consent, 1, opted_in=False)
    await apply(archive, save(1, "reworded", edited_at=5), save(2, "edited", author=2, edited_at=5))
    assert texts(archive.path) == ["edited"]


async def test_an_import_does_not_bring_back_a_deleted_message(archive):
    await apply(archive, save(1, "deleted"), delete(1))
    await import_messages(archive, [message(1, "deleted"), message(2, "kept")], "export")
    assert texts(archive.path) == ["kept"]


async def test_nothing_more_is_stored_from_a_deleted_channel_or_its_threads(archive):
    await archive.write(erasure.erase_deleted_channel, CHANNEL)
    thread = save(2, "thread", channel_id=CHANNEL + 1, parent_id=CHANNEL)
    await apply(archive, save(1, "late"), thread, save(3, "elsewhere", channel_id=CHANNEL + 2))
    assert texts(archive.path) == ["elsewhere"]


async def test_a_thread_outlives_the_message_that_shares_its_id(archive):
    await apply(archive, delete(1), save(2, "reply", channel_id=snowflake(1), parent_id=CHANNEL))
    assert texts(archive.path) == ["reply"]


async def test_past_the_queues_limit_cursors_stay_put_and_deletes_still_count(archive, monkeypatch):
    monkeypatch.setattr("bot.archive.queue._MAX_PENDING", 3)
    await apply(archive, Cursor(CHANNEL))
    await apply(archive, *(Save(message(n, f"text {n}"), advance=True) for n in range(5)), delete(0))
    await apply(archive, Save(message(9, "text 9"), advance=True))
    assert texts(archive.path) == ["text 1", "text 2", "text 9"]
    assert (await archive.read(cursors.get_cursor, CHANNEL)).complete_to == 0


async def test_half_of_a_surrogate_pair_in_a_name_costs_nothing(archive):
    await apply(archive, Cursor(CHANNEL), save(1, "regret"))
    broken = replace(message(2, "kept", channel="a\ud83d", handle="b\ud83d"), author="c\ud83d")
    await apply(archive, Save(broken, advance=True), delete(1))
    await archive.write(channels.rename, CHANNEL, "d\udc00")
    assert texts(archive.path) == ["kept"]
    assert (await archive.read(cursors.get_cursor, CHANNEL)).complete_to == snowflake(2)


async def test_a_change_that_cannot_be_stored_costs_no_other(archive, caplog):
    await apply(archive, Cursor(CHANNEL), save(1, "regret"))
    await apply(archive, save(2, "before"), save(3, "zebrafish", edited_at=1 << 70), delete(1), save(4, "after"))
    await apply(archive, Save(message(5, "later"), advance=True))
    assert texts(archive.path) == ["after", "before", "later"]
    assert (await archive.read(cursors.get_cursor, CHANNEL)).complete_to == snowflake(5)
    assert "OverflowError" in caplog.text and "zebrafish" not in caplog.text
    assert_whole(archive.path)
