from tests.importers.samples import at, said


def entry(text, **fields):
    return {"id": 1, "type": "message", "date": "2020-01-02T03:04:05", "from": "Ann", "text": text, **fields}


def test_an_account_export_keeps_its_chats_apart(read):
    chats = [
        {"name": "Empty", "type": "personal_chat", "id": 1, "messages": []},
        {
            "name": None,
            "type": "personal_chat",
            "id": 2,
            "messages": [entry("a", from_id=7, **{"from": None})],
        },
        {"name": "Choir", "type": "private_group", "id": 3, "messages": [entry("x", type="service")]},
        {"type": "saved_messages", "id": 4, "messages": [entry("b", date_unixtime="1600000000", from_id=8)]},
    ]
    messages = read({"about": "", "chats": {"list": chats}}, timezone="Europe/Berlin")
    assert said(messages) == [("Deleted account 7", "a"), ("Ann", "b")]
    assert [(message.channel, message.sent_at, message.author_id) for message in messages] == [
        ("Chat 2", at(2020, 1, 2, 2, 4, 5), None),
        ("Saved Messages", 1600000000000, None),
    ]


def test_spoilers_and_code_become_discords(read):
    spans = [("spoiler", "it || ends"), ("code", "a`b"), ("pre", "x = 1"), ("text_link", "here")]
    text = [part for kind, words in spans for part in ({"type": kind, "text": words}, " ")]
    [message] = read({"name": "c", "type": "personal_chat", "id": 1, "messages": [entry(text)]})
    assert message.content == "||it ¦¦ ends|| `` a`b `` ```\nx = 1\n``` here "


def test_quotes_and_styles_become_discords(read):
    spans = [("bold", "so "), ("italic", "very\ntrue"), ("blockquote", "one\ntwo"), ("plain", "yes"), ("plain", "")]
    text = [{"type": kind, "text": words} for kind, words in spans]
    [message] = read({"name": "c", "type": "personal_chat", "id": 1, "messages": [entry(text)]})
    assert message.content == "**so** *very*\n*true*\n> one\n> two\nyes"


def test_a_rich_message_is_read_and_a_reply_stays_in_its_chat(read):
    def plain(text):
        return {"type": "plain", "text": text}

    blocks = [
        {
            "type": "paragraph",
            "text": {"type": "concat", "text": [plain("it "), {"type": "spoiler", "text": plain("dies")}]},
        },
        {"type": "list", "items": [{"content": "text", "text": plain("nets")}, {"text": {"type": "empty"}}]},
        {"type": "quote", "blocks": [{"type": "paragraph", "text": plain("so they say")}]},
        {"type": "divider"},
    ]
    entries = [
        entry(None, rich_message={"blocks": blocks}, reply_to_message_id=7),
        entry("yes", reply_to_message_id=7, reply_to_peer_id="channel9"),
    ]
    messages = read({"name": "c", "type": "personal_chat", "id": 1, "messages": entries})
    assert [(one.content, one.reply_to) for one in messages] == [
        ("it ||dies||\nnets\n> so they say", "7"),
        ("yes", None),
    ]
