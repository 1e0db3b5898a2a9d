from bot.archive.tables import schedules
from tests.archive.on_disk import all_bytes


async def test_a_schedule_is_made_listed_and_removed(guild):
    for line in ("every 6h", "daily 09:00 Europe/Berlin in #rambles", 'cron "0 9 * * 1-5" <#12> !Tell me about tea'):
        assert (await guild.say(f"schedule {line}")).ok
    made = (await guild.archive.read(schedules.all_schedules)).values()
    assert [(one.channel_id, one.command) for one in made] == [(11, "ramble"), (12, "ramble"), (12, "tellme about tea")]
    assert (await guild.say("unschedule 1")).ok
    assert not (await guild.say("unschedule 1")).ok
    second, third = (await guild.say("schedules")).text.splitlines()
    assert second.startswith("Schedule 2") and "09:00:00 CE" in second and "about tea" in third


async def test_a_mistake_is_refused_when_it_is_typed(guild):
    for rest, advice in {
        "#rules": "Send Messages",
        "#nowhere": "can't find",
        "#town": "channel or a thread",
        "forget me confirm": "I can schedule",
        "mimic off": "I can schedule",
        "quiz reveal": "I can schedule",
        "mimic off seed:1": "I can schedule",
        "tellme": "whole command",
        "ramble order:9": "1 to 4",
        "ramble tts:yes": "`tts:`",
    }.items():
        reply = await guild.say(f"schedule every 1h {rest}")
        assert not reply.ok and advice in reply.text, rest
    assert "no schedules" in (await guild.say("schedules")).text


async def test_the_topic_of_a_staff_channels_schedule_stays_there(guild):
    await guild.say("schedule every 1h tellme about layoffs", channel=13)
    assert "layoffs" in (await guild.say("schedules", channel=13)).text
    assert "layoffs" not in (await guild.say("schedules")).text


async def test_the_terminal_says_when_a_schedule_will_not_post(operator):
    await operator.add("hello", channel_id=11)
    assert "will not be posted" in (await operator.say("!schedule every 1h")).note
    assert "<#11>" in await operator.ask("!schedule every 1h #general")


async def test_a_schedule_holds_no_name_and_is_listed_without_blocked_words(guild):
    archive = guild.archive
    await guild.say("schedule every 1h tellme about heck")
    assert b"user7" not in all_bytes(archive.path)
    await archive.write(schedules.update, 1, skipped="I haven't heard of heck.")
    await guild.say("block heck")
    listed = (await guild.say("schedules")).text
    assert "tellme" in listed and "skipped" in listed and "heck" not in listed
