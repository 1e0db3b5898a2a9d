import csv
import gzip
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.errors import UnreadableFile
from bot.importers.files import source
from tests.importers.samples import ONE_OF_EACH, read_all
from tests.support.shared_data import DATA, needs_shared_data

SAVED_AS = {
    "utf-8": str.encode,
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
}
DEBRIS = [
    *'"{}[],:;<>\n\r\t\\/-|*\0\x03\u200e٣²',
    "\\ud83d",
    "\\udc00",
    "null",
    "1e999",
    "9" * 30,
    "-1",
    "PM",
]
fuzz = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("name", ONE_OF_EACH)
@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_each_format_is_recognised_by_content_however_it_was_saved(save, name, saved_as):
    messages, reading = read_all(save(SAVED_AS[saved_as](ONE_OF_EACH[name])))
    assert [message.content for message in messages] == ["the café is open"]
    [shown] = reading.formats
    assert shown.startswith(f"{name} (") if saved_as == "cp1252" else shown.partition(" with ")[0] == name


@needs_shared_data
def test_real_exports_give_their_known_counts():
    with (DATA / "formats" / "expected.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["messages"] != "0"]
    assert rows
    for row in rows:
        messages, _ = read_all(DATA / "formats" / row["path"])
        authors = {message.author_id or message.author for message in messages} - {""}
        assert (len(messages), len(authors)) == (int(row["messages"]), int(row["authors"])), row["path"]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.txt", '{\n"guild": {"id": "1"},\n"chan', "line 3: broken JSON.*cut short"),
        ("a.txt", '[\n{"message": "a"},\n{"message": oops}]', "line 3: broken JSON"),
        ("a.txt", '[{"message": "a"}, {"message": 5}]', "entry 2: Expected `str"),
        ("a.txt", '{"colour": "red"}', "not a chat export"),
        ("a.json", '{"comments": [{"commenter": {}}]}', "TwitchDownloader.*as text"),
        ("a.json", "not JSON at all", "line 1: broken JSON"),
        ("a.json", '[{"message": "a", "x": ' + "[" * 50_000, "nested too deeply"),
        ("a.json", '[{"message": "a", "x": ' + "9" * 5000 + "}]", "line 1: broken JSON"),
        ("a.html", "<html>" + "<div>" * 20_000, "nested more than"),
        ("a.csv", "size,colour\n1,red\n", "no header row"),
        ("a.txt", "10:01 ann says hello\n10:02 bob says bye\n", "looks like a chat log"),
        ("a.html", '<html><div class="chatlog"></div></html>', "Export it as JSON"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(40), "not a text file"),
        ("a.gz", gzip.compress(b"<ann> hello\n" * 50)[:-12], "damaged or cut short"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_broken_export_is_an_error_and_never_a_document(read, name, content, complaint):
    with pytest.raises(UnreadableFile, match=f"{name}.*{complaint}"):
        read(content, name)


def test_a_late_legacy_byte_is_placed_and_the_option_reads_it(read):
    content = b"author,text\n" + b"ann,plain words on a line\n" * 11_000 + b"bob,caf\xe9\n"
    with pytest.raises(UnreadableFile, match=f"byte {len(content) - 1}: .*--encoding"):
        read(content)
    assert read(content, encoding="cp1252")[-1].content == "café"


def test_a_table_of_mixed_encodings_is_refused_and_not_garbled(read):
    with pytest.raises(UnreadableFile, match=r"not valid utf-8.*--encoding"):
        read("author,text\nann,déjà vu\n".encode() + b"bob,un caf\xe9 noir\n")


@pytest.mark.parametrize("start", ['[{"message": "', "author,text\nann,", "<html><p>"])
def test_one_endless_record_is_refused(read, start):
    with pytest.raises(UnreadableFile, match="longer than the limit"):
        read(start + "a" * (source.MAX_RECORD_CHARS + 200_000))


def test_escaped_emoji_survive_block_ends_and_halves_are_replaced(read):
    texts = ["😊" * 9000 + "x" * pad for pad in range(12)] + ["31415" * 2000]
    messages = read([{"message": text} for text in [*texts, "a\ud83d b\udc00 \\ud83d"]])
    assert [message.content for message in messages] == [*texts, "a\ufffd b\ufffd \\ud83d"]


@pytest.mark.parametrize("option", [{"date_order": "ydm"}, {"timezone": "../x"}, {"encoding": "hex"}])
def test_a_bad_option_is_named(read, option):
    with pytest.raises(UnreadableFile, match="--" + next(iter(option)).replace("_", "-")):
        read("text", **option)


def test_importing_the_package_loads_no_parser():
    heavy = {"chardet", "dateutil", "ijson", "markdown_it", "selectolax"}
    code = f"import sys, bot.importers; print(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("name", ONE_OF_EACH)
@settings(fuzz, max_examples=40)
@given(edits=st.lists(st.tuples(st.integers(0, 400), st.integers(0, 6), st.sampled_from(DEBRIS) | st.text())))
def test_damage_gives_sound_messages_or_a_named_error(read, name, edits):
    text = ONE_OF_EACH[name]
    for position, removed, inserted in edits[:4]:
        position %= len(text) + 1
        text = text[:position] + inserted + text[position + removed :]
    try:
        messages = read(text)
    except UnreadableFile as error:
        assert "export" in str(error)
    else:
        assert all(message.content.strip().encode() for message in messages)


def test_a_markov_discord_entry_may_hold_only_attachments(save):
    messages, reading = read_all(save([{"attachments": ["https://a.example/b.png"]}, {"message": "hi"}]))
    assert ([message.content for message in messages], reading.skipped) == (["hi"], {"no text": 1})
