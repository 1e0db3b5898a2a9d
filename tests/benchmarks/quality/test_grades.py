import random
from argparse import Namespace
from pathlib import Path

import pytest

from benchmarks.quality import grades
from benchmarks.quality.sheet import SOUNDNESS, Item, take_long_replies, write_sheet
from benchmarks.support.errors import BenchmarkError
from benchmarks.support.report import format_share_and_interval

SHEET, KEY, GRADES = Path("sheet.txt"), Path("key.jsonl"), Path("grades.txt")


def test_the_sheet_hides_the_systems_and_the_key_finds_them_again(capsys):
    items = [
        Item("server", system, "!ramble", f"{word}\n{number}")
        for system, word in (("alpha", "good"), ("beta", "bad"))
        for number in range(10)
    ]
    write_sheet(items, SOUNDNESS, SHEET, KEY, random.Random(1))
    assert not any(label in SHEET.read_text() for label in ("alpha", "beta", "server", "!ramble"))
    lines = [line.split() for line in SHEET.read_text().splitlines()[-20:]]
    assert len({word for _, word, _ in lines[:10]}) == 2

    GRADES.write_text("".join(f"{number} {'2f' if word == 'good' else '0'}\n" for number, word, _ in reversed(lines)))
    grades.run(Namespace(key=KEY, grades=GRADES))
    table = capsys.readouterr().out
    assert "| All | alpha | 10 | 100% (72-100) | 0.0% | 100% (72-100) |" in table
    assert "| All | beta | 10 | 0% (0-28) | 100.0% | 0% (0-28) |" in table


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("1 2", "no grade, the first being 2"), ("1 2\n1 0", "twice"), ("3 2", "not on the sheet"), ("1 3", "'1 3'")],
)
def test_incomplete_grades_are_refused(text, complaint):
    GRADES.write_text(text)
    with pytest.raises(BenchmarkError, match=complaint):
        grades.read_grades(GRADES, 2)


def test_only_length_keeps_a_reply_off_the_sheet():
    six, seven = "a b c d e f", "a b c d e f g"
    taken = take_long_replies(lambda request: request, [six, None, seven, seven, seven], 2)
    assert [text for _, text in taken] == [seven, seven]


def test_the_interval_is_wilsons():
    assert format_share_and_interval([True] * 90 + [False] * 10) == "90% (83-94)"
