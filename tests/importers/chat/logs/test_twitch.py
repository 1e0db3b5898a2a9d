from tests.importers.samples import at, read_all, said


def test_chatterino_names_people_by_login_and_counts_its_notices(save):
    log = "[23:59:00]  小明 xiao_m: hi: all\n[23:59:30] bob has been timed out for 1s.\n[00:00:09] bob: back\n"
    messages, reading = read_all(save(log, "pondcam-2024-03-14.log"))
    assert said(messages) == [("xiao_m", "hi: all"), ("bob", "back")]
    assert (messages[1].channel, messages[1].sent_at) == ("pondcam", at(2024, 3, 15, 0, 0, 9))
    assert reading.skipped == {"system notice": 1}


def test_the_operators_zone_outranks_an_abbreviation(read):
    [message] = read("# Start logging at 2024-03-14 20:00:01 CST\n[20:00:09] ann: hi\n", timezone="Asia/Shanghai")
    assert message.sent_at == at(2024, 3, 14, 12, 0, 9)
