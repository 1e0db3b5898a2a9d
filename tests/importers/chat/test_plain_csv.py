import pytest

from bot.errors import UnreadableFile
from tests.importers.samples import at, read_all, said


def dated(*dates):
    return "date,author,text\n" + "".join(f'"{date}",ann,hi\n' for date in dates)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", ", "])
def test_title_rows_blank_rows_and_repeated_headers_are_passed_over(read, delimiter):
    text = 'Our "chat\n\nUser Name,Message\nann,one\n,\nUser Name,Message\nbob,"two"\n'
    messages = read(text.replace(",", delimiter), "chat.csv")
    assert said(messages) == [("ann", "one"), ("bob", "two")]
    assert [(message.id, message.channel) for message in messages] == [("0", "chat"), ("1", "chat")]


def test_optional_columns_are_used_but_small_numbers_are_not_discord_ids(read):
    [message] = read("id,Date,Time,channel,author,author_id,text\nm1,2024-01-15,10:30,dev,ann,42,hi\n")
    assert (message.id, message.channel, message.author_id) == ("m1", "dev", None)
    assert message.sent_at == at(2024, 1, 15, 10, 30)


@pytest.mark.parametrize("row", ['ann,"never closed\nbob,hi', '"ann" lee,hi', "ann"])
def test_a_broken_row_is_numbered(read, row):
    with pytest.raises(UnreadableFile, match="line 4: "):
        read(f'author,text\nann,"two\nlines"\n{row}\n')


@pytest.mark.parametrize(
    "spelling",
    [
        "2023-04-20T22:30:00.0000000+07:00",
        "04/20/2023 03:30 PM",
        "20.04.23 15:30",
        "2023/4/20 15:30:00",
        "20-Apr-23 03:30 PM",
        "Thu, 20 Apr 2023 15:30:00 GMT",
        "Thu Apr 20 2023 17:30:00 GMT+0200",
        "April 20, 2023 3:30pm",
        "2023-04-20 10:30:00 EST",
        "20 Apr 2023 17:30 CEST",
        "1682004600",
        "45036.6458333",
    ],
)
def test_date_spellings(read, spelling):
    assert read(dated(spelling))[0].sent_at == at(2023, 4, 20, 15, 30)


@pytest.mark.parametrize("spelling", ["31/02/2023", "soon", "10:30", "April 3", "3 May 2023 10:00 XYZ"])
def test_what_is_not_a_date_is_imported_undated_and_reported(save, spelling):
    messages, reading = read_all(save(dated(spelling, "2024-01-15"), "a.csv"), save(dated("2024-01-15"), "b.csv"))
    assert [message.sent_at for message in messages] == [0, at(2024, 1, 15), at(2024, 1, 15)]
    assert reading.formats == {"CSV with unreadable times, imported undated": 1, "CSV": 1}


def test_an_ambiguous_date_needs_the_option(read):
    with pytest.raises(UnreadableFile, match=r"line 2: the date 01/02/2024.*--date-order"):
        read(dated("01/02/2024"))
    assert read(dated("01/02/2024"), date_order="mdy")[0].sent_at == at(2024, 1, 2)
    assert read(dated("24/02/01"), date_order="ymd")[0].sent_at == at(2024, 2, 1)


@pytest.mark.parametrize(
    "later", [["13/02/2024"], ["09/02/2024", "02/03/2024", "08/03/2024", "01/04/2024"]], ids=["day", "order"]
)
def test_later_rows_settle_the_order(read, later):
    assert read(dated("01/02/2024", *later))[0].sent_at == at(2024, 2, 1)


def test_dates_in_both_orders_are_refused(read):
    with pytest.raises(UnreadableFile, match=r"line 3: .*in the order dmy"):
        read(dated("13/02/2024", "02/14/2024"))


def test_a_tab_separated_file_needs_no_quoting(read):
    typed = ['"never closed', "plain", '"hi" she said', '"open at the end', "last"]
    messages = read("author\ttext\troom\n" + "".join(f"ann\t{text}\tdev\n" for text in typed))
    assert [(message.content, message.channel) for message in messages] == [(text, "dev") for text in typed]


@pytest.mark.parametrize("delimiter", [",", ", "])
@pytest.mark.parametrize("text", ["well, yes, maybe", '"so" it goes, then'])
def test_a_last_column_of_text_needs_no_quoting(read, delimiter, text):
    content = f'User Name{delimiter}Message Content\nann{delimiter}{text}\nbob{delimiter}"a, b"\n'
    assert said(read(content)) == [("ann", text), ("bob", "a, b")]


def test_spare_fields_are_refused_where_the_text_is_not_last(read):
    with pytest.raises(UnreadableFile, match="line 3: the row has 3 fields"):
        read('text,author\n"so" it goes,ann\nwell, yes,ann\n')
