import asyncio

from bot.framework.arguments.options import OPTIONS


async def test_each_number_is_taken_at_its_ends_and_refused_past_them(demo):
    commands = {"seconds": "!quiz real", "count": "!names from [potions]", "steps": "!whonext"}
    for option in (option for option in OPTIONS.values() if option.numbers):
        command, low, high = commands.get(option.name, "!mimic wren"), option.numbers[0], option.numbers[-1]
        for number in (low, high):
            reply = await demo.say(f"{command} {option.name}:{number}")
            assert reply.ok or "too little text" in reply.text or "`words:`" in reply.text, reply.text
        for number in (low - 1, high + 1):
            assert f"{low} to {high:,}" in await demo.refused(f"{command} {option.name}:{number}")


async def test_a_refusal_states_the_limit(demo, guild):
    for line, limit in {
        "!talk " + "a " * 2001: "4,000 characters",
        "!tellme about " + "a" * 201: "200 characters",
        "!tellme about [" + "a" * 201 + "]": "200 characters",
        "!ramble start:" + "a" * 201: "200 characters",
        "!mimic otto dex wren priya mabel": "4 people",
        "!mimic otto dex wren from:priya from:mabel": "4 people",
        "!odds " + "the " * 9: "8 words",
        "!odds the steps:11": "up to 10",
        "!block " + "a" * 101: "100 characters",
        "!set prefix " + "a" * 11: "10 characters",
        "!quiet 367d": "a year",
        "!schedule every 9m": "10m",
        "!schedule every 367d": "a year",
        '!schedule cron "' + "1," * 100 + '1 * * * *"': "200 characters",
    }.items():
        assert limit in await demo.refused(line), line[:30]
    assert "50 channels" in (await guild.say("learn " + "#general " * 51)).text


async def test_a_server_has_room_for_1000_blocked_words_and_25_schedules(operator):
    for start in (0, 500):
        await operator.ask("!block " + " ".join(f"w{number}" for number in range(start, start + 500)))
    assert "1,000 words" in await operator.refused("!block more")
    for _ in range(25):
        await operator.ask("!schedule every 10m")
    assert "25 schedules" in await operator.refused("!schedule every 10m")


async def test_past_16_requests_at_once_the_rest_are_turned_away(operator):
    await operator.add("hello")
    replies = await asyncio.gather(*(operator.say("!status") for _ in range(20)))
    assert [reply.ok for reply in replies] == [True] * 16 + [False] * 4
    assert "16 requests" in replies[-1].text
    await operator.ask("!status")


async def test_a_flood_does_not_turn_away_consent_or_a_manager(operator, guild):
    await operator.add("hello")
    flood = [guild.say(line, user=8, manager=False) for line in ("ramble", "status", "quiet") for _ in range(20)]
    urgent = [guild.say(line, manager=False) for line in ("forget me", "optin", "mimic off", "mydata")]
    replies = await asyncio.gather(*flood, *urgent, guild.say("quiet", user=9))
    assert sum("16 requests" in reply.text for reply in replies[:60]) == 4 + 4 + 20
    assert [reply.ok for reply in replies[60:]] == [True] * 5
    assert not guild.state.memory.in_flight
