import random
import re

import pytest

DAY_MS = 86_400_000


@pytest.fixture
async def talkers(operator):
    """Ada says "tea" oftener, but it is a larger share of what Bob says."""
    await operator.add(*["more tea please"] * 10, *["hello there"] * 90, author="ada")
    await operator.add(*["Tea is green"] * 4, *["green tea 🍵"] * 2, *["hello there"] * 14, author="bob")
    return operator


async def test_people_are_ranked_by_the_share_of_their_own_messages(talkers):
    reply = await talkers.say("!trend TEA")
    assert reply.text.splitlines() == [
        "1\\. **bob**: 30% of their messages (6 of 20)",
        "2\\. **ada**: 10% of their messages (10 of 100)",
        "It is in 16 messages, and peaked on 14 Nov 2023.",
    ]
    assert reply.files[0].render().startswith(b"\x89PNG")


@pytest.mark.parametrize("phrase", ["green tea", "🍵"])
async def test_a_phrase_counts_only_in_its_order_and_an_emoji_counts_too(talkers, phrase):
    assert "(2 of 20)\nIt is in 2 messages" in await talkers.ask(f"!trend {phrase}")


async def test_someone_who_refuses_imitation_is_not_named(talkers):
    await talkers.terminal.speak_as("bob")
    await talkers.ask("!mimic off")
    text = await talkers.ask("!trend tea")
    assert "bob" not in text and "1\\. **ada**" in text


async def test_someone_who_has_left_is_not_named_and_a_closed_channel_is_not_counted(operator, guild):
    await operator.add("tea", "more tea", author="gone", author_id=guild.DEPARTED, channel_id=11)
    await operator.add("tea", "more tea", author="ada", author_id=21, channel_id=11)
    await operator.add("tea", "hello", "hello", author="ada", author_id=21, channel="staff", channel_id=13)
    first, total = (await guild.say("trend tea")).text.splitlines()
    assert first.endswith("**ada**: 100% of their messages (2 of 2)") and "in 4 messages" in total


async def test_a_blocked_word_is_as_unknown_as_any(talkers):
    await talkers.ask("!block tea")
    assert await talkers.refused("!trend tea") == await talkers.refused("!trend xylophone")
    for nothing in ("", "...", "<@5>", "https://example.com", "word " * 9):
        assert "Give a word" in await talkers.refused(f"!trend {nothing}")


@pytest.mark.parametrize(
    ("days", "peak"), [(30, "on 1 Jan 2021"), (200, "in the week of 28 Dec 2020"), (900, "in January 2021")]
)
async def test_a_longer_history_is_counted_by_longer_periods(operator, days, peak):
    start = 1_609_502_400_000
    await operator.add("tea", "tea again", sent_at=start)
    await operator.add("still tea", sent_at=start + days * DAY_MS)
    assert f"peaked {peak}." in await operator.ask("!trend tea")


async def test_a_quiet_member_can_lead_however_many_use_the_word_more(operator):
    for number in range(45):
        await operator.add("tea", "tea?", "tea!", *["hello"] * 9, author=f"loud{number}")
    await operator.add("tea", "tea?", *["hello"] * 5, author="quiet")
    assert (await operator.ask("!trend tea")).startswith("1\\. **quiet**: 29%")


@pytest.mark.parametrize("word", ["$5", "5%", "#5"])
async def test_a_sign_is_part_of_the_word(operator, word):
    await operator.add("only $5", "up 5% now", "he is #5", "just 5 more")
    assert "It is in 1 message," in await operator.ask(f"!trend {word}")


async def test_in_a_large_history_the_totals_of_quiet_people_are_still_exact(operator, monkeypatch):
    monkeypatch.setattr("bot.archive.read.selection._DEAREST_EXACT_COUNT", 1000)
    monkeypatch.setattr("bot.archive.read.selection._COUNTED_SAMPLE_ROWS", 600)
    monkeypatch.setattr("bot.archive.read.view._COUNTING_WINDOWS", 24)
    await operator.add(*["tea"] * 30, *["hello"] * 2970, author="ada")
    await operator.add(*["tea"] * 6, *["hello"] * 54, author="bob")
    reply = await operator.say("!trend tea after:2001")
    assert "**bob**: 10% of their messages (6 of 60)" in reply.text and "sample" in reply.note
    assert 2700 < int(re.search(r"\(30 of ([\d,]+)", reply.text)[1].replace(",", "")) < 3300


async def test_messages_without_times_get_no_plot(operator):
    await operator.add("tea", "tea again", sent_at=0)
    reply = await operator.say("!trend tea")
    assert reply.text.endswith("It is in 2 messages.") and not reply.files


async def test_a_common_word_is_estimated_and_says_so(operator, monkeypatch):
    monkeypatch.setattr("bot.games.trend._TOKENS", 9000)
    await operator.add(*random.Random(1).sample(["I will have some tea"] * 3000 + ["some milk"] * 4000, 7000))
    reply = await operator.say("!trend tea seed:1")
    assert "sample" in reply.note
    assert 2400 < int(re.search(r"in ([\d,]+) messages", reply.text)[1].replace(",", "")) < 3600
