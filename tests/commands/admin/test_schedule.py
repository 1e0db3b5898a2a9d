from bot.archive.tables import schedules
from bot.framework.reply import Visibility
from tests.archive.on_disk import all_bytes
from tests.client.simulated import sentences


async def test_a_schedule_is_made_listed_and_removed(guild):
    for line in ("every 6h", "daily 09:00 Europe/Berlin in #rambles", 'cron "0 9 * * 1-5" <#12> !Tell me about tea'):
        assert (await guild.say(f"schedule {line}")).ok
    made = (await guild.archive.read(schedules.list_schedules)).values()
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


async def test_a_command_that_cannot_work_is_refused_at_once(demo):
    await demo.terminal.speak_as("otto")
    await demo.ask("!mimic off")
    for command, cause in {
        "mimic nobody": "by that name",
        "mimic otto": "not to be imitated",
        "tellme about xylophones": "haven't heard",
        "tellme about <@999>": "Nobody has said much",
        "ramble in:#nowhere": "know that channel",
        "ramble before:1990 in:general": "from that period",
        "ramble words:1": "so few words",
    }.items():
        assert cause in await demo.refused(f"!schedule hourly {command}"), command
    assert "no schedules" in await demo.ask("!schedules")


async def test_what_can_work_later_is_accepted(demo):
    assert "Schedule 1" in await demo.ask("!schedule weekly ramble after:2999")


async def test_a_server_without_history_is_told_that_nothing_can_be_posted_yet(guild):
    assert "nothing to post yet" in (await guild.say("schedule hourly")).note


async def test_the_trial_leaves_no_trace(demo):
    await demo.ask("!schedule daily quiz")
    await demo.refused("!quiz 1")
    await demo.refused("!sources")


async def test_the_command_is_tried_where_it_will_post_and_a_closed_channels_outcome_is_private(operator, guild):
    await operator.add(*sentences("kettle"), channel_id=11)
    await operator.add(*sentences("layoffs"), channel="staff", channel_id=13)
    assert not (await guild.say("schedule hourly #general tellme about layoffs", channel=13)).ok
    replies = [await guild.say(f"schedule hourly #staff tellme about {topic}") for topic in ("layoffs", "raises")]
    assert [(reply.ok, reply.visibility) for reply in replies] == [(ok, Visibility.PRIVATE) for ok in (True, False)]


async def test_a_channel_that_the_bot_is_kept_out_of_is_refused(guild):
    await guild.say("set channels #rambles")
    assert "I only remix in" in (await guild.say("schedule hourly #general")).text


async def test_unschedule_all_lists_what_it_removed(guild):
    await guild.say("schedule weekdays 17:30 poem")
    await guild.say("schedule every 2-6h tellme about layoffs", channel=13)
    removed = (await guild.say("unschedule ALL")).text
    assert "2 schedules" in removed and "weekdays 17:30" in removed and "layoffs" not in removed
    assert "no schedules" in (await guild.say("schedules")).text
