"""Backing up, restoring and encrypting, through the commands."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from bot.archive.backup import back_up
from bot.archive.db.replacing import replace_file
from bot.archive.diagnosis import check_archive
from bot.archive.folder_lock import lock_shards
from bot.archive.importing import import_messages
from bot.archive.write.changes import Delete, Save
from bot.archive.write.erasure import erase_channels, erase_deleted_channel
from bot.records import Message
from bot.settings import Settings
from tests.archive.events import apply, save
from tests.archive.on_disk import close_file, query, texts
from tests.cli.command import GENERAL, SNOWFLAKE, attempt, bytes_in, contents, imported, jsonl, refused, row, run

ARCHIVE = Path("data/1.db")
KEY, OTHER_KEY = "it's a long passphrase", "another"
BOTH = ["zebrafish swim", "otters float"]


def fill(**settings):
    imported(jsonl("a.jsonl", row(1, BOTH[0]), row(2, BOTH[1], "bob")), "--guild", 1, **settings)


def back_up_then_opt_out(**settings):
    fill(**settings)
    run("backup", "backup", **settings)
    run("chat", "--as", "ada", "!forget me confirm", **settings)


def overwrite(path, start, length=4096):
    with path.open("rb+") as file:
        file.seek(start)
        file.write(b"x" * length)


def damage_table(name):
    with closing(sqlite3.connect(ARCHIVE)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,))
        [(size,)] = db.execute("PRAGMA page_size")
    overwrite(ARCHIVE, (page - 1) * size)


def live(number, content):
    return Save(
        Message(channel="general", author="ada", content=content, id=str(SNOWFLAKE + number), channel_id=GENERAL)
    )


def test_a_restore_does_not_bring_back_erased_quiz_scores():
    fill()
    with closing(sqlite3.connect(ARCHIVE)) as db, db:
        db.execute("INSERT INTO quiz_guesses SELECT person, 0, 1000, 1 FROM authors")
    run("backup", "backup")
    run("chat", "--as", "ada", "!forget me confirm")
    run("restore", "backup")
    assert run("chat", "!quiz scores").splitlines()[1:] == ["1. bob: 1 point from 1 guess"]


async def test_a_backup_taken_during_writes_is_whole(archive):
    numbers, sizes = count(), []
    for _ in range(3):
        archive.submit(live(number := next(numbers), str(number)))
        await archive.flush()
        copying = asyncio.create_task(asyncio.to_thread(back_up, archive.path, Path("backup/1.db"), ""))
        while not copying.done():
            archive.submit(live(number := next(numbers), str(number)))
            await archive.flush()
        await copying
        sizes.append(check_archive(Path("backup/1.db"), ""))
    assert 0 < sizes[0] < sizes[1] < sizes[2]
    assert await asyncio.to_thread(contents, data_dir="backup") == list(map(str, range(sizes[2])))


async def test_a_deleted_message_is_in_no_new_backup_and_is_not_restored(archive):
    archive.submit(live(0, "zebrafish"))
    await archive.flush()
    run("backup", "before")
    archive.submit(Delete(GENERAL, (SNOWFLAKE,)))
    await archive.flush()
    run("backup", "after")
    await close_file(archive)
    assert "less 1 message " in run("restore", "before")
    assert b"zebrafish" not in bytes_in("after") + bytes_in("data")


async def test_a_deleted_channel_is_not_restored(archive):
    archive.submit(live(0, "zebrafish"))
    await archive.flush()
    run("backup", "backup")
    await archive.write(erase_deleted_channel, GENERAL)
    await close_file(archive)
    assert "less 1 message " in run("restore", "backup")
    assert b"zebrafish" not in bytes_in("data")


def test_a_backup_is_a_private_data_folder_that_restores_into_nothing():
    fill()
    run("backup", "backup")
    assert [Path(name).stat().st_mode & 0o777 for name in ("backup", "backup/1.db")] == [0o700, 0o600]
    shutil.rmtree("data")
    run("restore", "backup")
    assert contents() == contents(data_dir="backup") == BOTH


def test_a_corrupt_archive_neither_replaces_its_backup_nor_stops_the_others():
    fill()
    run("backup", "backup")
    shutil.copy(ARCHIVE, "data/2.db")
    damage_table("originals")
    assert "1.db is corrupt" in refused("backup", "backup")
    assert [contents("--guild", guild, data_dir="backup") for guild in (1, 2)] == [BOTH, BOTH]


@pytest.mark.parametrize("damaged", [None, "messages", "originals"])
def test_restoring_keeps_opt_outs_and_erases_their_text_again(damaged):
    back_up_then_opt_out()
    if damaged:
        damage_table(damaged)
    assert "less 1 message " in run("restore", "backup")
    assert contents() == BOTH[1:]
    assert b"zebrafish" not in bytes_in("data")
    assert imported(jsonl("b.jsonl", row(3, "later", timestamp="2999-01-01T00:00Z")))["added"] == 0


@pytest.mark.parametrize("damage", [lambda: overwrite(ARCHIVE, 0), lambda: damage_table("consents")])
def test_unreadable_opt_outs_are_given_up_only_by_force(damage):
    back_up_then_opt_out()
    damage()
    assert "--force" in refused("restore", "backup")
    assert not ARCHIVE.with_suffix(".partial").exists()
    assert "may be lost" in run("restore", "backup", "--force")
    assert contents() == BOTH


def test_an_archive_started_afresh_does_not_cancel_a_backups_opt_outs():
    back_up_then_opt_out()
    run("backup", "backup")
    shutil.rmtree("data")
    fill()
    run("chat", "--as", "ada", "!mimic off")
    run("restore", "backup")
    assert imported("a.jsonl")["added"] == 0


def test_a_corrupt_backup_harms_nothing():
    fill()
    run("backup", "backup")
    overwrite(Path("backup/1.db"), 8192)
    before = bytes_in("data")
    assert "corrupt" in refused("restore", "backup", "--force")
    assert bytes_in("data") == before


@pytest.mark.parametrize("command", [("restore", "backup"), ("encrypt",)])
def test_files_are_not_replaced_under_a_running_bot(command):
    fill()
    with lock_shards(Path("data"), [0]):
        run("backup", "backup")
        assert "stop it first" in refused(*command, encryption_key=KEY)


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_the_data_folder_is_not_its_own_backup(command):
    fill()
    assert "name another" in refused(command, "./data/")


def test_encrypting_hides_all_text_in_archives_and_backups_and_can_be_undone():
    fill()
    assert run("encrypt", encryption_key=KEY) == "1.db: encrypted.\n"
    assert "already" in run("encrypt", encryption_key=KEY)
    run("backup", "backup", encryption_key=KEY)
    stored = bytes_in("data") + bytes_in("backup")
    assert not any(word in stored for word in (b"zebrafish", b"general", b"SQLite"))
    assert contents(data_dir="backup", encryption_key=KEY) == BOTH
    run("encrypt", "--undo", encryption_key=KEY)
    assert contents() == BOTH


@pytest.mark.parametrize(("key", "remedy"), [("", "RAMBLEBOT_ENCRYPTION_KEY"), (OTHER_KEY, "check the key")])
def test_a_wrong_or_missing_key_harms_nothing(key, remedy):
    fill(encryption_key=KEY)
    before = bytes_in("data")
    for command in ("export", "import a.jsonl --guild 2", "backup backup", "encrypt", "encrypt --undo"):
        outcome = attempt(*command.split(), encryption_key=key)
        assert outcome.code and remedy in outcome.err, command
    assert bytes_in("data") == before


def test_a_key_without_sqlcipher_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlcipher3", None)
    assert "[encryption]" in refused("import", jsonl("a.jsonl", row(1, "a")), code=78, encryption_key=KEY)
    assert not Path("data").exists()


def test_a_backup_from_before_encryption_is_encrypted_as_it_is_restored():
    back_up_then_opt_out()
    run("encrypt", encryption_key=KEY)
    run("restore", "backup", encryption_key=KEY)
    assert b"otters" not in bytes_in("data")
    assert contents(encryption_key=KEY) == BOTH[1:]


def test_restoring_with_the_old_key_changes_the_key_and_keeps_opt_outs(monkeypatch):
    back_up_then_opt_out(encryption_key=OTHER_KEY)
    assert "--old-key" in refused("restore", "backup", encryption_key=KEY)
    monkeypatch.setattr("getpass.getpass", lambda prompt: OTHER_KEY)  # it would read the developer's terminal
    run("restore", "backup", "--old-key", encryption_key=KEY)
    assert contents(encryption_key=KEY) == BOTH[1:]


def test_a_read_only_backup_is_restored():
    fill()
    run("backup", "backup")
    shutil.rmtree("data")
    Path("backup/1.db").chmod(0o400)
    Path("backup").chmod(0o500)
    # Root may write anywhere, unless it gives that up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    for key in ("", KEY):
        settings = {"RAMBLEBOT_DATA_DIR": f"data{len(key)}", "RAMBLEBOT_ENCRYPTION_KEY": key}
        command = [*unprivileged, sys.executable, "-m", "bot", "restore", "backup"]
        subprocess.run(command, env=os.environ | settings, check=True)
        assert contents(data_dir=f"data{len(key)}", encryption_key=key) == BOTH


@pytest.mark.parametrize("next_command", [("chat", "!forget ada confirm"), ("imports",)])
def test_what_a_killed_restore_left_is_removed(next_command):
    fill()
    for name in ("1.partial", "1.partial-wal", "2.partial"):
        shutil.copy(ARCHIVE, f"data/{name}")
    run(*next_command)
    assert not list(Path("data").glob("*.partial*"))


async def test_an_erasure_in_a_running_process_reaches_an_abandoned_copy_but_not_one_being_made(operator):
    await operator.add("zebrafish")
    folder = operator.archive.path.parent
    (folder / "1.partial").write_text("zebrafish")
    with replace_file(folder / "2.db") as being_made:
        await operator.ask("!forget ada confirm")
        assert being_made.exists()
    assert b"zebrafish" not in bytes_in(folder)


def test_a_restore_keeps_back_what_the_replaced_archive_kept_back():
    fill()
    imported(jsonl("b.jsonl", row(3, "published by mistake")), "--public")
    query(ARCHIVE, "INSERT INTO meta VALUES ('settings', ?)", '{"shares": [[5, 0], [6, 0]], "timezone": "Asia/Tokyo"}')
    run("backup", "backup")
    run("import", "--undo", 2)
    query(ARCHIVE, "UPDATE meta SET value = ? WHERE name = 'settings'", '{"shares": [[5, 0]], "blocked": ["heck"]}')
    run("restore", "backup")
    assert contents() == BOTH
    [(settings,)] = query(ARCHIVE, "SELECT value FROM meta WHERE name = 'settings'")
    kept = {name: value for name, value in json.loads(settings).items() if value}
    assert kept == {"timezone": "Asia/Tokyo", "shares": [[5, 0]], "blocked": ["heck"]}


@pytest.mark.parametrize("stopping", [{"stopped": frozenset([GENERAL])}, {"learn_all_for": frozenset()}])
async def test_a_restore_undoes_no_unlearning_edit_or_stricter_setting(archive, stopping):
    lenient = {"learn_all_for": frozenset([1]), "allow_slurs": True, "mimic_departed": True, "persona": True}
    await archive.change_settings(lambda _: Settings(learned=frozenset([GENERAL]), **lenient))
    elsewhere = Message(channel="irc", author="ada", content="zebrafish imported")
    await import_messages(archive, [elsewhere], "log")
    await apply(archive, live(0, "zebrafish unlearned"), save(1, "zebrafish edited away"), save(2, "kept", edited_at=5))
    run("backup", "backup")
    await archive.change_settings(lambda _: Settings(**{"learn_all_for": frozenset([1])} | stopping))
    await archive.write(erase_channels, [GENERAL], [1])
    await apply(archive, save(1, "never mind", edited_at=5))
    current = archive.settings
    await close_file(archive)
    assert "less 3 messages " in run("restore", "backup")
    assert await archive.load_settings() == current
    assert texts(archive.path) == ["kept"] and b"zebrafish" not in bytes_in("data")


async def test_what_was_learned_again_before_the_backup_is_restored_even_over_a_fresh_archive(archive):
    await archive.write(erase_channels, [GENERAL])
    await archive.change_settings(lambda _: Settings(learned=frozenset([GENERAL])))
    await apply(archive, live(0, "learned again"))
    run("backup", "backup")
    for start_afresh in (False, True):
        await close_file(archive)
        if start_afresh:
            archive.path.unlink()
            await archive.change_settings(lambda _: Settings(greeted=True))
            await close_file(archive)
        run("restore", "backup")
        assert texts(archive.path) == ["learned again"] and (await archive.load_settings()).learned == {GENERAL}
