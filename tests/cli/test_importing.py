import csv
import gzip
import zipfile
from asyncio import to_thread
from pathlib import Path

import pytest

from bot.archive.tables.channels import list_channels
from bot.archive.write.changes import Save
from bot.archive.write.erasure import erase_import
from bot.records import Message
from tests.cli.command import (
    ADA,
    GENERAL,
    SNOWFLAKE,
    bytes_in,
    contents,
    exported,
    imported,
    jsonl,
    refused,
    row,
    run,
)
from tests.support.shared_data import DATA, needs_shared_data


def broken_after(count):
    jsonl("broken.jsonl", *(row(number, f"halfway {number}") for number in range(count)))
    with Path("broken.jsonl").open("a") as file:
        file.write("{oops\n")
    return "broken.jsonl"


def test_text_comes_back_as_typed_by_time_and_then_file_order():
    typed = [
        "  two  spaces ",
        "a\r\nb\u2028c",
        "||secret|| https://example.com",
        "北京 😀 \x00 \x1b[31m",
        "e\u0301 '; --",
    ]
    rows = [row(f"id-{9 - number}", text) for number, text in enumerate(typed)]
    earlier = row("z", "first", timestamp="2020-01-01T00:00:00.250Z", author_id=str(ADA))
    imported(jsonl("a.jsonl", *rows, earlier))
    assert exported() == [earlier, *rows]


def test_an_export_keeps_the_time_of_an_edit():
    edited = row("a", "second thoughts", edited_timestamp="2025-01-01T00:00:00Z")
    imported(jsonl("a.jsonl", edited))
    assert exported() == [edited]


def test_a_gzipped_export_rebuilds_the_archive_and_adds_nothing_to_its_own():
    Path("log.txt").write_text("[10:01] <ada> again\n[10:01] <ada> again\n")
    Path("essay.md").write_text("# Title\n\nOne paragraph.\n\nAnd another.\n")
    imported("log.txt", "essay.md", jsonl("a.jsonl", row(SNOWFLAKE, "live", channel_id=str(GENERAL))))
    first = run("export")
    Path("copy.gz").write_bytes(gzip.compress(first.encode()))
    assert imported("copy.gz", data_dir="other")["added"] == 5
    assert run("export", data_dir="other") == first
    assert imported("copy.gz")["added"] == 0


@needs_shared_data
def test_each_real_sample_gives_its_count_once():
    with (DATA / "formats" / "expected.tsv").open(encoding="utf-8") as table:
        samples = [row for row in csv.DictReader(table, delimiter="\t") if row["messages"] != "0"]
    assert samples
    for guild, sample in enumerate(samples):
        arguments = (DATA / "formats" / sample["path"], "--guild", guild)
        summary = imported(*arguments)
        # The table counts entries, and this file lists one Discord ID twice.
        messages = int(sample["messages"]) - sample["path"].endswith("SV_5A_5M.json")
        assert (summary["added"], summary["authors"]) == (messages, int(sample["authors"])), sample
        assert imported(*arguments)["added"] == 0, sample


def test_real_repeats_are_kept_and_a_second_import_adds_nothing():
    Path("log.txt").write_text("[10:01] <ada> lol\n" * 3)
    assert imported("log.txt")["added"] == 3
    again = imported("log.txt")
    assert (again["added"], again["skipped"], again["import"]) == (0, 3, None)


def test_files_that_reuse_ids_keep_both_texts():
    imported(jsonl("a.jsonl", row(1, "from the first")))
    imported(jsonl("b.jsonl", row(1, "from the second")))
    assert contents() == ["from the first", "from the second"]


async def test_discord_ids_merge_with_live_rows_and_undo_spares_those(archive):
    live = Message(channel="general", author="ada", content="edited", id=str(SNOWFLAKE), channel_id=GENERAL)
    archive.submit(Save(live))
    await archive.flush()
    rows = (row(SNOWFLAKE + n, text, channel_id=str(GENERAL)) for n, text in enumerate(["stale", "older"]))
    assert (await to_thread(imported, jsonl("a.jsonl", *rows)))["added"] == 1
    assert await to_thread(contents) == ["edited", "older"]
    await to_thread(run, "import", "--undo", 1)
    assert await to_thread(contents) == ["edited"]


async def test_importing_again_with_public_publishes_only_that_file(archive):
    async def public_and_private():
        found = await archive.read(list_channels)
        return [sum(one.messages for one in found if bool(one.public) is wanted) for wanted in (True, False)]

    await to_thread(
        imported, jsonl("a.jsonl", row(1, "open")), jsonl("b.jsonl", row(2, "shut"), row(3, "closed")), "--guild", 1
    )
    assert await public_and_private() == [0, 3]
    assert "Published 1 message, " in await to_thread(run, "import", "a.jsonl", "--public")
    assert await public_and_private() == [1, 2]
    await to_thread(imported, jsonl("c.jsonl", row(4, "new")), "--public")
    assert await public_and_private() == [2, 2]


@pytest.mark.parametrize("steps", [("alias", "file"), ("file", "alias"), ("file alias",), ("file", "file alias")])
def test_an_alias_ties_a_nick_whenever_it_is_given(steps):
    words = {"alias": f"--alias=ADA={ADA}", "file": jsonl("a.jsonl", row(1, "mine"), row(2, "his", "bob"))}
    for step in steps:
        run("import", *map(words.get, step.split()))
    assert [one.get("author_id") for one in exported()] == [str(ADA), None]


def test_an_alias_brings_a_nick_under_its_members_opt_out():
    imported(jsonl("a.jsonl", row(1, "hello", author_id=str(ADA)), row(2, "zebrafish", "oldnick")))
    run("chat", "--as", "ada", "!forget me confirm")
    run("import", "--alias", f"oldnick={ADA}")
    assert b"zebrafish" not in bytes_in("data")
    assert imported("a.jsonl")["reasons"] == {"author opted out or was erased": 2}


def test_undo_takes_out_one_import_without_a_trace():
    imported(jsonl("a.jsonl", row(1, "stays")))
    assert "--undo 2" in run("import", jsonl("b.jsonl", row(2, "zebrafish")))
    assert "1 message  b.jsonl" in run("imports")
    assert run("import", "--undo", 2) == "Removed 1 message.\n"
    assert contents() == ["stays"]
    assert b"zebrafish" not in bytes_in("data")
    assert "no import 2" in refused("import", "--undo", 2)


async def test_repeating_an_undo_that_was_killed_clears_its_traces(archive):
    await to_thread(imported, jsonl("a.jsonl", row(1, "zebrafish")), "--guild", 1)
    await archive.write(erase_import, 1)
    assert b"zebrafish" in bytes_in("data")
    assert "no import 1" in await to_thread(refused, "import", "--undo", 1)
    assert b"zebrafish" not in bytes_in("data")


def test_an_error_does_not_pass_on_a_line_break_in_a_folders_name():
    Path("two\nlines").mkdir()
    assert "two?lines: this holds no chat export" in refused("import", "two\nlines")


def test_a_broken_file_is_placed_and_leaves_nothing():
    imported(jsonl("a.jsonl", row(1, "before")))
    before = run("export"), run("imports")
    good = jsonl("b.jsonl", row(2, "good"))
    assert "broken.jsonl, line 8101" in refused("import", good, broken_after(8100))
    assert (run("export"), run("imports")) == before


def test_a_broken_file_leaves_no_new_archive_to_choose_from():
    imported(jsonl("a.jsonl", row(1, "before")), "--guild", 1)
    refused("import", broken_after(2), "--guild", 2)
    assert not list(Path("data").glob("2.*"))
    assert contents() == ["before"]


def test_the_summary_gives_format_counts_dates_and_reasons():
    jsonl("a.jsonl", row(1, "one"), row(2, "two", "bob", timestamp="2024-03-01T00:00Z"), row(3, " "))
    assert run("import", "a.jsonl").startswith(
        "Read JSON Lines (1 file).\nAdded 2 messages by 2 authors, 2024-01-15 to 2024-03-01.\nSkipped 1: no text"
    )


def test_guild_is_needed_only_among_several_archives():
    for guild in (1, 2):
        imported(jsonl("a.jsonl", row(1, f"in {guild}")), "--guild", guild)
    assert "--guild, from 1, 2" in refused("export")
    assert "no archive for server 3" in refused("export", "--guild", 3)
    assert contents("--guild", 2) == ["in 2"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "Name the files"),
        (("a.jsonl", "--undo", 1), "Name the files"),
        (("absent.txt",), "absent.txt: no such file"),
        (("a.jsonl", "--alias", "ada"), "NICK=USER_ID"),
        (("a.jsonl", "--alias", f"ada={1 << 63}"), "NICK=USER_ID"),
    ],
)
def test_bad_arguments_are_explained_and_make_no_folder(arguments, complaint):
    jsonl("a.jsonl", row(1, "text"))
    assert complaint in refused("import", *arguments)
    assert not Path("data").exists()


def test_a_broken_file_leaves_no_alias():
    imported(jsonl("a.jsonl", row(1, "before")))
    refused("import", broken_after(2), "--alias", f"ada={ADA}")
    imported(jsonl("b.jsonl", row(2, "after")))
    assert [one.get("author_id") for one in exported()] == [None, None]


@pytest.mark.parametrize("text", ["18/03/2022, 14:56 - Ann: hi\n", "[14:56] <ann> hi\n", "author,text\nann,hi\n"])
def test_a_copy_of_a_chat_adds_nothing(text):
    names = ["chat", "chat (1)", "chat(2)", "chat - Copy", "chat - Copy (2)", "chat copy 2", "Copy of chat"]
    for name in [*names, "holiday", "trip"]:
        Path(f"{name}.txt").write_text(text)
    assert imported(*(f"{name}.txt" for name in [*names, "holiday"]))["added"] == 1
    assert imported("trip.txt")["added"] == 0


def test_an_ios_chat_is_the_same_in_its_zip_and_in_any_folder():
    chat = "[3/27/22, 21:41:00] Choir: \u200eA notice.\n[3/27/22, 21:42:00] Ann: hi\n"
    with zipfile.ZipFile("WhatsApp Chat - Choir.zip", "w") as archive:
        archive.writestr("_chat.txt", chat)
    Path("_chat 2").mkdir()
    Path("_chat 2/_chat.txt").write_text(chat)
    imported("WhatsApp Chat - Choir.zip")
    assert imported("_chat 2")["added"] == 0
    assert [one["channel"] for one in exported()] == ["Choir"]


def test_the_summary_tells_of_undated_rows():
    Path("a.csv").write_text("author,text,time\nann,hi,10:00\n")
    assert "unreadable times, imported undated" in run("import", "a.csv")
