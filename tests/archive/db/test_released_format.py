"""A data folder and a backup that 0.1.0 wrote, plain and encrypted. `format1/write_fixture.py` says what is in them."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.archive.tables import channels, consents, cursors, meta, people, schedules
from bot.archive.upgrade import open_current
from bot.records import Person
from tests.archive.on_disk import assert_whole
from tests.cli.command import bytes_in, contents, exported, imported, jsonl, row, run

FIXTURE = Path(__file__).with_name("format1")
KEYS = {"plain": "", "encrypted": "fixture passphrase"}
GUILD, GENERAL, STAFF, THREAD, TICKET, GONE, LATER_GONE = (800000000000000000 + n for n in range(7))
ADA, BOB, CY, DEE, EVE, FAY, GUS = (700000000000000001 + n for n in range(7))
ARCHIVE = Path(f"data/{GUILD}.db")
DOUBLED = "@Bob the ladder is yours"  # a CSV's copy of a logged message


@pytest.fixture(params=KEYS)
def key(request):
    shutil.copytree(FIXTURE / request.param, ".", dirs_exist_ok=True)
    return KEYS[request.param]


def exported_by_the_release(folder):
    lines = map(json.loads, (FIXTURE / f"{folder}.jsonl").read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line["content"] != DOUBLED]


def assert_holds(expected, key, folder="data"):
    found = exported(encryption_key=key, data_dir=folder)
    assert [{name: value for name, value in line.items() if name != "guild_id"} for line in found] == expected


def assert_choices_are_kept(key):
    with closing(open_current(ARCHIVE, key)) as db:
        settings = meta.get_settings(db)
        assert (settings.prefix, settings.timezone, settings.persona) == ("?", "Europe/Berlin", True)
        assert (settings.learned, settings.stopped, settings.blocked) == ({GENERAL, STAFF}, {TICKET}, {"heck"})
        assert (settings.shares, settings.chatter) == ({(STAFF, GENERAL)}, {GENERAL: 0.02})
        timings = [(one.timing.describe(), one.command, one.creator) for one in schedules.list_schedules(db).values()]
        assert timings == [(t, "tellme about kettle", ADA) for t in ("every 6h", 'cron "0 9 * * 1-5" Europe/Berlin')]
        assert cursors.get_cursor(db, GENERAL).complete_to > cursors.get_cursor(db, GENERAL).sweep_before > 0
        assert cursors.get_cursor(db, THREAD).scan_top > cursors.get_cursor(db, THREAD).scan_before > 0
        assert consents.get_consent(db, Person("", BOB)).mimic_off and consents.get_consent(db, Person("", EVE)).banned
        assert people.resolve_nick(db, "oldnick").id == GUS
        published = {(one.name, one.messages) for one in channels.list_channels(db) if one.public}
        assert published == {("irc", 1), ("The Shed", 1)}  # and not the ticket, which has a Discord ID
    now = datetime.now(UTC).isoformat()
    deleted = [line for line in exported_by_the_release("backup") if line["content"] == "deleted after the backup"]
    opted_out = [row(person, "refused", author_id=str(person), timestamp=now) for person in (CY, DEE)]
    ahead = row(1, "dated ahead", author_id=str(FAY), timestamp="2999-01-01T00:00:00Z")
    opted_in_again = row(2, "said since", author_id=str(FAY), timestamp=now)
    summary = imported(jsonl("new.jsonl", *deleted, *opted_out, ahead, opted_in_again), encryption_key=key)
    assert (summary["added"], summary["reasons"]) == (1, {"author opted out or was erased": 3, "deleted on Discord": 1})


def test_the_data_folder_and_the_backup_open_whole(key):
    assert_holds(exported_by_the_release("backup"), key, "backup")
    assert_holds(exported_by_the_release("data"), key)
    assert "kettle" in run("chat", "?tellme about kettle", encryption_key=key)
    assert_choices_are_kept(key)
    if not key:
        assert_whole(ARCHIVE)


@pytest.mark.parametrize("upgraded_first", [False, True])
def test_the_backup_is_restored_less_what_has_gone_since(key, upgraded_first):
    if upgraded_first:
        run("imports", encryption_key=key)
    before = bytes_in("backup")
    assert "less 4 messages " in run("restore", "backup", encryption_key=key)
    assert_holds([line for line in exported_by_the_release("data") if line["content"] != "said after the backup"], key)
    assert_choices_are_kept(key)
    assert bytes_in("backup") == before


def test_each_publication_ends_with_its_import_and_a_closed_channel_can_be_named(key):
    def published():
        return [line.split()[0] for line in run("imports", encryption_key=key).splitlines() if "published)" in line]

    assert published() == ["1", "2", "6"]
    run("import", "--undo", 1, encryption_key=key)
    assert "published later" in contents(encryption_key=key)
    assert "ticket (1)" in run("import", "--public-channel", TICKET, encryption_key=key)
    assert published() == ["2", "6", "8"]


@pytest.mark.parametrize("command", [("imports",), ("restore", "backup")])
def test_a_kill_during_the_migration_loses_nothing(key, command, monkeypatch):
    def run_until(step):
        arguments = [sys.executable, "-m", "tests.process.dying", str(step), *command]
        return subprocess.run(arguments, capture_output=True, text=True)

    for name, value in {"DATA_DIR": "data", "ENCRYPTION_KEY": key}.items():
        monkeypatch.setenv(f"RAMBLEBOT_{name}", value)
    monkeypatch.setenv("STEP_SIZE", "20")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    shutil.copytree("data", "untouched")
    steps = int(run_until(0).stdout.split()[-1])
    for step in (steps // 8, steps // 2):
        shutil.rmtree("data")
        shutil.copytree("untouched", "data")
        assert run_until(step).returncode == -signal.SIGKILL
        assert_holds(exported_by_the_release("data"), key)
        assert not list(Path("data").glob("*.partial*"))
    assert "less 4 messages " in run("restore", "backup", encryption_key=key)
    assert_choices_are_kept(key)
