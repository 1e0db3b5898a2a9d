import time


async def test_chatter_is_per_channel_and_off_by_default(guild):
    assert "don't chime in" in (await guild.say("chatter")).text
    for typed, share in (("2%", 0.02), ("0,5 %", 0.005), ("100", 1), ("off", 0)):
        assert (await guild.say(f"chatter {typed}")).ok
        assert guild.archive.settings.chatter == {11: share}
    await guild.say("chatter 2%")
    assert "don't chime in" in (await guild.say("chatter", channel=12)).text
    for wrong in ("101%", "-1%", "often", "%", "nan"):
        assert "0% to 100%" in (await guild.say(f"chatter {wrong}")).text


async def test_chatter_and_quiet_silence_only_what_is_unprompted(demo):
    for silence, undo in (("!chatter 0%", "!chatter 100%"), ("!quiet 8h", "!quiet off")):
        await demo.ask("nice goose")
        await demo.ask(silence)
        assert "stays quiet" in await demo.refused("nice goose")
        await demo.ask("@bot nice goose")
        await demo.ask(undo)
    await demo.ask("nice goose")


async def test_quiet_lasts_as_long_as_asked(operator):
    for typed, seconds in (("8h", 28_800), ("", 3600), ("2 days", 172_800)):
        before = int(time.time())
        await operator.ask(f"!quiet {typed}")
        assert before <= operator.archive.settings.quiet_until_seconds - seconds <= time.time()
    assert "quiet off" in (await operator.say("!chatter 5%")).note
    assert "`6h`" in await operator.refused("!quiet forever")


async def test_quiet_that_was_set_by_a_clock_far_ahead_ends_with_that_clock(operator, monkeypatch):
    with monkeypatch.context() as patch:
        ahead = time.time() + 30 * 86_400
        patch.setattr(time, "time", lambda: ahead)
        await operator.ask("!quiet 1h")
        assert operator.archive.settings.is_quiet
    assert not operator.archive.settings.is_quiet


async def test_chatter_takes_a_channel_or_all(guild):
    def shares():
        return [guild.archive.settings.get_chatter(channel) for channel in (11, 12)]

    assert "<#12>" in (await guild.say("chatter #rambles 5%")).text
    assert shares() == [0, 0.05]
    await guild.say("chatter 2% all")
    assert shares() == [0.02, 0.02]
    await guild.say("chatter off in #rambles")
    assert shares() == [0.02, 0]
