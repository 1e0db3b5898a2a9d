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


def test_chatterino_on_windows_spells_its_zone_out(read):
    [message] = read("# Start logging at 2024-03-14 20:00:01 Eastern Daylight Time\n[20:00:09]  ann: hi\n")
    assert message.sent_at == at(2024, 3, 15, 0, 0, 9)


def test_chatterino_may_date_each_line(read):
    [message] = read("# Start logging at 2024-03-14 20:00:01 UTC\n[2024-03-14 20:00:09] ann: hi\n")
    assert (message.author, message.sent_at) == ("ann", at(2024, 3, 14, 20, 0, 9))


def test_a_recording_has_milliseconds_and_twitchs_own_sentences(read):
    texts = [
        "Ann subscribed with Prime.",
        "Ann subscribed at Tier 1. They've subscribed for 3 months, currently on a 2 month streak! hello pond",
        "Ann is gifting 5 Tier 1 Subs to Bob's community! They've gifted a total of 9 in the channel!",
        "Bob subscribed with Prime.",
    ]
    messages = read("".join(f"[2024-03-14 20:00:09.250 UTC] Ann: {text}\n" for text in texts))
    assert said(messages) == [("Ann", "hello pond"), ("Ann", texts[-1])]
    assert messages[0].sent_at == at(2024, 3, 14, 20, 0, 9) + 250
