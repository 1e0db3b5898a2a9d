from tests.importers.samples import read_all, said


def event(event_id, body, sender="@ann:a.example", **content):
    content = {"msgtype": "m.text", "body": body, **content}
    return {"type": "m.room.message", "sender": sender, "event_id": event_id, "origin_server_ts": 1710446409000} | {
        "content": content
    }


def test_replies_edits_spoilers_and_namesakes(save):
    edit = {"m.new_content": {"msgtype": "m.text", "body": "a heron"}, "m.relates_to": {"event_id": "$1"}}
    events = [
        event("$1", "a herring"),
        event("$2", "* a heron", **edit),
        event("$3", "* forged", "@eve:a.example", **edit | {"m.new_content": {"msgtype": "m.text", "body": "forged"}}),
        event(
            "$4",
            "> <@ann:a> a heron\n\nwhere",
            "@ann:b.example",
            **{"m.relates_to": {"m.in_reply_to": {"event_id": "$1"}}},
        ),
        event("$5", "it dies", formatted_body="it <span data-mx-spoiler>dies</span>"),
        event("$6", "a.png", msgtype="m.image"),
        event("$7", "our boat", msgtype="m.image", filename="a.png"),
        event("$8", "build passed", msgtype="m.notice"),
        event("$9", "** Unable to decrypt **", msgtype="m.bad.encrypted"),
        event("$10", "") | {"content": {}},
        event("$11", "") | {"type": "m.room.member"},
    ]
    messages, reading = read_all(save({"room_name": "Pond", "messages": events}))
    assert said(messages) == [
        ("ann", "a heron"),
        ("ann (b.example)", "where"),
        ("ann", "||it dies||"),
        ("ann", "our boat"),
    ]
    assert [message.reply_to for message in messages] == [None, "$1", None, None]
    assert reading.skipped == {"system notice": 3, "media or placeholder": 3, "bot": 1}
