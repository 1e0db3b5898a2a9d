import gzip
import io
import json
import zipfile

import pytest

from bot.errors import UnreadableFile
from bot.importers import Reading, ReadOptions
from bot.importers.files import containers, source
from tests.importers.samples import ONE_OF_EACH, read_all, said

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(40)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return buffer.getvalue()


def test_a_missing_path_fails_before_reading(tmp_path):
    with pytest.raises(UnreadableFile, match="absent: no such file"):
        Reading([tmp_path / "absent"], ReadOptions())


def test_a_folder_gives_exports_and_documents_and_lists_the_rest(save, tmp_path):
    save("<ann> one\n", "a.log")
    save(zipped({"b.txt": "<bob> two\n", "b.png": PICTURE}), "b.zip")
    save("Three.", "deep/c.txt")
    save("print(1)", "d.py")
    save("Hidden.", ".git/e.txt")
    reading = Reading([tmp_path], ReadOptions())
    seen = [(message.content, reading.file_number, reading.bytes_read) for message in reading]
    contents, numbers, progress = zip(*seen, strict=True)
    assert contents == ("one", "two", "Three.")
    assert numbers[0] < numbers[1] < numbers[2]
    assert 0 < progress[0] < progress[1] < progress[2] <= reading.bytes_read == reading.total_bytes
    assert reading.ignored_files == [f"{tmp_path}/b.zip/b.png", f"{tmp_path}/d.py"]


def test_a_folder_with_nothing_readable_is_an_error(save):
    with pytest.raises(UnreadableFile, match="holds no chat export"):
        read_all(save(PICTURE, "photos/a.png").parent)


def test_an_exports_attachments_are_not_writeups(save):
    members = {"_chat.txt": ONE_OF_EACH["WhatsApp"], "notes.txt": "A private attachment."}
    messages, reading = read_all(save(zipped(members), "WhatsApp Chat - Choir.zip"))
    assert [message.channel for message in messages] == ["Choir"]
    assert len(reading.ignored_files) == 1


def test_a_zipped_data_package_finds_its_owner_and_channel(read):
    [message] = read(
        zipped(
            {
                "Konto/user.json": {"id": "77", "username": "ann", "global_name": "Ann"},
                "Nachrichten/c5/channel.json": {"id": "5", "type": "PRIVATE_THREAD", "name": "plans"},
                "Nachrichten/c5/messages.csv": "ID,Timestamp,Contents,Attachments\n"
                "9007199254740993,2019-09-26 21:53:15.318000+00:00,hi <@4>,\n",
                "README.txt": "About this package.",
            }
        )
    )
    assert (message.author, message.author_id, message.handle) == ("Ann", 77, "ann")
    assert (message.channel, message.channel_id, message.kind) == ("plans", 5, "private thread")
    assert (message.id, message.sent_at, message.content) == ("9007199254740993", 1569534795318, "hi <@4>")


def test_a_zip_is_never_unpacked(save, tmp_path):
    path = save(zipped({"../out.log": "<ann> hello\n"}), "in/a.zip")
    assert said(read_all(path)[0]) == [("ann", "hello")]
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_a_broken_member_is_named(read):
    with pytest.raises(UnreadableFile, match=r"a\.zip/x/day\.json, line 1"):
        read(zipped({"x/day.json": ONE_OF_EACH["Slack"][:-9]}), "a.zip")


def test_damaged_and_unusual_zips_are_refused(read):
    with pytest.raises(UnreadableFile, match="damaged or cut short"):
        read(zipped({"a.txt": "text"})[:-30])
    with pytest.raises(UnreadableFile, match="rare compression"):
        read(zipped({"a.txt": "text"}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.log": data})])
def test_unpacked_size_is_limited(read, monkeypatch, pack):
    for module in (containers, source):
        monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(UnreadableFile, match="more than the limit"):
        read(pack(b"<ann> hello\n" * 100))
