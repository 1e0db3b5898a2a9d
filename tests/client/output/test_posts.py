import random

import pytest

from bot.client.output.posts import Origin, PostBuilder
from bot.client.output.removers import encode_remove_button, may_remove
from bot.framework.reply import Reply


@pytest.mark.parametrize(("people", "most_strangers"), [(1, 0), (23, 0), (24, 3), (50, 40), (500, 4000)])
def test_the_remove_button_admits_everyone_in_it_and_few_strangers(people, most_strangers):
    ids = random.Random(1).sample(range(1 << 62), people + 4000)
    custom_id = encode_remove_button(ids[:people])
    assert len(custom_id) <= 100
    assert all(may_remove(custom_id, one) for one in ids[:people])
    assert sum(may_remove(custom_id, one) for one in ids[people:]) <= most_strangers


async def test_whoever_is_quoted_in_a_ramble_can_remove_it_after_a_restart(server, new_bot):
    remix = await server.say(server.manager, "!tellme about ladder")
    await server.env.bot.registry.close()
    await server.env.restart_bot(new_bot())
    assert (await server.press(server.member("stranger"), remix, "Remove")).is_private
    await server.press(server.bob, remix, "Remove")
    assert not server.is_showing(remix)


async def posted(text):
    return [post.content for post in await PostBuilder().posts(Reply(text, remixed=True), Origin(1))]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("# big news", r"\# big news"),
        ("  ### big news", r"  \### big news"),
        ("-# asked by mona", r"\-# asked by mona"),
        ("> she said", r"\> she said"),
        (">>> she said", r"\>>> she said"),
        ("- # big news", r"- \# big news"),
        ("1. -# small", r"1. \-# small"),
        ("**# big news**", r"**\# big news**"),
        ("🎭 An imitation of **bob**", "“An imitation of **bob**”"),
        ("an **imitation** of bob", "“an **imitation** of bob”"),
        ("🎭 An imitation", "An imitation"),
        ("🎭 # big news", r"\# big news"),
        *((plain, plain) for plain in ("#1 fan", ">_> hm", "- milk", "a # b > c", "**ada:** hi 🎭", "🎭")),
    ],
)
async def test_no_line_of_a_remix_opens_like_one_of_the_bots_own(line, shown):
    assert await posted(f"{line}\nthen\n{line}") == [f"{shown}\nthen\n{shown}"]


async def test_nor_does_a_later_message_and_each_still_fits():
    for text in ("word " * 390 + "end. # " + "word " * 100, "# a\n" * 900):
        pieces = await posted(text)
        assert pieces[1].startswith(r"\# ")
        assert max(map(len, pieces)) <= 2000
