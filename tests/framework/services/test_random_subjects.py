import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from tests.client.simulated import sentences
from tests.jobs.test_scheduler import Studio


@pytest.fixture
async def trio(operator):
    for number, (name, topic) in enumerate({"ada": "kettle", "bob": "ladder", "cy": "walrus"}.items(), 21):
        await operator.add(*sentences(topic), author=name, author_id=number, channel_id=11)
    return operator


async def draw(operator, line, times=6):
    replies = [await operator.say(line) for _ in range(times)]
    assert all(reply.ok for reply in replies), [reply.text for reply in replies]
    return [" ".join(sorted(person.name for person in reply.subjects)) for reply in replies]


async def test_a_random_member_is_never_the_same_twice_running_unless_seeded(trio):
    drawn = await draw(trio, "!mimic Random")
    assert set(drawn) == {"ada", "bob", "cy"} and all(one != other for one, other in pairwise(drawn))
    assert len(set(await draw(trio, "!mimic random seed:3", 3))) == 1


async def test_given_a_topic_it_is_someone_who_has_talked_about_it(trio):
    assert set(await draw(trio, "!mimic random about walrus", 3)) == {"cy"}
    await trio.refused("!mimic random about xylophones")


async def test_nobody_is_drawn_who_refuses_has_left_or_speaks_only_in_a_closed_channel(trio, guild):
    await trio.add(*sentences("otter"), author="gone", author_id=guild.DEPARTED, channel_id=11)
    await trio.add(*sentences("budget"), author="boss", author_id=30, channel="staff", channel_id=13)
    await guild.say("mimic off", user=23)
    replies = [await guild.say(line) for line in ("mimic random", "convo") for _ in range(4)]
    assert all(reply.ok for reply in replies)
    assert {person.name for reply in replies for person in reply.subjects} == {"ada", "bob"}
    await guild.say("mimic off", user=22)
    assert "no two people" in (await guild.say("convo")).text
    await guild.say("mimic off", user=21)
    assert "nobody" in (await guild.say("mimic random")).text


async def test_a_member_called_random_and_the_topic_something_can_still_be_named(trio):
    await trio.add(*sentences("something"), author="random", author_id=40)
    for name in ("<@40>", '"random"', "@random"):
        assert await draw(trio, f"!mimic {name}", 2) == ["random", "random"]
    reply = await trio.say('!tellme about "something"')
    assert "something" in reply.text and not reply.note


async def test_a_bare_convo_is_between_people_who_answer_each_other(operator):
    for channel, names in {"kitchen": ("ada", "bob"), "attic": ("cy", "dee")}.items():
        for number, line in enumerate(sentences(channel, 40)):
            await operator.add(line, author=names[number % 2], channel=channel)
    assert set(await draw(operator, "!convo", 4)) == {"ada bob", "cy dee"}
    assert set(await draw(operator, "!convo about attic", 2)) == {"cy dee"}


async def test_something_is_a_topic_of_late_that_is_not_blocked(operator):
    await operator.add(*sentences("kettle", 96), *sentences("ladder", 24), *sentences("walrus", 24))
    await operator.ask("!block ladder")
    for _ in range(3):
        reply = await operator.say("!tellme about something")
        assert re.fullmatch(r"About walrus\.", reply.note) and "walrus" in reply.text


@pytest.mark.parametrize("command", ["mimic random", "convo", "tellme about something", "words ada", "trend the"])
async def test_each_can_be_scheduled(trio, command):
    studio = Studio(trio)
    await trio.ask(f"!schedule daily {command}")
    assert await studio.posts_at(datetime.now(UTC) + timedelta(days=1))
