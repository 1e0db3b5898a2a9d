"""`chat`, `poems` and `demo`"""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import bot.demo
from tests.cli.command import attempt, bytes_in, exported, imported, jsonl, refused, row, run
from tests.support.loopback.process import ROOT


@pytest.fixture
def server():
    imported(Path(bot.demo.__file__).with_name("server.jsonl"))


def test_json_gives_one_line_for_each_line_with_the_messages_own_ids(server):
    typed = b"\xef\xbb\xbf!mimic otto seed:1\r\n\n!nonsense\n!tellme about \xff\xfe\n"
    mimic, *others = map(json.loads, run("chat", "--json", stdin=typed).splitlines())
    assert [one["ok"] for one in (mimic, *others)] == [True, False, False, False]
    assert all(one["text"] and one["sources"] == [] for one in others)
    assert {one["author"] for one in exported() if one["id"] in mimic["sources"]} == {"otto"}
    label, text = run("chat", "!mimic otto seed:1").splitlines()
    assert "imitation of otto" in label
    assert text == mimic["text"]


def test_each_json_line_is_flushed_before_the_next_is_read():
    command = [sys.executable, "-m", "bot", "chat", "--json"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": ""}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, bufsize=0) as chat:
        chat.stdin.write(b"!help\n")
        assert json.loads(chat.stdout.readline())["ok"]
    assert chat.returncode == 0


def test_as_and_channel_say_who_and_where(server):
    assert "imitation of otto" in run("chat", "--as", "Otto", "--channel", "#general", "!mimic me")
    assert "no channel of that name" in refused("chat", "--channel", "nowhere", "!ramble")


def test_looking_at_nothing_makes_no_archive():
    assert "ramblebot import" in run("chat", "!ramble")
    assert run("export") == run("imports") == ""
    assert not Path("data").exists()


def test_poems_go_to_the_voice_on_its_standard_input(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install it" in refused("poems", "--speak")
    voice = tmp_path / "espeak-ng"
    voice.write_text("#!/bin/sh\n/bin/cat >> heard\n")
    voice.chmod(0o700)
    poems = run("poems", "about", "moon", "--speak", "--count", 2, "--pause", 0)
    assert len(poems.strip().split("\n\n")) >= 2
    assert Path("heard").read_text().splitlines()[0] in poems
    voice.write_text("#!/bin/sh\nexit 1\n")
    assert "espeak-ng failed" in refused("poems", "--speak")


def test_poems_stop_when_there_is_nothing_to_say():
    assert "ramblebot import" in refused("poems")


def test_the_demo_leaves_the_users_data_alone(tmp_path):
    imported(jsonl("a.jsonl", row(1, "mine")))
    before = bytes_in("data")
    tour = run("demo", encryption_key="unused")
    assert all(step in tour for step in ("!tellme about everything2", "!mimic", "scheduled ramble"))
    assert bytes_in("data") == before
    assert not list(tmp_path.glob("ramblebot-demo-*")) and not (tmp_path / "xdg").exists()


def test_an_erasure_that_did_not_happen_is_a_failure_and_a_mere_refusal_is_not(monkeypatch):
    monkeypatch.setattr("bot.archive.db.connection._LOCK_WAIT_SECONDS", 0.05)
    imported(jsonl("a.jsonl", row(1, "mine", author_id="5"), row(2, "a namesake's")))
    run("chat", "!tellme about nothing")
    assert attempt("chat", "!forget ada confirm").code == 1
    with closing(sqlite3.connect("data/0.db")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        for line in ("!forget <@5> confirm", "!mimic off"):
            outcome = attempt("chat", line, "!help")
            assert outcome.code == 1 and "locked" in outcome.out
