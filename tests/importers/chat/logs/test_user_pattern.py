import pytest

from bot.errors import UnreadableFile
from bot.importers.chat.logs import user_pattern
from bot.importers.chat.logs.user_pattern import EXAMPLE
from tests.importers.samples import at, read_all, said

PATTERN = r"(?P<time>\S+ \S+) \| (?:#(?P<channel>\w+) )?(?P<author>[^|]+) \| (?P<text>.*)"


def test_other_lines_continue_a_message_unless_they_have_a_time_in_its_place(save):
    log = "01/03/2024 20:00 | #pond Ann | one\nat 10:30\n\n01/03/2024 20:01 | Bob left\n13/03/2024 09:00 | Bob | two\n"
    messages, reading = read_all(save(log, "club.txt"), pattern=PATTERN)
    assert said(messages) == [("Ann", "one\nat 10:30"), ("Bob", "two")]
    assert [(one.channel, one.sent_at) for one in messages] == [
        ("pond", at(2024, 3, 1, 20)),
        ("club", at(2024, 3, 13, 9)),
    ]
    assert reading.skipped == {"system notice": 1}


def test_a_time_alone_takes_its_day_from_a_line_above(read):
    log = "--- 2024년 3월 14일 목요일 ---\n[Ann] [오후 8:00] one\n--- 2024년 3월 16일 ---\n[Bob] [오전 9:00] two\n"
    messages = read(log, pattern=r"\[(?P<author>.+?)\] \[(?P<time>.+?)\] (?P<text>.*)")
    assert [(one.content, one.sent_at) for one in messages] == [
        ("one", at(2024, 3, 14, 20)),
        ("two", at(2024, 3, 16, 9)),
    ]


def test_the_text_may_start_on_the_next_line_and_the_time_may_be_empty(read):
    assert said(read("Ann:\none\n\nBob:\ntwo\n", pattern=r"(?P<time>)(?P<author>\w+):(?P<text>)$")) == [
        ("Ann", "one"),
        ("Bob", "two"),
    ]


def test_in_a_folder_other_files_are_read_as_ever(save):
    save("2024-03-14 20:00 | Ann | one\n", "a.txt")
    _, reading = read_all(save("<bob> two\n", "b.log").parent, pattern=PATTERN)
    assert set(reading.formats) == {"chat log by --pattern", "IRC log"}


@pytest.mark.parametrize(
    ("pattern", "complaint"),
    [
        ("(?P<time>", "not a regular expression"),
        ("(?P<time>.)(?P<name>.)(?P<text>.)", "needs the named groups.*It has time, name, text"),
        ("(?P<time>x)(?P<author>.)(?P<text>.)", "matches the start of no line"),
        (r"(?P<time>\w+) (?P<author>\w+)(?P<text>.*)", "line 1: 'some' is not a date"),
        ("(?P<time>((a{999}){999}){999})(?P<author>.)(?P<text>.)", "too many repeats"),
    ],
)
def test_a_bad_pattern_is_explained(read, pattern, complaint):
    with pytest.raises(UnreadableFile, match=complaint):
        read("some words\n", pattern=pattern)


@pytest.mark.parametrize("before", ["", "a:\n"])
def test_a_pattern_cannot_hang_the_import(read, monkeypatch, before):
    monkeypatch.setattr(user_pattern, "_MOST_SECONDS", 0.05)
    with pytest.raises(UnreadableFile, match="takes too long"):
        read(before + "a" * 80 + "!:\n", pattern="(?P<time>)(?P<author>(a|aa)+):(?P<text>.*)")


@pytest.mark.parametrize(
    "stamp",
    [
        *("Do., 14. Nov. 2024, 20:05", "jeu. 14 novembre 2024 à 20h05", "to 14. marrask. 2024 klo 20.05.00"),
        *("чт, 14 нояб. 2024 г., 20:05:00", "mar, 14 nov 2024, 8:05 p. m.", "2024年11月14日(木) 午後8:05"),
        *("Thu Nov 14 20:05:00 2024", "Thu, Nov 14, 2024 at 8:05 PM", "1731614700", "14.11.2024 20:05"),
    ],
)
def test_a_month_may_be_named_in_any_language(read, stamp):
    [message] = read(f"{stamp} - wren: hello\n", pattern=EXAMPLE)
    assert message.sent_at == 1_731_614_700_000


def test_a_day_and_a_time_may_each_have_brackets(read):
    pattern = r"(?P<time>.+?) <(?P<author>[^>]+)>\s(?P<text>.*)"
    [message] = read("[Thursday, March 14, 2024] [8:00:09 PM CET] <wren>\thello\n", pattern=pattern)
    assert message.sent_at == at(2024, 3, 14, 19, 0, 9)
