import pytest

from tests.importers.samples import at, read_all, said

LOGS = {
    "irssi": "--- Log opened Sat Mar 02 23:00:00 2024\n23:01 -!- ann has joined #dev\n"
    "--- Day changed Sun Mar 03 2024\n10:30 < ann> hi: all\n10:31  * ann waves\n",
    "znc": "[10:29:00] *** Joins: ann\n[10:30:00] <@ann> hi: all\n[10:31:00] * ann waves\n",
    "weechat": "2024-03-03 10:29:00\t-->\tann joined\n2024-03-03 10:30:00\t+ann\thi: all\n"
    "2024-03-03 10:31:00\t *\tann waves\n",
    "supybot": "2024-03-03T10:30:00  <ann> hi: all\n2024-03-03T10:31:00  * ann waves\n",
    "hexchat": "**** BEGIN LOGGING AT Sat Mar  2 23:00:00 2024\n\nMar 03 10:30:00 <ann>\thi: all\n"
    "Mar 03 10:31:00 *\tann waves\n",
    "eggdrop": "[00:00] --- Sun Mar  3 2024\n[10:28] ann (~a@b) joined #dev.\n[10:29] bob (~b@b) joined #dev.\n"
    "[10:30] <ann> hi: all\n[10:31] Action: ann waves\n",
    "chatty": "# Log started: 2024-03-03 10:00:00 +0000\n[10:30:00] <ann> hi: all\n[10:31:00] * ann waves\n",
    "plain": "[03/03/2024 10:30] <ann> hi: all\n[03/03/2024 10:31] * ann waves\n",
}


@pytest.mark.parametrize("client", LOGS)
def test_clients(save, client):
    messages, reading = read_all(save(LOGS[client], "#dev/2024-03-03.log" if client == "znc" else "#dev.log"))
    assert said(messages) == [("ann", "hi: all")]
    assert (messages[0].channel, messages[0].sent_at) == ("dev", at(2024, 3, 3, 10, 30))
    assert reading.skipped["IRC action"] == 1


@pytest.mark.parametrize(
    ("times", "last"), [(["23:59", "00:01"], (4, 0, 1)), (["12:59", "01:01"], (3, 13, 1))], ids=["24h", "12h"]
)
def test_the_clock_wraps(read, times, last):
    messages = read("".join(f"[{time}] <ann> hi\n" for time in times), "dev_20240303.log")
    assert messages[-1].sent_at == at(2024, 3, *last)


def test_undated_lines_are_numbered(read):
    messages = read("<ann> hi\n<ann> hi\n", channel="old")
    assert [(m.id, m.sent_at, m.channel) for m in messages] == [("1", 0, "old"), ("2", 0, "old")]


def test_formatting_becomes_text_or_discords(read):
    [message] = read("<\x0304ann\x03> \x02big\x02 \x0301,01he dies\x03 \x11ls\x11 \x034,12red\x0f")
    assert said([message]) == [("ann", "big ||he dies|| `ls` red")]


@pytest.mark.parametrize("lines", [9, 20_000], ids=["early", "late"])
def test_a_log_of_mixed_encodings_is_read_as_utf_8(save, lines):
    path = save("<ann> café au lait 😐\n".encode() * lines + b"<bob> un caf\xe9 noir\n")
    messages, reading = read_all(path)
    assert said(messages[-2:]) == [("ann", "café au lait 😐"), ("bob", "un caf\ufffd noir")]
    assert "stray bytes" in next(iter(reading.formats))


def test_a_log_in_one_code_page_knows_how_0_1_0_stored_it(read):
    plain, accented = read("[2024-03-14 10:00] <ann> yes\n[2024-03-14 10:01] <bob> un café noir\n".encode("latin-1"))
    assert (accented.content, accented.earlier_reading.content) == ("un café noir", "un caf\ufffd noir")
    assert plain.earlier_reading is None


def test_a_log_in_one_code_page_is_detected(read):
    text = "сегодня вечером мы идём гулять в парк"
    assert read(f"<ann> {text}\n".encode("cp1251") * 5)[0].content == text


def test_stray_bytes_and_missing_days_are_both_reported(save):
    [shown] = read_all(save("[10:00] <ann> déjà vu\n".encode() + b"[10:01] <bob> caf\xe9\n"))[1].formats
    assert "no day" in shown
    assert "stray bytes" in shown


@pytest.mark.parametrize(("february", "march"), [("Feb", "Mär"), ("févr.", "mars"), ("фев", "мар")])
def test_hexchat_names_months_in_the_systems_language(read, february, march):
    log = f"**** BEGIN LOGGING AT Wed Feb 28 09:00:00 2024\n{february} 28 10:00:00 <ann>\thi\n"
    messages = read(f"{log}{march} 03 11:00:00 <bob>\tho\n")
    assert [message.sent_at for message in messages] == [at(2024, 2, 28, 10), at(2024, 3, 3, 11)]


def test_times_with_no_day_are_reported(save):
    assert "no day" in next(iter(read_all(save("[10:00] <ann> hi\n"))[1].formats))


def test_a_log_in_seven_bit_japanese_is_still_detected(read):
    assert said(read("<ann> 今日は天気がよい\n".encode("iso2022_jp"))) == [("ann", "今日は天気がよい")]
