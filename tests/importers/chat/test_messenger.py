from tests.importers.samples import read_all, said


def entry(content, **fields):
    escaped = content.encode().decode("latin-1")
    return {"sender_name": "Ann Lee", "timestamp_ms": 1710446409000, "content": escaped, **fields}


def test_what_meta_wrote_is_skipped_and_the_rest_is_mended(save):
    generated = [
        *map(entry, ["Ann sent an attachment.", "Reacted 😂 to your message ", "Liked a message"]),
        *map(entry, ["Ann named the group Pond.", "You set the nickname for Bob to Heron."]),
        entry("Ann hat einen Anhang gesendet.", share={"link": "https://a.example"}),
        *map(entry, ["Heron set her own nickname to Egret.", 'Heron voted for "a net" in the poll.']),
        *map(entry, ["This poll is no longer available.", "Audio call ended", "ann.l started a video chat"]),
        entry("bob_1 wasn't notified about this message because they're in quiet mode."),
        entry("Ann ist der Gruppe beigetreten.", users=[{"name": "Ann Lee"}]),
        entry("Ann called you.", call_duration=0),
        entry("Ann added Bob.", type="Subscribe"),
    ]
    typed = [entry("he left the group."), entry("привет 😭", timestamp_ms=1710446400123), entry("gone", is_unsent=True)]
    save("You have no data in this section", "messages/stickers/no-data.txt")
    path = save({"messages": generated + typed, "title": "CafÃ©"}, "messages/inbox/a_1/message_1.json")
    messages, reading = read_all(path.parents[2])
    assert said(messages) == [("Ann Lee", "привет 😭"), ("Ann Lee", "he left the group.")]
    assert (messages[0].channel, messages[0].sent_at) == ("Café", 1710446400123)
    assert reading.skipped == {"system notice": len(generated), "media or placeholder": 1}


def test_an_encrypted_chat_is_plain_utf_8(read):
    one = {"isUnsent": False, "senderName": "Zoë", "text": "Ã© is mojibake", "timestamp": 1710446409000, "type": "text"}
    [message] = read(
        {"participants": ["Zoë"], "threadName": "Pond_7", "messages": [one, one | {"type": "placeholder"}]}
    )
    assert (message.channel, message.author, message.content) == ("Pond", "Zoë", one["text"])


def test_a_long_list_of_members_may_come_first(read):
    members = [{"name": f"Member {number}"} for number in range(1000)]
    assert said(read({"participants": members, "messages": [entry("hi")]})) == [("Ann Lee", "hi")]
