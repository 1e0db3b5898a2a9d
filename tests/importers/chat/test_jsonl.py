import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UnreadableFile
from bot.importers.chat.jsonl import to_line
from bot.records import MAX_MESSAGE_CHARS, ChannelKind, Message
from tests.importers.samples import at, read_all
from tests.importers.test_formats import fuzz

ids = st.none() | st.integers(1, 2**63 - 1)
times = st.integers(-(10**12), 10**13)
messages = st.builds(
    Message,
    channel=st.text().map(str.strip),
    author=st.text().map(str.strip),
    content=st.text().filter(str.strip),
    sent_at=times,
    edited_at=times,
    id=st.none() | st.text(),
    channel_id=ids,
    author_id=ids,
    parent_id=ids,
    kind=st.sampled_from(ChannelKind),
    handle=st.none() | st.text(),
)


@fuzz
@given(written=st.lists(messages, min_size=1, max_size=4))
def test_an_export_reads_back_equal(read, written):
    assert read(b"".join(map(to_line, written))) == written


def test_a_plain_message_has_only_the_five_keys():
    message = Message(id="a", channel="c", author="Ann", content="hi", sent_at=at(2024, 1, 15))
    assert to_line(message) == (
        b'{"id":"a","channel":"c","author":"Ann","timestamp":"2024-01-15T00:00:00Z","content":"hi"}\n'
    )


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ('"12"', 12),
        ("12", 12),
        ('"U12"', None),
        (str(2**63), None),
        ("true", None),
        ("[1]", None),
        ("-4", None),
    ],
)
def test_only_discord_ids_are_kept(read, value, expected):
    assert read(f'{{"author":"a","content":"x","author_id":{value}}}')[0].author_id == expected


@pytest.mark.parametrize(
    "stamp",
    ['"2024-01-15T11:30:00.1239+01:00"', '"2024-01-15 11:30:00.123"', "1705314600.123", "1705314600123"],
)
def test_times_are_kept_to_the_millisecond(read, stamp):
    [message] = read(f'{{"content":"x","timestamp":{stamp}}}', timezone="Europe/Berlin")
    assert message.sent_at == at(2024, 1, 15, 10, 30) + 123


def test_lines_end_only_at_a_line_end_and_skips_are_counted(save):
    contents = ["a\u2028b\x85c", " ", "x" * (MAX_MESSAGE_CHARS + 1), "cut \\ud83d"]
    found, reading = read_all(save("\n\n".join(f'{{"author":"a","content":"{text}"}}' for text in contents)))
    assert [message.content for message in found] == ["a\u2028b\x85c", "cut \ufffd"]
    assert reading.skipped == {"no text": 1, "too long": 1}


@pytest.mark.parametrize(
    "bad",
    [
        '{"author":"a"}',
        '{"content":"x","timestamp":"soon"}',
        '{"content":"x","timestamp":"9999-12-31T23:00-05:00"}',
        '{"content":',
    ],
)
def test_a_bad_line_is_numbered(read, bad):
    with pytest.raises(UnreadableFile, match="line 3001: "):
        read('{"author":"a","content":"a line of text"}\n' * 3000 + bad)
