import pytest

from bot.archive.importing import import_messages
from bot.archive.read import export
from bot.archive.read.answers import Evidence
from bot.archive.tables import consents
from tests.archive.events import CHANNEL, apply, delete, message, save, snowflake

REPLY, NAMED, NEXT, NEXT_IN_CROWD = Evidence
STAFF = {"channel": "staff", "channel_id": CHANNEL + 1}


async def answers(archive):
    """Every answer that an audience without #staff is given, as text."""

    def find(view):
        found, texts = view.answers(range(50)), view.messages(range(50))
        return {texts[row].content: {texts[one.row].content: one.evidence for one in found[row]} for row in found}

    return await archive.with_view(lambda settings: lambda channel: channel.name != "staff", None, find)


async def test_an_answer_is_known_by_its_link_by_the_askers_name_or_by_coming_next(archive):
    lines = ["next", "aside", "MEMBER1: by name", "<@1> by mention", "member12, no", "@ada, by account"]
    await apply(archive, save(1, "question", handle="ada"), *(save(n, text, 2) for n, text in enumerate(lines, 2)))
    await apply(
        archive, save(20, "again"), save(700, "too late", 3), save(9000, "by link", 2, reply_to=str(snowflake(1)))
    )
    found = await answers(archive)
    assert found["question"] == {"by link": REPLY, "next": NEXT} | dict.fromkeys([lines[2], lines[3], lines[5]], NAMED)
    assert "again" not in found


async def test_the_next_line_counts_for_less_and_for_a_shorter_time_in_a_crowd(archive):
    await apply(archive, save(1, "calm"), save(200, "slow", 2))
    for start, delay, question in ((2000, 1, "busy"), (4000, 200, "lost")):
        await apply(archive, save(start, question), *(save(start + delay + n, f"{start + n}", n + 2) for n in range(4)))
    found = await answers(archive)
    assert (found["calm"], found["busy"]) == ({"slow": NEXT}, {"2000": NEXT_IN_CROWD}) and "lost" not in found


async def test_both_ends_obey_the_audience_and_bans(archive):
    link = {"reply_to": str(snowflake(1))}
    await apply(archive, save(1, "question"), save(2, "member1: rude", 2), save(3, "ruder", 2, **link))
    await apply(archive, save(4, "secret", 3, **STAFF, **link), save(5, "secret too", 4, **STAFF))
    await apply(archive, save(900, "banned question", 2), save(901, "fair answer", 3))
    assert set(await answers(archive)) == {"question", "banned question"}
    await archive.write(consents.set_banned, {2: True})
    assert await answers(archive) == {}


@pytest.mark.parametrize("asked", ["7", "007", "1700000000.000100", "9" * 19])
async def test_another_programs_link_holds_within_its_channel_and_is_exported(archive, asked):
    def line(number, text, own_id, **fields):
        return message(number * 1000, text, number, id=own_id, channel_id=None, **fields)

    lines = [line(1, "question", asked), line(2, "answer", "8", reply_to=asked), line(3, "other", "1700000000")]
    await import_messages(archive, [*lines, line(4, "elsewhere", "9", reply_to=asked, channel="more")], "export")
    assert await answers(archive) == {"question": {"answer": REPLY}}
    assert [one.reply_to for one in await archive.read(lambda db: [*export.read_all(db)])] == [None, asked, None, asked]


@pytest.mark.parametrize("imported", [False, True])
async def test_a_stored_message_gains_its_link_which_follows_an_edit_and_ends_with_a_delete(archive, imported):
    await apply(archive, save(1000, "answer", 2), save(1, "question"))
    again = save(1000, "answer", 2, reply_to=str(snowflake(1)))
    await (import_messages(archive, [again.message], "export") if imported else apply(archive, again))
    await apply(archive, save(1, "reworded", edited_at=5))
    assert await answers(archive) == {"reworded": {"answer": REPLY}}
    await apply(archive, delete(1), save(5000, "unrelated"))
    assert await answers(archive) == {}
