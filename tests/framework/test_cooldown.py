from bot.framework.cooldown import Cooldown, Use, Wait


def test_one_remix_a_period_with_one_warning():
    cooldown = Cooldown()
    waits = [cooldown.count("ada", Use.REMIX, 3, now) for now in (0, 0.5, 2.5, 3, 4)]
    assert waits == [None, Wait(3, first=True), Wait(1, first=False), None, Wait(2, first=True)]
    assert cooldown.count("bob", Use.REMIX, 3, 4) is None


def test_other_commands_have_their_own_burst_of_six():
    cooldown = Cooldown()
    cooldown.count("ada", Use.REMIX, 3, 0)
    assert [cooldown.count("ada", Use.OTHER, 3, 0) for _ in range(7)] == [*[None] * 6, Wait(3, first=True)]


def test_refusals_are_free_until_they_are_a_flood():
    cooldown, waits = Cooldown(), []
    for _ in range(8):
        waits.append(cooldown.count("ada", Use.REMIX, 3, 0))
        cooldown.refund("ada", 3, 0)
    assert waits == [*[None] * 7, Wait(3, first=True)]


def test_a_shorter_period_counts_at_once():
    cooldown = Cooldown()
    cooldown.count("ada", Use.REMIX, 3600, 0)
    assert cooldown.count("ada", Use.REMIX, 3, 10) == Wait(3, first=True)
    assert cooldown.count("ada", Use.REMIX, 3, 13) is None


def test_zero_turns_it_off():
    cooldown = Cooldown()
    assert not any(cooldown.count("ada", Use.REMIX, 0, 0) for _ in range(20))
