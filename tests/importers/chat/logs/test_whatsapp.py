import pytest

from bot.errors import UnreadableFile
from tests.importers.samples import at, read_all, said


@pytest.mark.parametrize(
    "header",
    [
        "27/03/2022, 21:41 - ",
        "3/27/22, 9:41\u202fPM - ",
        "27/3/22 09:41 p.\xa0m. - ",
        "27/03/22 21.41 - ",
        "27/03/22\xa021:41\xa0-\xa0",
        "2022/3/27 下午9:41 - ",
        "2022. 3. 27. 오후 9:41 - ",
        "[27.03.22, 21:41:00] ",
        "[\ufeff2022-03-27 21.41.00] ",
        "[\u200f27\u200f/3\u200f/2022، 21:41:00] ",
        "٢٧/٣/٢٠٢٢، ٩:٤١ م - ",
    ],
)
def test_headers(read, header):
    [message] = read(f"{header}+1 555 0100: note: one\n\ntwo\n")
    assert said([message]) == [("+1 555 0100", "note: one\n\ntwo")]
    assert message.sent_at == at(2022, 3, 27, 21, 41)


def test_lines_before_the_first_message_are_counted(save):
    messages, reading = read_all(save("the end of a message cut off\n\n18/03/2022, 14:57 - Bob: good\n"))
    assert said(messages) == [("Bob", "good")]
    assert reading.skipped == {"line before the first message": 1}


def test_android_placeholders_go_and_captions_stay(read):
    bodies = [
        'Ann changed the subject to "plan: B"',
        "Ann: <Médias omis>",
        "Ann: null",
        "Ann: Se eliminó este mensaje.",
        "Ann: Standort: https://maps.google.com/?q=1.5,-2.5",
        "Ann: POLL:\nLunch?\nOPTION: yes (1 vote)",
        "Ann:",
        "Ann: IMG-1.jpg (Datei angehängt)\nour boat",
        "Ann: *so* good <This message was edited>",
        "Ann: <sarcasm>",
    ]
    messages = read("".join(f"27/03/2022, 21:41 - {body}\n" for body in bodies))
    assert [message.content for message in messages] == ["our boat", "**so** good", "<sarcasm>"]


def test_ios_marks_tell_generated_text_in_any_language(read):
    lines = [
        "[3/27/22, 21:41:00] Ann: \u200eany notice at all",
        "\u200e[3/27/22, 21:41:00] Ann: cv.pdf • \u200e2 pages \u200eleft out",
        "\u200e[3/27/22, 21:41:00] Ann: our boat \u200eimage omitted",
        "[3/27/22, 21:41:00] ~\u202fBob: hi @\u2068Ann\u2069 \u200e<This message was edited>",
    ]
    assert said(read("\r\n".join(lines))) == [("Ann", "our boat"), ("Bob", "hi @Ann")]


@pytest.mark.parametrize(
    ("time", "hour"),
    [
        ("9:05 abends", 21),
        ("9:05 morgens", 9),
        ("2:05 nachts", 2),
        ("12:05 nachts", 0),
        ("1:05 mittags", 13),
        ("11:05 de la noche", 23),
        ("4:05 da tarde", 16),
        ("中午11:05", 11),
        ("रात 10:05", 22),
    ],
)
def test_periods_of_the_day(read, time, hour):
    messages = read(f"15.01.24, 8:00 vorm. - Ann: one\n15.01.24, {time} - Bob: two\n")
    assert [message.sent_at for message in messages] == [at(2024, 1, 15, 8), at(2024, 1, 15, hour, 5)]


@pytest.mark.parametrize("header", ["15.01.24, 9:05 teatime - ", "[15.01.24, teatime 9:05:00] ", "15.01.24, 9h05 - "])
@pytest.mark.parametrize("before", [0, 1])
def test_a_header_that_cannot_be_read_is_an_error(read, header, before):
    with pytest.raises(UnreadableFile, match=f"line {before + 1}: this looks like the start of a message"):
        read("15.01.24, 08:00 - Ann: one\n" * before + f"{header}Bob: two\n")


def test_a_typed_date_continues_its_message(read):
    text = "plan\n16.01.24 ab 9:00 Uhr - Treffen\n[09:05, 15/01/2024] Bob: pasted"
    assert said(read(f"15.01.24, 08:00 - Ann: {text}\n")) == [("Ann", text)]


@pytest.mark.parametrize("header", ["2022-03-27, 9:41:00 PM: ", "27.03.22 21:41: ", "Mar 27, 2022, 9:41 PM - "])
def test_older_headers(read, header):
    notice = "Messages you send to this group are now secured with end-to-end encryption."
    bodies = [f"Choir: {notice}", "Ann: a.jpg <attached>", "Bob left", "Ann: one\ntwo"]
    [message] = read("".join(f"{header}{body}\n" for body in bodies))
    assert (message.author, message.content, message.sent_at) == ("Ann", "one\ntwo", at(2022, 3, 27, 21, 41))


def test_other_calendars(read):
    assert read("29/2/67 20:00 - Ann: hi\n")[0].sent_at == at(2024, 2, 29, 20)
    with pytest.raises(UnreadableFile, match=r"line 1: .*calendar"):
        read("۱۴۰۲/۱۲/۲۴, ۲۰:۰۰ - Ann: hi\n")


def test_an_events_card_is_skipped_in_any_language(read):
    card = "VERANSTALTUNG: Netz\nStartzeit: 1742000000000\nAbgesagt: false"
    assert said(read(f"14/03/2025, 20:08 - Ann: {card}\n14/03/2025, 20:09 - Ann: EVENT: my party\n")) == [
        ("Ann", "EVENT: my party")
    ]
