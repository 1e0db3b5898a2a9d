"""An export without message IDs, beside what the bot logs."""

import csv
from asyncio import to_thread
from datetime import UTC, datetime, timedelta
from itertools import permutations
from pathlib import Path

import pytest

from bot.archive.db.connection import fetch_value
from bot.archive.write import duplicates, erasure
from bot.archive.write.changes import Delete
from bot.settings import Settings
from tests.archive.events import START, apply, save, snowflake
from tests.archive.on_disk import all_bytes, assert_whole, close_file, texts
from tests.cli.command import ADA, GENERAL, imported, run

TYPED = "<@700000000000000009> zebrafish in <#800000000000000002> <:fish:900000000000000003> at <t:1700000000:t>"
REWRITTEN = "@Bob Smith zebrafish in #the-pond :fish: at 10:13 PM"
MINUTES, EXACT = "%d-%b-%y %I:%M %p", "%Y-%m-%dT%H:%M:%S.%f0+00:00"


def logged(number=1, text=TYPED, **fields):
    return save(number, text, ADA, channel_id=GENERAL, **fields)


def deleted(number=1):
    return Delete(GENERAL, (snowflake(number),))


async def import_csv(*rows, name=f"general [{GENERAL}].csv", style=MINUTES, hours=0):
    """Each row is the number of a second, a text, and optionally another author's ID."""
    with Path(name).open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["AuthorID", "Author", "Date", "Content"])
        for number, text, *author in rows or [(1, REWRITTEN)]:
            moment = datetime.fromtimestamp(START / 1000 + number, UTC) + timedelta(hours=hours)
            table.writerow([*(author or [ADA]), "ada#0001", moment.strftime(style), text])
    return await to_thread(imported, name, "--guild", 1)


@pytest.mark.parametrize("export_first", [True, False])
@pytest.mark.parametrize("how", [{}, {"hours": 5.5}, {"hours": -8}, {"style": EXACT}, {"name": "renamed.csv"}])
async def test_a_message_is_stored_once_and_as_typed(archive, export_first, how):
    if export_first:
        await import_csv(**how)
    await apply(archive, logged())
    assert (await import_csv(**how))["reasons"] == {"already in the archive": 1}
    assert texts(archive.path) == [TYPED]
    assert_whole(archive.path)


@pytest.mark.parametrize(
    "order", [*permutations(["log", "delete", "import"]), ("import", "delete"), ("delete", "import")]
)
async def test_deleted_means_deleted_in_any_order(archive, order):
    for step in order:
        await (import_csv() if step == "import" else apply(archive, logged() if step == "log" else deleted()))
    assert (await import_csv())["reasons"] == {"deleted on Discord": 1}
    await archive.wipe()
    assert b"zebrafish" not in all_bytes(archive.path)


@pytest.mark.parametrize("saw_the_first_text", [True, False])
async def test_an_export_does_not_bring_back_what_was_edited_away(archive, saw_the_first_text):
    await apply(archive, *([logged()] if saw_the_first_text else []), logged(text="reworded", edited_at=5))
    await import_csv(hours=2 * saw_the_first_text)
    assert texts(archive.path) == ["reworded"]


async def test_a_restore_does_not_bring_back_the_copy_of_a_message_deleted_since(archive):
    await import_csv(hours=2)
    await to_thread(run, "backup", "backup")
    await apply(archive, logged(), deleted())
    await close_file(archive)
    assert "less 1 message " in await to_thread(run, "restore", "backup")
    assert b"zebrafish" not in all_bytes(archive.path)


async def test_what_only_resembles_a_logged_or_deleted_message_is_kept(archive):
    await apply(archive, logged(1, "good morning"), logged(2), deleted(2))
    others = [(1, "good morning", ADA + 1), (1, "good morning all"), (1, "@Bob hello"), (120, "good morning")]
    assert (await import_csv(*others))["added"] == len(others)


async def test_the_logged_message_stands_in_for_its_copy(archive):
    await import_csv()
    await apply(archive, logged(), logged(2, "logged alone"))
    await archive.change_settings(lambda _: Settings(removed_at_seconds=1))
    await archive.write(erasure.erase_logged, 2)
    assert texts(archive.path) == [TYPED]
    await to_thread(run, "import", "--undo", 1)
    assert texts(archive.path) == []


@pytest.mark.parametrize(
    ("typed", "rewritten"),
    [("that is <@700000000000000009>s problem", "that is @bobs problem"), ("at<t:1700000000:t>ish", "at10:13 PMish")],
)
async def test_a_tag_that_touches_a_word_does_not_hide_a_copy(archive, typed, rewritten):
    await apply(archive, logged(text=typed))
    assert (await import_csv((1, rewritten)))["added"] == 0


@pytest.mark.parametrize("export_first", [True, False])
async def test_the_same_words_whole_hours_apart_are_no_copy_if_the_export_names_its_zone(archive, export_first):
    if not export_first:
        await apply(archive, logged(text="lol"))
    await import_csv(*((1 - hours * 3600, "lol") for hours in range(4)), style=EXACT)
    await apply(archive, logged(text="lol"))
    assert texts(archive.path) == ["lol"] * 4


@pytest.mark.parametrize("order", list(permutations(["log", "import", "delete"])))
async def test_a_first_text_that_was_never_seen_stays_out_whatever_the_zone(archive, order):
    steps = {"log": logged(text="reworded", edited_at=5), "delete": deleted()}
    for step in order:
        await (import_csv(hours=2) if step == "import" else apply(archive, steps[step]))
    seen = order.index("log") < order.index("delete")  # otherwise only the time is known, and the zone is wrong
    assert texts(archive.path) == ([] if seen else [REWRITTEN])


async def test_a_deletion_under_format_1_finds_a_copy_by_its_second(archive):
    await archive.write(fetch_value, "INSERT INTO tombstones VALUES (?, NULL)", snowflake(1))
    await import_csv((1, "deleted"), (2, "next"), style=EXACT)
    assert texts(archive.path) == ["next"]


@pytest.mark.parametrize("original", [{"text": "lol"}, {"text": "reworded", "edited_at": 5}])
async def test_an_upgrade_removes_nothing_on_a_guess_at_its_zone(archive, original):
    await apply(archive, logged(**original))
    await import_csv(*((1 - hours * 3600, "lol") for hours in (1, 2, 3)), style=EXACT)
    await archive.write(fetch_value, "UPDATE originals SET has_zone = 0")  # as format 1 leaves it
    await archive.write(duplicates.remove_all_copies)
    await apply(archive, logged(2, "next"))
    assert texts(archive.path) == sorted([original["text"], "lol", "lol", "lol", "next"])
