import pytest

from bot.errors import UnreadableFile
from bot.records import ChannelKind, Message
from tests.cli.command import imported
from tests.importers.samples import at, exporter_json, read_all, said


def test_json_keeps_discords_ids_and_skips_notices_and_bots(save):
    export = exporter_json(
        {"type": "Reply", "reference": {"messageId": "5"}},
        {"type": "GuildMemberJoin"},
        {"content": ""},
        {"author": {"name": "helper", "isBot": True}},
        type="GuildPrivateThread",
        categoryId="6",
    )
    messages, reading = read_all(save(export))
    assert messages == [
        Message(
            id="900000000000000001",
            channel="general",
            channel_id=800000000000000001,
            parent_id=6,
            kind=ChannelKind.PRIVATE_THREAD,
            guild_id=1,
            from_discord=True,
            reply_to="5",
            author="Ann",
            author_id=700000000000000001,
            handle="ann",
            content="the café is open",
            sent_at=at(2023, 1, 6, 14, 26, 58) + 31,
        )
    ]
    assert reading.skipped == {"system notice": 1, "no text": 1, "bot": 1}


def test_a_category_is_no_parent_and_key_order_does_not_matter(read):
    [message] = read(dict(reversed(exporter_json({}, categoryId="6").items())))
    assert (message.channel, message.parent_id) == ("general", None)


def test_csv_takes_its_channel_from_the_file_name_and_keeps_repeats(read):
    rows = "".join(
        f'"7";"ann#0001";"04-Jan-19 04:03 PM";"{text}";"";"";\r\n'
        for text in ('say ""hi""\r\ntwice', "Joined the server.", "yes", "yes")
    )
    header = "AuthorID;Author;Date;Content;Attachments;Reactions;\r\n"
    messages = read(header + rows, "Guild - Text - dev [800000000000000001].csv")
    assert said(messages) == [("ann", 'say "hi"\ntwice'), ("ann", "yes"), ("ann", "yes")]
    assert {(m.channel, m.channel_id, m.author_id, m.id, m.sent_at) for m in messages} == {
        ("dev", 800000000000000001, 7, None, at(2019, 1, 4, 16, 3))
    }


def test_an_id_rounded_by_a_spreadsheet_is_refused(read):
    with pytest.raises(UnreadableFile, match="line 2: a spreadsheet has rounded"):
        read("AuthorID,Author,Date,Content\n4.2422E+17,ann,2020-01-01,hi\n")


@pytest.mark.parametrize("year", [2020, 2025])
def test_json_as_old_and_new_versions_write_it(save, year):
    author = {"id": "7", "name": "ann", "discriminator": "0001", "isBot": False, "avatarUrl": "a.png"}
    entry = {"timestampEdited": None, "isPinned": False, "attachments": [], "embeds": [], "reactions": []}
    channel = {"category": "Text", "topic": None}
    if year == 2025:
        author |= {"discriminator": "0000", "nickname": "ann", "color": None, "roles": [{"id": "3", "name": "mod"}]}
        entry |= {"callEndedTimestamp": None, "stickers": [], "mentions": [author], "inlineEmojis": []}
        entry |= {"reference": {"messageId": None, "channelId": "8", "guildId": None}}
        channel |= {"categoryId": None, "category": None}
    entries = [entry | {"author": author, "type": kind} for kind in ("Default", "19", "ChannelPinnedMessage", "46")]
    export = exporter_json(*entries, **channel) | {"dateRange": {"after": None, "before": None}, "messageCount": 4}
    messages, reading = read_all(save(export))
    assert said(messages) == [("ann", "the café is open")] * 2
    assert reading.skipped == {"system notice": 2}


@pytest.mark.parametrize(
    "date", ["20-Apr-23 03:30 PM", "4/20/2023 3:30\u202fPM", "20.04.2023 15:30", "2023-04-20T22:30:00.0000000+07:00"]
)
def test_csv_as_old_and_new_versions_write_it(read, date):
    texts = ["one, two\nthree", "Added Bob to the group.", "Started a call that lasted 1,200 minutes.", ""]
    rows = "".join(f'"7","ann","{date}","{text}","a.png,b.png","👍 (2),ok (1)"\r\n' for text in texts)
    name = "A - B - Text - dev [800000000000000001] (after 2023-01-01) [part 2].csv"
    [message] = read("AuthorID,Author,Date,Content,Attachments,Reactions\r\n" + rows, name)
    assert (message.channel, message.channel_id, message.content) == ("dev", 800000000000000001, texts[0])
    assert message.sent_at == at(2023, 4, 20, 15, 30)


@pytest.mark.parametrize(
    ("name", "channel_id"),
    [
        ("staff.csv", None),
        ("800000000000000001.csv", 800000000000000001),
        ("S_-_staff_800000000000000001.csv", 800000000000000001),
    ],
)
def test_a_renamed_csv_is_not_published_with_the_rest(save, name, channel_id):
    summary = imported(save("AuthorID,Author,Date,Content\n7,ann,2020-01-01,hi\n", name), "--guild", 1, "--public")
    assert (summary["added"], summary["published"]) == (1, {})
    assert list(summary["unpublished_channels"]) == ([str(channel_id)] if channel_id else [])
