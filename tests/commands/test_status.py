async def test_it_says_why_the_critic_is_off(operator):
    assert "run `ramblebot critic install`" in (await operator.say("!status")).note
