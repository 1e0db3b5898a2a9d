from tests.importers.samples import read_all, said


def test_names_markup_and_skips(save, tmp_path):
    save([{"id": "U1", "name": "ann", "profile": {"display_name": "Ann"}}], "users.json")
    save([{"user_id": "U1", "change_type": "added"}], "integration_logs.json")
    entries = [
        {"text": "<@U1> <@U9|cy> <#C1|dev> <!here> <https://a.example|docs> <https://b.example/?a&amp;b>"},
        {"text": "*bold* ~gone~ `*code*` 2*3*4 &lt;b&gt; &amp;lt;", "subtype": "thread_broadcast"},
        {"text": "hi", "user": "U2", "user_profile": {"real_name": "Bob"}, "thread_ts": "1", "blocks": []},
        {"text": "joined", "subtype": "channel_join"},
        {"text": "built", "bot_id": "B1"},
    ]
    day = [{"type": "message", "user": "U1", "ts": "1452845865.120008", **entry} for entry in entries]
    save(day, "general/2016-01-15.json")
    messages, reading = read_all(tmp_path)
    assert said(messages) == [
        ("Ann", "@Ann @cy #dev @here docs https://b.example/?a&b"),
        ("Ann", "**bold** ~~gone~~ `*code*` 2*3*4 <b> &lt;"),
        ("Bob", "hi"),
    ]
    first = messages[0]
    assert (first.channel, first.id, first.sent_at) == ("general", "1452845865.120008", 1452845865120)
    assert (first.handle, first.author_id) == ("ann", None)
    assert reading.skipped == {"system notice": 1, "bot": 1}


def test_a_channel_with_no_label_is_named_from_the_list(save, tmp_path):
    save([{"id": "C1", "name": "dev"}], "channels.json")
    save([{"type": "message", "user": "U1", "ts": "1452845865.1", "text": "<#C1|> <#C1> <#C2|>"}], "dev/a.json")
    assert said(read_all(tmp_path)[0]) == [("U1", "#dev #dev #C2")]


def test_a_guest_is_named_from_any_day_and_a_thread_links_to_its_start(save, tmp_path):
    save([{"id": "U1", "name": "ann"}], "users.json")
    entry = {"type": "message", "user": "U9", "ts": "1452845865.1", "thread_ts": "1452845865.1", "text": "hi"}
    save([entry], "a/2016-01-15.json")
    save([entry | {"ts": "1452945865.1", "user_profile": {"real_name": "Cy"}}], "b/2016-01-16.json")
    assert [(one.author, one.reply_to) for one in read_all(tmp_path)[0]] == [("Cy", None), ("Cy", "1452845865.1")]
