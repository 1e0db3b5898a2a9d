from bot.archive.importing import import_messages
from bot.records import Message
from tests.commands.reading import shares


async def take_turns(operator, speakers, channel="general"):
    messages = [
        Message(channel=channel, author=name, content=f"turn {turn}", sent_at=1_700_000_000_000 + turn)
        for turn, name in enumerate(speakers)
    ]
    await import_messages(operator.archive, messages, "test")


async def forecast(operator, options=""):
    lines = (line.partition(": ") for line in (await operator.ask(f"!whonext {options}")).splitlines())
    return {when: shares(rest) for when, _, rest in lines}


async def test_a_periodic_chain_alternates_and_shares_the_long_run(operator):
    await take_turns(operator, "abc" * 5)
    assert await forecast(operator, "steps:1000") == {
        "Next": {"a": "100%"},
        "After 1,000 messages": {"a": "100%"},
        "In the long run": {"a": "33%", "b": "33%", "c": "33%"},
    }
    assert (await forecast(operator, "steps:2"))["After 2 messages"] == {"b": "100%"}


async def test_speakers_who_never_return_have_no_long_run(operator):
    await take_turns(operator, "ababababab" + "ccdccdccdc")
    assert await forecast(operator) == {"Next": {"c": "50%", "d": "50%"}, "In the long run": {"c": "67%", "d": "33%"}}


async def test_a_crowd_is_folded_into_others_but_the_latest_speaker_is_not(operator):
    crowd = [name for number in range(80) for name in (f"p{number}", f"p{number}", "host")]
    await take_turns(operator, [*crowd, "late", "host", "late"])
    reply = await operator.say("!whonext")
    assert "**late**" in reply.label and reply.text.startswith("Next: host 100%\n")
    assert "others" in (await forecast(operator))["In the long run"]


async def test_a_channel_can_be_named_and_needs_two_messages(operator):
    await take_turns(operator, "abababab")
    await take_turns(operator, "xyxy", "quiet")
    await take_turns(operator, "z", "silent")
    for where in ("#quiet", "in:quiet"):
        assert (await forecast(operator, where))["Next"] == {"x": "100%"}
    assert "too few" in await operator.refused("!whonext #silent")


async def test_any_name_can_be_plotted_and_a_blocked_one_is_hidden(operator):
    await take_turns(operator, ["$\\frac{$", "Жанна", "heck"] * 3)
    await operator.ask("!block heck")
    reply = await operator.say("!whonext")
    assert "heck" not in reply.label + reply.text
    assert reply.files[0].render().startswith(b"\x89PNG")
