"""What every reply has to be, judged from its text."""

import json
import re
from importlib.resources import files

import pytest

from benchmarks.quality.balance import is_balanced
from bot.terminal import Terminal
from tests.support.shared_data import DATA, needs_shared_data

HISTORY = [json.loads(line) for line in files("bot.demo").joinpath("server.jsonl").read_text("utf-8").splitlines()]


def words(text):
    return re.findall(r"[^\W_]+", text.casefold())


def runs(text, length):
    found = words(text)
    return {tuple(found[at : at + length]) for at in range(len(found) - length + 1)}


def said(length, author=None):
    return set().union(*(runs(m["content"], length) for m in HISTORY if author in (None, m["author"])))


@pytest.mark.parametrize("topic", ["everything2", "goose", "croissant"])
async def test_topic_replies_are_whole_new_and_varied(demo, topic):
    replies = [await demo.ask(f"!tellme about {topic}") for _ in range(30)]
    assert len(set(replies)) == len(replies)
    pairs = said(2)
    for reply in replies:
        assert topic in words(reply) and 6 <= len(words(reply)) <= 50 and is_balanced(reply), reply
        assert runs(reply, 2) <= pairs, reply
        too_long = min(15, int(0.7 * len(words(reply)))) + 1
        assert not runs(reply, too_long) & said(too_long), reply


async def test_a_mimic_uses_only_that_persons_word_pairs(demo):
    own = said(2, "otto")
    assert all(runs(reply, 2) <= own for reply in await demo.many("!mimic otto"))


async def test_hard_links_survive_balanced(demo):
    await demo.add("I keep all of my [hard links] in the middle of the printer.")
    replies = await demo.many("!tellme about hard links")
    assert all(is_balanced(reply) for reply in replies)
    assert any("[hard links]" in reply for reply in replies)


async def test_a_line_repeated_500_times_does_not_dominate(demo):
    await demo.add(*["the goose is selling cheap gold in the middle of the night"] * 500, author="raider")
    for line in ("!tellme about goose", "!ramble"):
        assert sum("cheap gold" in reply for reply in await demo.many(line, 30)) <= 6


async def test_one_short_message_is_too_little_and_the_reply_says_what_would_help(operator):
    await operator.add("well hi :)")
    for line in ("!ramble", "!mimic ada", "!tellme about hi"):
        assert re.search("too little text.*would help", await operator.refused(line))


async def test_two_sentences_that_meet_are_enough(operator):
    await operator.add("the cat sat on the mat", "my dog slept on the rug")
    replies = await operator.many("!ramble order:2", 10)
    assert set(replies) == {"the cat sat on the rug", "my dog slept on the mat"}


async def test_recent_replies_are_repeated_only_when_there_is_nothing_else(operator):
    await operator.add("the cat sat on the mat", "my dog slept on the sofa")
    first, second, third = [await operator.ask("!ramble order:2") for _ in range(3)]
    assert first != second and third in (first, second)


async def test_a_join_cannot_assemble_a_phone_number(operator):
    await operator.add("you can always call me on 555 12 or just shout", "the old tape was marked 12 3456 in red ink")
    replies = await operator.many("!ramble", 10)
    assert set(replies) == {"the old tape was marked 12 or just shout"}


async def test_a_ramble_leans_to_this_channel(demo):
    demo.terminal = Terminal(demo.terminal.guild, "garden")
    garden = {message["id"] for message in HISTORY if message["channel"] == "garden"}
    sources = [source for seed in range(40) for source in (await demo.say(f"!ramble seed:{seed}")).sources]
    assert sum(source in garden for source in sources) / len(sources) > 2 * len(garden) / len(HISTORY)


@needs_shared_data
async def test_a_single_unpunctuated_text_is_walked_by_its_two_tier_table(operator):
    text = (DATA / "text" / "genesis.txt").read_text()
    await operator.add(text)
    for reply in await operator.many("!tellme about darkness order:2", 10):
        assert "darkness" in reply and runs(reply, 3) <= runs(text, 3)


async def test_a_raid_that_varies_its_last_word_does_not_dominate(operator):
    await operator.add(*(message["content"] for message in HISTORY[:60]))
    await operator.add(
        *(f"join the raid on the server right now {a}{b}x" for a in "abcdefghijklmnopq" for b in "rstuvwxyzabcdefgh")
    )
    assert sum("raid" in reply for reply in await operator.many("!ramble", 30)) <= 6


async def test_no_reply_goes_round_a_loop(operator):
    await operator.add(
        "I took the dog to the park today", "we gave the ball to the dog at the gate", "she ran to the shop"
    )
    for reply in await operator.many("!ramble"):
        assert len(runs(reply, 3)) == len(words(reply)) - 2, reply


async def test_addressees_and_bridge_tags_are_left_off(operator):
    tags = ("nick{}, {}", "nick{}: {}", "[nick#100{}] {}")
    await operator.add(*(tags[n % 3].format(n % 10, m["content"]) for n, m in enumerate(HISTORY[:300])))
    assert not any("nick" in reply for reply in await operator.many("!mimic ada"))


async def test_replies_vary_without_the_memory_of_recent_ones(demo):
    assert len(set(await demo.many("!tellme about everything2", 20))) >= 13


async def test_a_blocked_phrase_is_not_made_of_two_sentences(operator):
    await operator.add(*["goblin mode", "skill issue"] * 3, author="zed")
    await operator.ask('!block "mode skill"')
    replies = await operator.many("!mimic zed", 30)
    assert set(replies) == {"goblin mode", "skill issue", "skill issue. goblin mode"}
