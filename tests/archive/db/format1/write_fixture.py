"""Writes the data folders and backups beside this file. It runs only in a checkout of 62ee12c (0.1.0).

    python write_fixture.py OUTPUT_FOLDER

All of the text is model-written.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from bot.archive.changes import Delete, Save
from bot.archive.cursors import Cursor
from msgspec.structs import replace

from bot.archive import erasure, people, schedules
from bot.archive.archive import Archives
from bot.config import Config
from bot.records import ChannelKind, Message
from bot.timing import Timing

KEY = "fixture passphrase"
GUILD, GENERAL, STAFF, THREAD, TICKET, GONE, LATER_GONE = (800000000000000000 + n for n in range(7))
ADA, BOB, CY, DEE, EVE, FAY, GUS = (700000000000000001 + n for n in range(7))
NAMES = {ADA: "Ada", BOB: "Bob", CY: "Cy", DEE: "Dee", EVE: "Eve", FAY: "Fay", GUS: "Gus"}
START = 1_700_000_040_000


def snowflake(minute):
    return (START + minute * 60_000 + 1234 - 1_420_070_400_000) << 22


def said(minute, text, author=ADA, channel="general", channel_id=GENERAL, **fields):
    ids = {"id": str(snowflake(minute)), "channel_id": channel_id, "author_id": author}
    names = {"channel": channel, "author": NAMES[author], "handle": NAMES[author].lower() + "_"}
    return Save(Message(content=text, sent_at=START + minute * 60_000 + 1234, **ids, **names, **fields))


async def log(archive):
    for minute in range(100, 400):
        text = f"On day {minute} the kettle was left in the old shed by neighbour {minute % 7} and nobody said a word."
        archive.submit(said(minute, text, (ADA, BOB)[minute % 2]))
    for change in (
        said(1, f"<@{BOB}> the ladder is yours"),
        said(2, "first draft"),
        said(2, "second draft", edited_at=START + 999_000),
        said(3, "deleted before the backup"),
        said(4, "deleted after the backup"),
        said(5, "budget talk", channel="staff", channel_id=STAFF),
        said(6, "北京 😀 in a thread", channel="Trip", channel_id=THREAD, parent_id=GENERAL, kind=ChannelKind.THREAD),
        said(7, "in a channel deleted later", channel="later", channel_id=LATER_GONE),
        said(8, "erased before the backup", CY),
        said(9, "erased after the backup", DEE),
        said(10, "by someone banned", EVE),
        Delete(GENERAL, (snowflake(3),)),
        Cursor(GENERAL, complete_to=snowflake(399), sweep_before=snowflake(200)),
        Cursor(THREAD, GENERAL, pass_top=snowflake(6), pass_before=snowflake(5)),
    ):
        archive.submit(change)
    await archive.write(erasure.erase_deleted_channel, GONE)
    await archive.write(erasure.erase_person, CY, START + 10**7, opt_out=True)
    await archive.write(people.set_banned, {EVE: True})
    await archive.write(people.set_consent, BOB, mimic_off=True)
    await archive.write(people.opt_in, ADA, START + 10**7)
    chosen = {"prefix": "?", "timezone": "Europe/Berlin", "persona": True, "chatter": {GENERAL: 0.02}}
    sets = {"learned": {GENERAL, STAFF}, "blocked": {"heck"}, "shares": {(STAFF, GENERAL)}, "stopped": {TICKET}}
    await archive.change_settings(lambda s: replace(s, **chosen, **{k: frozenset(v) for k, v in sets.items()}))
    created = datetime(2024, 1, 1, tzinfo=UTC)
    for timing in (Timing(created, seconds=21_600), Timing(created, cron="0 9 * * 1-5", zone="Europe/Berlin")):
        await archive.write(schedules.add, schedules.Schedule(timing, GENERAL, "tellme about kettle", ADA, created))


async def go_on(archive):
    """What happens between the backup and the data folder."""
    archive.submit(Delete(GENERAL, (snowflake(4),)))
    archive.submit(said(11, "said after the backup"))
    await archive.write(erasure.erase_deleted_channel, LATER_GONE)
    for person in (DEE, FAY):
        await archive.write(erasure.erase_person, person, START + 2 * 10**7, opt_out=True)
    await archive.write(people.opt_in, FAY, START + 3 * 10**7)
    await archive.scrub()


def write(folder, key):
    def on_archive(job):
        async def run():
            async with Archives(Config(data_dir=str(folder / "data"), encryption_key=key)) as archives:
                await job(archives[GUILD])

        asyncio.run(run())

    def ramblebot(*arguments):
        settings = {"RAMBLEBOT_DATA_DIR": str(folder / "data"), "RAMBLEBOT_ENCRYPTION_KEY": key}
        subprocess.run([sys.executable, "-m", "bot", *arguments], env=os.environ | settings, check=True)

    def import_file(name, text, *options):
        Path(name).write_text(text)
        ramblebot("import", name, *options)

    def line(text, author="oldnick", **fields):
        return json.dumps({"channel": "irc", "author": author, "content": text} | fields) + "\n"

    on_archive(log)
    import_file("open.jsonl", line("published long ago"), "--public", f"--alias=oldnick={GUS}")
    import_file("more.jsonl", line("published later", "stranger"), "--public")
    import_file("shut.jsonl", line("never published", "stranger"))
    import_file("ticket.jsonl", line("from a private ticket", channel="ticket", channel_id=str(TICKET)), "--public")
    import_file("ahead.jsonl", line("dated ahead", "Fay", author_id=str(FAY), timestamp="2999-01-01T00:00:00Z"))
    import_file("essay.md", "# The Shed\n\nAn essay on the shed.\n", "--public", "--author", "Ada")
    rows = [f"{ADA},Ada,2023-11-14 22:15,@Bob the ladder is yours", f"{ADA},Ada,2020-01-01 10:00,only in the export"]
    import_file(f"general [{GENERAL}].csv", "\n".join(["AuthorID,Author,Date,Content", *rows]))
    ramblebot("backup", str(folder / "backup"))
    on_archive(go_on)
    for leftover in [path for path in folder.glob("*/*") if path.suffix != ".db"]:
        leftover.unlink()


if __name__ == "__main__":
    output = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write(output / "plain", "")
        write(output / "encrypted", KEY)
